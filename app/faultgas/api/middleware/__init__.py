"""What every request passes through. Each is a plain ASGI class with one job."""
