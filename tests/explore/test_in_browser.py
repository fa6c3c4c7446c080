"""The page, and the pictures that stand alone, in a real browser."""

import shutil
from itertools import combinations
from xml.etree import ElementTree

import pytest

from spacy_disco import Tree
from spacy_disco.drawing import draw
from spacy_disco.explore import Explorer

from ..examples import T
from .conftest import GOLD, MARKUP, serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


@pytest.fixture(scope="module")
def tab():
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(viewport={"width": 1200, "height": 900})
        browser.close()


@pytest.fixture
def page(tab):
    """Fails a test in which a script breaks, or anything is asked of another machine."""
    faults, addresses = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Policy" in message.text and faults.append(message.text),
        "request": lambda request: addresses.append(request.url),
    }
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
    assert all(address.startswith(("http://127.0.0.1:", "file:")) for address in addresses)


def point_at(page, selector):
    page.locator(selector).first.hover(force=True)


def test_typed_text_gets_its_tree_action_graph_and_scores(page, server):
    page.goto(server.url)
    page.get_by_label("Text").fill("Darüber muss nachgedacht werden.")
    page.keyboard.press("Enter")
    expect(page.locator(".tree .gapped text")).to_have_text(["VP 0.88", "VP 0.61"])
    expect(page.locator(".actions [data-blocks] text")).to_have_text(["MOVE-L", "SPAN", "MOVE-R"])
    expect(page.locator(".order")).to_contain_text("Darüber nachgedacht werden muss .")
    expect(page.locator("p.facts")).to_contain_text("Score of the tree: 0.50")

    point_at(page, ".tree .gapped text")
    expect(page.locator(".tree .lit")).to_have_text(["Darüber", "nachgedacht", "werden"])
    expect(page.locator(".tree .lit rect").first).not_to_have_css("fill", "none")
    page.get_by_text("Phrases", exact=True).click()
    point_at(page, "tr:has-text('0.610')")
    expect(page.locator("h2 .lit")).to_have_text(["Darüber", "nachgedacht"])
    point_at(page, "h1")
    expect(page.locator(".lit")).to_have_count(0)

    with page.expect_download() as download:
        page.get_by_text("Save as SVG").click()
    assert len(ElementTree.parse(download.value.path()).findall(".//*[@data-word]")) == len(T)


def test_searching_and_paging(page, server):
    page.goto(f"{server.url}#view=search")
    expect(page.get_by_role("status")).to_have_text("25 sentences.")
    expect(page.locator("h2").first).to_have_text(f"Die {MARKUP} schläft")
    expect(page.locator("p.facts").first).to_contain_text(f"id {MARKUP}")
    expect(page.locator("img")).to_have_count(0)

    page.get_by_label("Pattern").fill("VP{gap} > S")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("12 hits in 12 sentences.")
    expect(page.locator(".marked text")).to_have_text(["VP"] * 10)
    expect(page.locator("h2").first.locator(".hit")).to_have_count(3)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("p.facts span")).to_have_text(["Sentence 22", "Sentence 24"])
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.reload()
    expect(page.locator("article")).to_have_count(2)
    page.go_back()
    expect(page.locator("article")).to_have_count(10)

    for example in page.locator("dt").all_text_contents():
        T.search(example)
    page.get_by_label("Pattern").fill("VP < (")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("column 7")
    expect(page.locator("article")).to_have_count(0)


def test_gold_and_predicted_side_by_side(page, server):
    page.goto(f"{server.url}#view=search")
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Show").select_option("worst")
    expect(page.get_by_role("status")).to_contain_text("2 sentences. Whole treebank: F1 95.16")
    first = page.locator("article").first
    expect(first.locator(".gold .marked text")).to_have_text(["VP", "VP", "PROAV"])
    expect(first.locator(".predicted .marked text")).to_have_text(["PP", "VP", "ADV"])
    gold, predicted = (first.locator(side).bounding_box() for side in (".gold", ".predicted"))
    assert gold["y"] == predicted["y"] and gold["x"] + gold["width"] < predicted["x"]
    point_at(page, ".predicted .marked text")
    expect(page.locator("svg .lit")).to_have_text(["Darüber", "Darüber"])

    page.locator("[name=predicted]").select_option(label="The parser stand-in")
    expect(page.get_by_role("status")).to_have_text("25 sentences.")
    expect(page.locator("p.facts").nth(0)).to_contain_text("2 phrases missed")
    expect(page.locator("p.facts").nth(1)).to_contain_text("The same phrases")


def test_the_page_says_what_is_lacking(page):
    with serving(Explorer({"gold": GOLD[:1]})) as server:
        page.goto(server.url)
        expect(page.get_by_role("status")).to_have_text("1 sentence.")
        page.get_by_role("link", name="Parse").click()
        expect(page.get_by_role("status")).to_contain_text("--model")
        expect(page.get_by_label("Text")).to_be_hidden()


def test_a_page_of_its_own_lights_words_and_its_labels_keep_apart(page, tmp_path):
    letters = [*"mwWMOQDGNHbdgo08@%&#=+<~rftéÆœßжщШЮω—…„", "<b>"]
    words = [letter * 8 for letter in letters]
    size = len(words)
    parents = [*[size + 1, size] * (size // 2), -1, size]
    tree = Tree(words, [*words, "ROOT", "VP"], parents)
    (tmp_path / "tree.html").write_text(draw(tree, "html"), encoding="utf-8")
    page.goto((tmp_path / "tree.html").as_uri())
    point_at(page, ".gapped text")
    expect(page.locator(".lit")).to_have_text(words[::2])
    boxes = page.locator("text").evaluate_all(
        "texts => texts.map(t => [t.textContent, t.getAttribute('y'), t.getBBox().x,"
        " t.getBBox().width])"
    )
    assert len(boxes) == 2 * size + 2
    for (text, y, x, width), (other, other_y, other_x, other_width) in combinations(boxes, 2):
        assert y != other_y or x + width < other_x or other_x + other_width < x, (text, other)
