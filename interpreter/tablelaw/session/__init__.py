"""A fight that waits for people: it asks, can be undone and amended, and is kept in a file.

Start reading at `playthrough.py`. `api/session.py` is its public face.
"""
