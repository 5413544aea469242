"""The checked program, which everything else reads."""
