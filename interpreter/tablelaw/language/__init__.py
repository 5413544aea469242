"""The rules language: from the text of files to one checked program."""
