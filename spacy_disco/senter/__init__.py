"""From text as people type it to tokens and sentences."""
