"""The one path from samples to diagnoses."""
