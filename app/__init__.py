"""The faultgas service. Nothing here imports torch or the training package."""
