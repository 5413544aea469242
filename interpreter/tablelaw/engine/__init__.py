"""The ways to run a program: once, for exact odds, and many times over."""
