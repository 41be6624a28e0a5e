"""Stored transformers and their samples, and each one's present condition."""
