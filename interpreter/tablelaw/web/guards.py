"""Any site that the GM visits can make their browser call this machine. These turn it away."""

import re

from flask import Response, abort, request

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)
_SAFETY_HEADERS = {
    # The charts carry their own styles, so inline styles are allowed. Inline scripts are not.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def refuse_strangers() -> None:
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "tablelaw answers only at 127.0.0.1 and localhost.")
    if request.method not in ("GET", "HEAD") and _comes_from_elsewhere(f"http://{host}"):
        abort(403, "Only tablelaw's own pages can change anything here.")


def with_safety_headers(response: Response) -> Response:
    for name, value in _SAFETY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _comes_from_elsewhere(own_origin: str) -> bool:
    """A browser sends at least one of these with a post. A script on this machine need not."""
    headers = request.headers
    return (
        headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        or headers.get("Origin", own_origin) != own_origin
        or not f"{headers.get('Referer', own_origin)}/".startswith(f"{own_origin}/")
    )
