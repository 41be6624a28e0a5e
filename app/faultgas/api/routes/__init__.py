"""The routes. Each translates a request for the service layer, and its answer back."""
