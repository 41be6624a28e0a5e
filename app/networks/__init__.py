"""The trained branches: what they are given, where they are stored and how they run."""
