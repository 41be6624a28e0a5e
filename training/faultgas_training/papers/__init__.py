"""The two papers' experiments, repeated."""
