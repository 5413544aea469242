"""The one Chromium that a test process shares."""

import atexit
import os
import shutil
from functools import cache

import pytest

# The headless shell draws no window, and so opens a page in a third of the time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--disable-quic",
    "--enable-bfcache",
    "--no-first-run",
]
PATIENCE_MILLISECONDS = 30_000
_NO_PAUSE = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".settling body, .settling main { pointer-events: auto !important; }");
  document.adoptedStyleSheets = [sheet];
}"""


@cache
def shared_browser():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("TABLELAW_NEEDS_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(
        executable_path=program, args=QUIET, ignore_default_args=["--disable-back-forward-cache"]
    )


def new_context(browser, request=None, **options):
    """A new screen ignores clicks for half a second. Only a test marked `pauses` waits for that."""
    context = browser.new_context(**options)
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    if not (request and request.node.get_closest_marker("pauses")):
        context.add_init_script(_NO_PAUSE)
    return context
