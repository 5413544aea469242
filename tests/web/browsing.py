def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
