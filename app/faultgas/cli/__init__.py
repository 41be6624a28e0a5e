"""The `faultgas` command."""
