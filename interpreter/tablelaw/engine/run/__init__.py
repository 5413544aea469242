"""The interpreter, which defines what each step means, and one fight."""
