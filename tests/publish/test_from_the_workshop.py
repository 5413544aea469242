"""The workshop's Publish button."""

from playwright.sync_api import expect

from publish.conftest import ADDRESS
from web.conftest import folder, page, running_server, server  # noqa: F401


def test_it_writes_the_pages_for_the_encounter_on_the_screen(page, folder, server):  # noqa: F811
    page.get_by_role("link", name="Workshop", exact=True).click()
    page.get_by_role("region", name="larp").get_by_role("button", name="New encounter").click()
    page.keyboard.type("Alley\n")
    page.get_by_label("name of Hero").fill("Ida")
    page.keyboard.press("Enter")
    expect(page.get_by_label("name of Ida")).to_be_visible()
    page.get_by_role("button", name="Publish").click()
    page.get_by_label("Address of the pages").fill(ADDRESS)
    page.get_by_role("button", name="Write the pages").click()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Print the cards").click()
    expect(opened.value.get_by_alt_text("QR code").first).to_be_visible()
    expect(opened.value.get_by_role("heading", name="Ida")).to_be_visible()
    pages = {it.name: it.read_text("utf-8") for it in (folder.root / "published").iterdir()}
    assert sorted(pages) == ["index.html", "offline.js", "rules.html"]
    assert not [name for name, text in pages.items() if "Ida<" in text]
    page.goto(f"{server.address}workshop/new?kind=encounter&ruleset=larp")
    expect(page.get_by_label("Address of the pages")).to_have_value(ADDRESS)
