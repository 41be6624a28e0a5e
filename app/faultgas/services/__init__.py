"""What the routes, commands and links all call. It decides where each piece of work runs."""
