"""A program and a source of chance to outcomes and events. Knows no files or screens."""
