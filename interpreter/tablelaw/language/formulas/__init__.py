"""Formulas: from text to a typed tree, and back."""
