import shutil

import pytest

import galpi
from report_cases import FORMULA, MARKUP, SUBJECTS, corpus_with, fitted

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    model, corpus = fitted()
    path = tmp_path_factory.mktemp("report") / "보고서.html"
    search = galpi.search(corpus, [2, 3], n_seeds=2, n_sweeps=20)
    galpi.report(model, corpus, path, title=MARKUP, search=search, freq="month")
    return path


@pytest.fixture
def visit(browser):
    """Opens a file. Afterwards, nothing else was requested and the console is empty."""
    context = browser.new_context(offline=True, timezone_id="America/Los_Angeles")
    opened, requests, messages = [], [], []

    def open_page(path, width=1100):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(str(error)))
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]")
        assert page.locator(".chart > svg").count() == page.locator(".chart").count() > 0
        assert page.evaluate("document.documentElement.scrollWidth") == width
        return page

    yield open_page
    context.close()
    assert [url for url in requests if not url.startswith("data:")] == opened
    assert messages == []


def drawn_words(page):
    return page.evaluate(
        """[...document.querySelectorAll("[data-chart=relevant_words] .mark-text.role-mark text")]
        .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
        .map((text) => text.textContent)"""
    )


def test_the_controls_work(visit, report):
    model, _ = fitted()
    page = visit(report)
    page.select_option("#chosen", "2")
    for weight in ("1", "0"):
        page.fill("#weight", weight)
        expected = model.top_words(7, "relevance", float(weight))[2]
        assert drawn_words(page)[:7] == [word for word, _ in expected]
        assert (drawn_words(page)[0] == "소식") == (weight == "1")
    for control, topic in [
        ("#next", 0),
        ("#previous", 2),
        ("#overview a[href='#topic-1']", 1),
        ("[data-chart=map] text:text-is('0')", 0),
    ]:
        page.locator(control).first.click()
        assert page.locator(".panel h3:visible .number").all_inner_texts() == [str(topic)]
        assert set(drawn_words(page)[:6]) == set(SUBJECTS[topic])
    assert "2024-01" in page.locator("[data-chart=one_trend]").text_content()

    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_selector("body[data-drawn='324']")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert set(drawn_words(page)[:6]) == set(SUBJECTS[0])
    page.emulate_media(media="print")
    assert page.locator(".panel h3:visible").count() == 3


def test_text_stays_text_and_hangul_has_its_font(visit, report):
    page = visit(report)
    assert page.title() == page.inner_text("h1") == MARKUP
    assert MARKUP in "".join(page.locator(".articles").all_text_contents())
    assert FORMULA in page.inner_text("#overview")
    assert MARKUP in page.locator("[data-chart=comparison]").text_content()
    page.locator("[data-chart=map] text:text-is('1')").hover()
    assert MARKUP in page.inner_text("#vg-tooltip-element")
    assert page.locator("b, a[href^=javascript]").count() == 0
    fonts = page.evaluate("[...document.fonts].map((font) => font.status)")
    assert fonts == ["loaded", "loaded"]


@pytest.mark.parametrize("model", [galpi.LDA(1), galpi.CTM(3), galpi.HDP(5)], ids=repr)
def test_other_models_and_500_outlets_fit_a_phone(visit, tmp_path, model):
    corpus = corpus_with(press=[f"신문 {n % 500}" for n in range(600)])
    model.set_params(n_sweeps=30).fit(corpus)
    galpi.report(model, corpus, tmp_path / "a.html", language="en", n_seeds=0)
    page = visit(tmp_path / "a.html", width=360)
    assert len(drawn_words(page)) == 15
    assert page.locator("[data-chart=correlations]").count() == isinstance(model, galpi.CTM)
    assert page.locator("[data-chart=topic_count]").count() == isinstance(model, galpi.HDP)
