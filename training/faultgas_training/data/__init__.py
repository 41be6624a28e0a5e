"""The training cases: their public sources, their checks, and what is derived from them."""
