"""One model of a page, and its three renderings: terminal, HTML and Markdown."""
