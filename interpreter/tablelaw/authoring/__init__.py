"""Writing rules: checking them, starter files, and help for the editor."""
