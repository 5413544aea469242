"""Bytes to values that remember their place, checked against a schema. Knows no formulas."""
