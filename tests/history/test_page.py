import pytest


@pytest.fixture
def visit(browser, past):
    """Opens the page, and fails the test if it makes a request, opens a dialog or logs an error."""
    surprises, contexts = [], []

    def open_page(*options, **settings):
        past.aet("history", "--html", "page.html", *options)
        contexts.append(browser.new_context(**settings))
        page, url = contexts[-1].new_page(), (past / "page.html").as_uri()
        page.on("request", lambda request: request.url == url or surprises.append(request.url))
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda happened: surprises.append(str(happened)))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert surprises == []


def test_by_keyboard_alone(visit):
    page = visit()
    page.keyboard.press("Tab")
    path = page.locator(":focus").inner_text()
    page.keyboard.press("Enter")
    assert page.locator(":focus").input_value() == path and page.locator("details:visible").count() == 1
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("EXPLAIN test user")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    shown = page.locator("details[open]").inner_text()
    assert all(words in shown for words in ("docs/guide.md", "permitted by docs", "check.py", "ready_to_execute"))


def test_figures_filters_and_text_that_stays_text(visit):
    page = visit()
    assert "75% (3/4)" in page.inner_text(".figures") and page.locator("img").count() == 0
    assert page.get_by_role("img").first.get_attribute("aria-label").endswith(": 1 success")
    page.select_option("select", "success")
    page.fill("input", "价格")
    assert "</script><img src=x" in page.locator("details:visible").inner_text()
    page.select_option("select", "open")
    assert page.is_visible("#no-match") and page.inner_text("output") == "0 / 5"


def test_dark_chinese_and_on_a_phone(visit):
    background = "getComputedStyle(document.body).backgroundColor"
    page = visit("--lang", "zh", color_scheme="dark", viewport={"width": 360, "height": 700})
    for summary in page.locator("summary").all():
        summary.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "各模型档位的成本" in page.inner_text("main")
    assert page.evaluate(background) != visit().evaluate(background)


def test_without_scripts_everything_is_still_there(visit):
    page = visit(java_script_enabled=False)
    assert page.locator("details:visible").count() == 5 and not page.is_visible("form")
