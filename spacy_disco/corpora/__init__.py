"""Parsing a large corpus into shards, on one machine or on a Ray cluster."""
