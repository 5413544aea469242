"""Help with writing files: completion, the rulebook, and edits that keep a file's comments.

Nothing here lists the language's keys or names. They come from the schemas and the checker.
"""
