"""Decoding, resizing and converting images."""
