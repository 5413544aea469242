"""Someone using the pocket referee, who sees only its screen."""

from urllib.parse import urlencode

from tablelaw.api.text import log, plain_text, spoken

# Taps through a whole fight inside the page, which is far quicker than one call for each tap.
_TAP_THROUGH = """(faces) => {
  const thumbs = () => [...document.querySelectorAll(".thumbs button")];
  for (let taps = 0; taps < 20000; taps++) {
    if (thumbs().some((it) => it.textContent === "Forget this fight")) return faces;
    const pad = [...document.querySelectorAll(".faces button")];
    const face = pad.length ? faces.shift() : null;
    const shows = (it) => it.textContent === face || it.textContent.endsWith(`(${face})`);
    const usual = document.querySelector(".thumbs .primary") ?? thumbs()[0];
    (pad.length ? pad.find(shows) : usual).click();
  }
}"""


class Player:
    def __init__(self, page, address):
        self.page, self.address = page, address
        page.goto(address)
        page.wait_for_selector(".thumbs")

    def press(self, *labels):
        for label in labels:
            self.page.get_by_role("button", name=label).first.click()

    def scan(self, **sheet):
        self.open_card(urlencode(sheet))

    def open_card(self, fragment):
        self.page.goto(f"{self.address}#{fragment}")
        self.page.wait_for_selector("form.sheet")

    def fill(self, **values):
        for name, value in values.items():
            box = self.page.locator(f'[name="{name}"]')
            if box.evaluate("it => it.tagName") == "SELECT":
                box.select_option(value)
            elif isinstance(value, bool):
                box.set_checked(value)
            else:
                box.fill(str(value))

    def tap_through(self, fight):
        """Takes every usual answer, and taps in the dice that this fight threw."""
        faces = [spoken(str(it)).replace("+", " + ") for it in _faces(fight.trace)]
        assert self.page.evaluate(_TAP_THROUGH, faces) == []

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    @property
    def asked(self):
        return self.texts(".thumbs h1")[0]

    def assert_saw(self, fight):
        """The log and the ending on the screen, and the state that the phone then keeps."""
        lines = (" ".join(str(line).split()) for line in log(fight.trace))
        assert self.texts(".log > :not(.problem)") == list(lines)
        ending = f"Victory for {fight.winner}" if fight.winner else f"A {fight.ending}"
        assert self.asked == f"{ending}, at {fight.unit} {fight.length}."
        assert self.texts(".fighter.out b") == [it for it, own in fight.state.items() if own["out"]]

    def assert_keeps(self, fight, *fields):
        self.press("Keep the damage")
        for name, state in fight.state.items():
            self.press(name)
            assert {it: self.value(it) for it in fields} == {
                it: plain_text(state[it]) for it in fields
            }
            self.press("Cancel")

    def value(self, name):
        shown = (
            "it => it.type == 'checkbox' ? (it.checked ? 'yes' : 'no') : it.value || it.placeholder"
        )
        return self.page.locator(f'[name="{name}"]').evaluate(shown)


def _faces(events):
    for event in events:
        yield from event.faces or ()
        yield from _faces(event.steps)
