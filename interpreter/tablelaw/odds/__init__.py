"""The exact chances of one action's results."""
