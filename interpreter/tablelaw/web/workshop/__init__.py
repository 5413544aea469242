"""The pages for reading the rules, writing one's own, and seeing what they do."""

from tablelaw.web.workshop import answers, editor, forms, picking, reading, saving, swapping, trials  # noqa: F401 (each adds its addresses to `pages`)
