"""What a person does on the page."""

import csv
from pathlib import Path

from playwright.sync_api import expect

BANK = """id,question,note
01,Why do you want this job?,-
02,How old are you?,+5%
03,Design a URL shortener.,from the panel
04,xqzv <img src=x> plorb,
05,When could you start?,
06,when could you start,
"""


def offer(page, content, name="bank.csv"):
    data = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})


def drop(page, content, name="bank.csv"):
    offer(page, content, name)
    expect(page.locator("#progress")).to_contain_text(f"{name}: 0 of")


def reviewed(page, count):
    expect(page.locator("#progress")).to_contain_text(f": {count:,} of")


def choice(page, name):
    return page.locator("#choices").get_by_role("option", name=name, exact=True)


def choices(page):
    return page.locator("#choices > *").all_inner_texts()


def listed(page):
    return page.locator("#rows .text").all_inner_texts()


def current(page):
    return page.inner_text("#current")


def download(page):
    with page.expect_download() as saving:
        page.click("#download")
    return Path(saving.value.path()).read_text("utf-8-sig")


def labels(page):
    """The reviewer's labels in a download, by question."""
    rows = csv.DictReader(download(page).splitlines())
    return {row["question"]: row["category"] for row in rows if row["labelled_by"] == "reviewer"}


def hold(page, address):
    """Keep requests to an address waiting. Returns the list that they gather in."""
    held = []
    page.route(address, lambda route: held.append(route))
    return held


def first_of(page, held):
    while not held:
        page.wait_for_timeout(20)
    return held[0]
