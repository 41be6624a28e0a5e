"""Alarms: their life cycle, and their messages on the way to people."""
