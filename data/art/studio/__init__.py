"""The painters behind make_art.py."""
