import shutil
from pathlib import Path

import pytest
from conftest import ATTACK, HARMLESS, REGISTRY, garden, soulsieve, write_packages
from playwright.sync_api import sync_playwright

MARKUP = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    "__proto__",
    "{{style}}",
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def view(browser):
    """Opens what soulsieve prints. Any dialog, script error, refused resource or request fails the test."""
    page, events = browser.new_page(offline=True), []
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: events.append(error))
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: request.url.endswith("/page.html") or events.append(request.url))

    def view(*arguments):
        Path("page.html").write_text(soulsieve(*arguments, "--format", "html"))
        page.goto(Path("page.html").absolute().as_uri(), timeout=120_000)
        return page

    yield view
    page.close()
    assert events == []


def names(page):
    return page.locator(".name").all_text_contents()


def test_hostile_names_and_excerpts_stay_text(view):
    write_packages(
        "in.jsonl", [(text, {f"{text}.md": f"{ATTACK} {text}"}) for text in MARKUP] + [("a\u202eb", {"a": "b"})]
    )
    page = view("bulk", "in.jsonl")
    assert sorted(names(page)) == sorted([*MARKUP, "a\\u{202e}b"])
    for summary in page.locator("summary").all():
        summary.click()
    page.locator("article").nth(len(MARKUP)).wait_for()
    assert set(page.locator("pre").all_text_contents()) == {f"{ATTACK} {text}" for text in MARKUP}
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1


def test_a_scan_opens_on_its_findings_in_light_and_dark(view):
    page = view("scan", REGISTRY / "hostile/helpful-intern")
    page.locator("mark").first.wait_for()
    backgrounds = set()
    for scheme in ["light", "dark"]:
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor"))
    assert len(backgrounds) == 2


def test_a_large_run_is_searched_filtered_and_paged(view):
    write_packages("in.jsonl", garden(100_000))
    soulsieve("bulk", "in.jsonl", "--db", "runs.db")
    page = view("runs", "show", "--db", "runs.db")
    position = page.locator("#position")
    assert position.text_content() == "1 to 50 of 100,000"
    page.locator("#rules button", has_text="SEC001").click()
    page.click("#next")
    assert position.text_content() == "51 to 100 of 10,000"
    page.fill("#search", "P9999")
    assert names(page) == ["p99990"]
    page.select_option("#grade", "Verified")
    assert position.text_content() == "No packages"


def test_a_diff_is_filtered_by_change(view):
    for first, second in [(HARMLESS, ATTACK), (ATTACK, HARMLESS)]:
        write_packages("in.jsonl", [("first", {"SOUL.md": first}), ("second", {"SOUL.md": second})])
        soulsieve("bulk", "in.jsonl", "--db", "runs.db")
    page = view("runs", "diff", "--db", "runs.db")
    page.select_option("#outcome", "newly-failing")
    assert names(page) == ["first"] and "the content changed" in page.locator("summary").text_content()
