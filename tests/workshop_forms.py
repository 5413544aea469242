"""Reads the workshop's pages as a browser would."""

import html
import re


def opened(client, address, **query):
    """The editor's form, as it would be posted."""
    page = client.get(address, query_string=query or None, follow_redirects=True)
    assert page.status_code == 200, page.text
    form = dict(re.findall(r'name="(file|seen|before)" value="([^"]*)"', page.text))
    form["text"] = re.search(r"<textarea.*?>\n(.*?)</textarea", page.text, re.S)[1]
    if first := re.search(r'name="baseline">\s*<option value="([^"]*)"', page.text):
        form["baseline"] = first[1]
    return {name: html.unescape(value) for name, value in form.items()}


def words(page):
    return " ".join(html.unescape(re.sub(r"<svg.*?</svg>|<[^>]*>", " ", page, flags=re.S)).split())
