"""The vocabulary that every other package shares: gases, faults, samples, diagnoses and errors."""
