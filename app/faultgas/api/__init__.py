"""The HTTP interface. Routes only translate; the work is done elsewhere."""
