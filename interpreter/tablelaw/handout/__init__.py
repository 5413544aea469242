"""The rules in force as a Markdown page, in the words of the files that hold them."""
