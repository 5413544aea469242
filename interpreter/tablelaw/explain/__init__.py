"""Putting fights and rules into words."""
