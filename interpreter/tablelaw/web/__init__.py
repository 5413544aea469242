"""The table and the workshop, as pages on this machine. `app.py` puts them together."""
