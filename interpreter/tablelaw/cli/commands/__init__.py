"""A file for each command, named after it. `cli/__init__.py` lists them."""
