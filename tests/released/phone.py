"""How a player finds things on the referee's screen.

This has no checksum, since a later release may lay the screen out anew. What the player must find
there is in each release's own folder.
"""

import re
import threading
from contextlib import contextmanager, nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from browser import new_context, shared_browser


def chromium():
    return nullcontext(shared_browser())


@contextmanager
def hosting(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()


@contextmanager
def phone_holding(browser, origin, storage):
    items = [{"name": key, "value": value} for key, value in storage.items()]
    state = {"cookies": [], "origins": [{"origin": origin, "localStorage": items}]}
    with new_context(browser, storage_state=state, service_workers="block") as context:
        yield Phone(context.new_page(), origin)


class Phone:
    def __init__(self, page, origin):
        self.page = page
        self.origin = origin

    def open(self, address):
        self.page.goto(self.origin + address)
        self.page.wait_for_selector("form.sheet" if "#" in address else ".thumbs")

    def press(self, *labels):
        for label in labels:
            # From its start, or "Fight" would find "Back to the last fight".
            self.page.get_by_role("button", name=re.compile(f"^{re.escape(label)}")).first.click()

    def add_card(self, address):
        self.open(address)
        self.press("Add")

    def words(self):
        return " ".join(self.page.inner_text("body").split())

    def notice(self):
        return self.page.inner_text("#notice")

    def is_in_a_fight(self):
        return self.page.get_by_role("button", name="Step back").count() > 0

    def play_a_fight(self):
        self.press("Fight", "Play it out")

    def sheet_of(self, name):
        """Each field as text, with the name of their side under `side`."""
        self.press(name)
        sheet = self.page.locator("form.sheet [name]").evaluate_all(
            """(boxes) => Object.fromEntries(boxes.map((box) => {
              if (box.type === "checkbox") return [box.name, box.checked ? "yes" : "no"];
              return [box.name, box.name === "side" ? box.selectedOptions[0].text : box.value];
            }))"""
        )
        self.press("Cancel")
        return sheet
