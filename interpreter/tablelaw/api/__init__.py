"""All that a front end may import from below. Start reading at `workspace.py` and `encounter.py`.

`tablelaw/__init__.py` lists the names that are kept for good.
"""
