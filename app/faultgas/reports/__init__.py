"""The stored fleet as others take it: flat points for machines, and pages for people."""
