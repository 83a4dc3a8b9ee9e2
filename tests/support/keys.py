"""What a person does at the keyboard, for the browser tests."""

from playwright.sync_api import expect

KEYS = {"include": "i", "maybe": "m", "exclude": "e"}


def shown(page):
    """The id of the record on the screening page, once the page takes a decision on it."""
    page.wait_for_selector("#bar[data-ready]")
    return int(page.input_value("#decision [name=record]"))


def answered(page, act):
    """Do something that makes the screening page fetch a record, and return that record's id."""
    shown(page)
    key = page.input_value("#decision [name=key]")
    act()
    page.wait_for_selector(f"#decision [name=key]:not([value='{key}'])", state="attached")
    return shown(page)


def press(page, key):
    return answered(page, lambda: page.keyboard.press(key))


def tab_to(page, control):
    """Reach a control with Tab alone."""
    expect(control).to_be_attached()
    page.wait_for_load_state()
    element = control.element_handle()
    for _ in range(200):
        if element.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")
