"""Many fights, and their statistics."""
