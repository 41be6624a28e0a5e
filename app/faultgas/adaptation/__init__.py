"""Labelled cases, and fitting a model to one utility's own. It needs no torch."""
