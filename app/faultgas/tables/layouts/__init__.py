"""Finds the tables in a sheet, and gives each one sample to a row."""
