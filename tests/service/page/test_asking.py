from playwright.sync_api import expect

from interview_qa import guidance_router
from interview_qa.service.app import create_app
from tests.service.clients import AGE, running
from tests.service.page.steps import BANK, choices, drop, first_of, hold, offer, reviewed


def test_typing_explains_and_only_enter_runs_the_handler(home):
    routed = hold(home, "**/route")
    home.fill("#question", AGE)
    expect(home.locator("#category")).to_have_text("sensitive")
    expect(home.locator("#words")).to_contain_text("old")
    assert routed == []
    home.keyboard.press("Enter")
    first_of(home, routed).continue_()
    expect(home.locator("#reply")).to_contain_text("not legal advice")


def test_a_sensitive_reply_names_the_part_and_the_ground(home):
    home.fill("#question", "Tell me about a time you led a team. Are you pregnant?")
    home.click("#route")
    expect(home.locator("#reply")).to_contain_text("Are you pregnant?")
    expect(home.locator("#reply")).to_contain_text("pregnancy")


def test_an_old_reply_goes_when_the_service_is_slow_or_down(home):
    home.fill("#question", AGE)
    home.keyboard.press("Enter")
    expect(home.locator("#reply")).to_be_visible()
    held = hold(home, "**/explain")
    home.fill("#question", "Why us?")
    assert home.is_hidden("#answer") and home.is_visible("#asking")
    first_of(home, held).abort()
    expect(home.locator("#problem")).to_contain_text("does not answer")
    assert home.is_hidden("#answer") and home.is_hidden("#asking")


def test_a_multi_label_model_shows_and_suggests_every_category(page, several, pairs):
    question = next(q for q, labels in zip(*pairs, strict=True) if len(labels) == 2)
    expected = several.classify(question).categories
    with running(create_app(guidance_router(several))) as port:
        page.goto(f"http://127.0.0.1:{port}")
        page.fill("#question", question)
        expect(page.locator("#category .badge")).to_have_text(expected)
        drop(page, question, "bank.txt")
        page.keyboard.press("Enter")
        expect(page.locator("#rows .good")).to_have_text(expected)


def test_a_wrong_token_is_called_wrong_and_a_file_waits_for_the_right_one(page, built_in):
    with running(create_app(guidance_router(built_in), token="sésame")) as port:
        page.goto(f"http://127.0.0.1:{port}")
        page.fill("#token", "wrong")
        page.keyboard.press("Enter")
        expect(page.locator("#problem")).to_have_text("That token is wrong.")
        page.fill("#token", "sésame")
        offer(page, BANK)
        reviewed(page, 0)
        assert choices(page) == sorted(built_in.categories)
