"""Cross-validation, scores, the methods to compare with, and the reports."""
