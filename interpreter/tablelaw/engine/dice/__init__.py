"""The mathematics of dice."""
