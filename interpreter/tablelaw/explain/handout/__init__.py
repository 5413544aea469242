"""The rules in force as a document, for a GM or for players."""
