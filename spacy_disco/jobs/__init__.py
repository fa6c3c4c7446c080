"""Parsing a large collection of texts into shards, on one machine or on a Ray cluster."""
