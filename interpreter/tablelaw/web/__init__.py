"""The table and the workshop, as pages. `app.py` puts them together and `server.py` serves them."""
