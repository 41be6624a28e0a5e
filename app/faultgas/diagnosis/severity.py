"""Moved to `levels`."""

from faultgas.diagnosis.levels import gas_levels as gas_levels
