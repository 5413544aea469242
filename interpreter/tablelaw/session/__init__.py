"""A fight at the table: it waits for people, can be taken back, and is kept in a file.

Nothing here knows about browsers. Start reading at `sitting.py`.
"""
