"""Text to a typed tree. Knows nothing of YAML or steps."""
