"""Many fights, and how far their figures can be trusted."""
