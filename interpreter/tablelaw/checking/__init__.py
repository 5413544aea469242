"""Every fault in a file or a folder, its examples included."""
