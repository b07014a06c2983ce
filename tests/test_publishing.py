"""The site and the slides, read in a real browser with no network."""

import re
import zipfile
from itertools import product
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import pytest
from bs4 import BeautifulSoup
from lessons import LESSONS, PRINTED, ROOT
from playwright.sync_api import expect

from knnlab.cli import lessons
from knnlab.exercises import EXERCISES, Number, Predict, check
from knnlab.explorers import knn_rule
from publishing import course, frames, site, slides
from publishing.prose import STATEMENTS, anchor
from publishing.site.pages import Offers, home_page, lesson_page

PAGES = [name.replace(".ipynb", ".html") for name in LESSONS]
REPOSITORY = "https://example.org/course.git"
# The whole contest takes as long to draw as all the other explorers together.
SHORT_CONTEST = """
from knnlab.explorers import Slider
class Contest(four_methods.Contest):
    ROUNDS = 2
    d, m, truth = four_methods.Contest.controls
    controls = d, Slider("m", (30, m.start), m.start), truth
Contest().show()"""
GO_TO_SLIDE = "el => Reveal.slide(Reveal.getIndices(el.closest('section')).h, 0, -1)"
# In the page, since a round trip for each step is slow. It returns the steps that failed.
EVERY_CONTROL = """async (explorer) => {
  const all = (selector) => [...explorer.querySelectorAll(selector)];
  const key = () => all(".knnlab-player")[0].dataset.key ?? "";
  const agrees = () =>
    key().endsWith("/" + all("input, select").map((el) => el.value).join()) &&
    !all(".knnlab-notice")[0].textContent;
  const failed = [];
  const settle = async (step, also = () => true) => {
    const deadline = Date.now() + 30000;
    do await new Promise((go) => setTimeout(go, 2));
    while (!(agrees() && also()) && Date.now() < deadline);
    if (!(agrees() && also())) failed.push(step);
  };
  explorer.scrollIntoView();
  await settle("the start");
  const first = key();
  for (const [i, control] of all("input, select").entries())
    for (const end of [control.max || (control.length ?? 2) - 1, 0]) {
      Object.assign(control, { value: end, checked: end > 0 });
      for (const kind of ["input", "change"])
        control.dispatchEvent(new Event(kind, { bubbles: true }));
      await settle(`control ${i} at ${end}`);
    }
  for (const button of all("button")) {
    button.click();
    await settle(button.innerText, () => button.innerText !== "Resample" || key().includes("/1/"));
  }
  await settle("after Reset", () => key() === first);
  return failed;
}"""
# What reaches past the screen or is clipped by a box, and any formula that had to shrink by much.
NOT_WHOLE = """() => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  fit();
  const isCut = (part) => {
    let edge = document.documentElement.clientWidth;
    for (let box = part.parentElement; box.tagName !== "ARTICLE"; box = box.parentElement)
      if (getComputedStyle(box).overflowX !== "visible")
        edge = Math.min(edge, box.getBoundingClientRect().right);
    return part.getBoundingClientRect().right > edge + 1 || part.scrollWidth > part.offsetWidth + 9;
  };
  return [...document.querySelectorAll("article :is(mjx-math, td, .printed)")]
    .filter((part) => isCut(part) || parseFloat(part.style.fontSize) < 85)
    .map((part) => part.closest("p, td, div").parentElement.textContent.slice(0, 80));
}"""
EVERY_SLIDE = """() => Reveal.getSlides().map((page, i) => {
  Reveal.slide(i);
  const body = page.querySelector(".body");
  const text = [...body.querySelectorAll(".step :is(p, li, td), .options li, pre")];
  return {
    overflows: overflows(body),
    size: Math.min(99, ...text.map((el) => parseFloat(getComputedStyle(el).fontSize))),
    picture: body.querySelector(".knnlab-sheet")?.offsetWidth ?? 1280,
    text: body.innerText.slice(0, 50),
  };
})"""
# What a form says to each list of answers.
VERDICTS = """(form, tries) => tries.map((answers) => {
  const fields = [...new Set([...form.elements].map((field) => field.name).filter(Boolean))];
  answers.forEach((answer, i) => (form.elements[fields[i]].value = answer));
  form.requestSubmit();
  return [...form.querySelectorAll("[data-when]:not([hidden])")].map((el) => el.textContent).join();
})"""


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """The coarsest grid: the ends and the presets. test_grid.py sees to the named values."""

    def shortened(lesson, cells_of=frames.explorer_cells):
        cells = cells_of(lesson)
        for cell in cells:
            cell.source = cell.source.replace("four_methods.Contest().show()", SHORT_CONTEST)
            cell.metadata.get("knnlab", {}).pop("named_values", None)
        return cells

    folder = tmp_path_factory.mktemp("frames")
    with patch.object(frames, "explorer_cells", shortened):
        frames.draw(folder, most_frames=1)
    return folder


@pytest.fixture(scope="module")
def pages(downloads, drawn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    book = tmp_path_factory.mktemp("book") / "any.pdf"
    book.write_bytes(b"%PDF")
    site.build(folder, downloads, drawn, REPOSITORY, book)
    return folder


@pytest.fixture(scope="module")
def soups(pages):
    files = [
        f for part in (".", "docs", "notebooks", "slides") for f in (pages / part).glob("*.html")
    ]
    return {file.resolve(): BeautifulSoup(file.read_bytes(), "html.parser") for file in files}


def visit(page, file, query=""):
    page.goto(file.as_uri() + query)
    page.wait_for_selector("body[data-fitted], .reveal.ready")


def assert_typeset(page):
    assert page.locator("mjx-container").count() > 0
    assert page.locator("[data-mml-node=merror], mjx-merror").count() == 0


def assert_agree(explorer):
    """The frame on show is the one for the inputs' values. Return its key."""
    stops = explorer.locator("input, select").evaluate_all("all => all.map(el => el.value)")
    player = explorer.locator(".knnlab-player")
    expect(player).to_have_attribute("data-key", re.compile(f"/{','.join(stops)}$"))
    expect(explorer.locator(".knnlab-notice")).to_be_empty()
    return player.get_attribute("data-key")


def test_the_site_works_on_a_phone(pages, page):
    page.context.set_offline(True)
    page.set_viewport_size({"width": 390, "height": 800})
    loaded = []
    page.on("request", lambda request: loaded.append(urlparse(request.url)))
    for lesson, name in zip(lessons(), PAGES):
        loaded.clear()
        visit(page, pages / "notebooks" / name)
        assert_typeset(page)
        page.locator("summary", has_text="Solution").first.click()
        expect(page.locator("details[open] > :not(summary)").first).to_be_visible()
        assert page.evaluate(NOT_WHOLE) == [], name
        assert not re.search(
            r"\$|Shift\+Enter|[Rr]un (the|its|All) [Cc]ell", page.inner_text("article")
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, name
        files = {Path(url2pathname(url.path)) for url in loaded if url.scheme == "file"}
        assert sum(file.stat().st_size for file in files) < 2_000_000, name

        explorers = page.locator(".knnlab-frames").all()
        assert len(explorers) == len(frames.explorer_cells(lesson)) > 0
        for explorer in explorers:
            expect(explorer.locator(".knnlab-player")).to_have_attribute("data-layout", "narrow")
            assert explorer.evaluate(EVERY_CONTROL) == [], name

    for file in (pages / "docs").glob("*.html"):
        visit(page, file)
        assert page.evaluate(NOT_WHOLE) == [], file.name


def test_every_link_on_the_site_leads_somewhere(soups):
    broken, anchors = (
        [],
        {file: {tag["id"] for tag in soup.select("[id]")} for file, soup in soups.items()},
    )
    for file, soup in soups.items():
        for link in (urlparse(a["href"]) for a in soup.select("a[href]")):
            target = (file.parent / link.path).resolve() if link.path else file
            is_there = target.exists() and link.fragment in {
                "",
                *anchors.get(target, [link.fragment]),
            }
            if not (link.scheme or is_there):
                broken.append((file.name, link.geturl()))
    assert broken == []


def test_every_mention_of_a_statement_links_to_it(soups):
    name, linked = re.compile(rf"(?:{STATEMENTS}) \d+\.\d+"), 0
    for article in filter(None, (soup.article for soup in soups.values())):
        for text in article.find_all(string=name):
            for mention in name.findall(text):
                if link := text.find_parent("a"):
                    assert link["href"].endswith(f"#{anchor(mention)}")
                    linked += 1
                else:  # its own title, code, or an explorer's description of its picture
                    assert text.parent.css.closest(f"#{anchor(mention)}, pre, code, h3, h4"), text
    assert linked > 300


def test_a_mention_shows_its_statement_on_hover_and_focus_and_lands_on_it(pages, page):
    visit(page, pages / "docs/pitfalls.html")
    link, preview = page.get_by_role("link", name="Theorem 3.1").first, page.get_by_role("tooltip")
    for show in (link.hover, link.focus):
        show()
        expect(preview).to_contain_text("Theorem 3.1, no free lunch")
        expect(preview.locator("mjx-container[display]")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(preview).to_be_hidden()
    link.click()
    page.wait_for_selector("body[data-fitted]:has(#theorem-3-1)")
    expect(page.locator("#theorem-3-1")).to_be_in_viewport(ratio=1)


def test_search_lands_on_the_passage(pages, page):
    visit(page, pages / "search.html", "?q=representer")
    expect(page.locator(".passages li").first).to_contain_text("Kernel ridge")
    for query, words in [
        ("loo_curve", "loo_curve"),
        ("theorem 2.8", "Theorem 2.8"),
        ("hoefding", "Hoeffding"),
        ("overfitting", "overfit"),
        ("kd tree", "-d tree"),
        ("lesson 5", "05 · k-NN regression"),
        ("ex 4.3", "Exercise 4.3"),
        ("what is a Lipschitz function", "Lipschitz"),
        ("Lipschitz", "Definition 2.3"),
    ]:
        page.locator(".finder input").fill(query)
        expect(page.locator(".passages li").first).to_contain_text(words)
    expect(page.locator(".passages")).not_to_contain_text("\\")
    page.locator(".passages a").first.click()
    page.wait_for_selector("body[data-fitted]:has(#definition-2-3)")
    expect(page.locator("#definition-2-3")).to_be_in_viewport(ratio=1)


def tries_at(exercise):
    """Pairs of what is entered on the page, and the notebook's verdict on it."""
    judge, number = EXERCISES[exercise.number], exercise.number
    if isinstance(judge, Predict):
        return [([letter], check(number, letter)) for letter in judge.replies]
    if isinstance(judge, Number):
        truth = np.ravel(judge.truth).astype(float)
        slips = [slip() if callable(slip) else slip for slip in judge.mistakes.values()]
        near = [truth * factor for factor in (1, 1.0009, 1.003, 1.05, 1.3, -7)]
        values = [*near, *slips, truth[::-1], *(truth + 9 * np.eye(len(truth)))]
        return [([str(np.ravel(v).tolist())], check(number, np.ravel(v))) for v in values]
    menus = course.wish(exercise.cell, "menus", {})
    choices = product(*menus.values()) if menus else ()
    return [([*map(str, c)], check(number, **dict(zip(menus, c)))) for c in choices]


def test_a_choice_or_a_number_gets_the_notebooks_verdict_on_the_page(pages, page):
    forms = 0
    for lesson, name in zip(course.read("site"), PAGES):
        page.goto((pages / "notebooks" / name).as_uri(), wait_until="domcontentloaded")
        exercises = [part for part in lesson.parts() if isinstance(part, course.Exercise)]
        answerable = {e.name: tries for e in exercises if (tries := tries_at(e))}
        for title, tries in answerable.items():
            entered, verdicts = zip(*tries)
            said = page.locator(f'form[aria-label="{title}"]').evaluate(VERDICTS, entered)
            assert said == [*map(repr, verdicts)], title
            assert any(verdicts) and not all(verdicts), title
        assert page.locator(".elsewhere a[download]").count() == len(exercises) - len(answerable)
        forms += len(answerable)
    assert forms > sum(
        p.kind in ("predict", "prove", "number", "measure") for p in PRINTED.values()
    )


def test_a_number_is_read_as_it_was_meant_or_not_at_all(pages, page):
    visit(page, pages / "notebooks" / PAGES[7])
    meant = {
        0.46: [" .46 ", "4.6e-1", "46%", "0.46.", "0,46", "≈0.46", "0.46 ± 0.3", "0.46 +- 0.3"],
        0.4: ["approx. 0.4", "0.4 ± 3e-3", "2(1/5)", "1.6(0.5)^2"],
        22026: ["22 026", "n = 22026", "[22026]"],
        0.25: ["¼", "2^-2", "1/(2·2)", "25 %"],
        5 * np.sqrt(5): ["5√5", "5sqrt(5)", "5 * np.sqrt(5)", "exp(1.5*ln(5))"],
        -60: ["−60°", "–60 degrees"],
        (1.125, -1.875): ["9/8, -15/8", "a=9/8; b=–15/8", "(1.125, -1.875)", "1.125 and -1.875"],
        (0.26, 0.37): ["0.26 0.37", "[26%, 37%]", "26% 37%", "0.26, and 0.37", "0.26, 0.37,"],
        None: ["22,026", "1, 2", "alert(1)", "a half", "1/", "1)*(1", "1¼", "2²", "sqrt"],
    }
    meant[None] += ["0.401 (0.003)", "0.401(3)", "0.401 (0.3%)"]  # an error bar, or a product?
    for value, spellings in meant.items():
        for typed in spellings:
            read = page.evaluate("([typed, n]) => numbersIn(typed, n)", [typed, np.size(value)])
            assert read == (value and pytest.approx(np.ravel(value))), typed
    (said,) = page.get_by_label("Part 7.6d").evaluate(VERDICTS, [["22,026"]])
    assert said.startswith("○ Not checked") and "no commas" in said


def test_the_keyboard_reaches_a_slider_and_a_hint_in_a_few_presses(pages, page):
    visit(page, pages / "notebooks" / PAGES[2])
    first, second = (page.locator(".knnlab-frames").nth(i).locator("input").first for i in (0, 1))
    for keys, goal in [
        (["Tab", "Tab", "Enter"], first),
        (["e"], second),
        (["h"], page.locator("#exercise-2-2 ~ details summary").first),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect(goal).to_be_focused()
    assert page.locator("mjx-container[tabindex='0']").count() == 0


def test_the_home_page_offers_the_whole_course(pages, page):
    visit(page, pages / "index.html")
    assert page.locator(".knnlab-frames").evaluate(EVERY_CONTROL) == []
    links = page.locator("article a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    wanted = [*(f"{f}/{name}" for f in ("notebooks", "slides") for name in PAGES), "book.pdf"]
    assert {*wanted, "slides/lecture-1.html", "slides/lecture-2.html"} <= set(links)
    (wheel,) = (link for link in links if link.endswith(".whl"))
    assert f"knnlab/lessons/{lessons()[0].name}" in zipfile.ZipFile(pages / wheel).namelist()
    with page.expect_download() as download:
        page.get_by_role("link", name="notebook", exact=True).first.click()
    assert download.value.suggested_filename == lessons()[0].name
    assert download.value.path().read_bytes() == lessons()[0].read_bytes()
    for lesson in lessons():
        assert (pages / "notebooks" / lesson.name).read_bytes() == lesson.read_bytes()


def test_binder_and_the_book_are_offered_only_where_they_exist(drawn):
    read = course.read("site")
    for offers in (
        Offers("a.whl", None, has_book=False),
        Offers("a.whl", REPOSITORY, has_book=True),
    ):
        home, lesson = home_page(read, drawn, offers), lesson_page(read[1], drawn, offers)
        assert ("https://" in home) == ("book.pdf" in home) == offers.has_book
        assert (f"HEAD?urlpath=lab/tree/notebooks/{read[1].path.name}" in lesson) == offers.has_book


def test_on_the_site_a_click_resample_back_and_reload_keep_agreement(pages, page):
    page.goto((pages / "notebooks" / PAGES[1]).as_uri())
    vote = page.locator(".knnlab-frames").first
    vote.get_by_alt_text("nearest neighbours").click(position={"x": 70, "y": 35})
    expect(vote.locator("output")).to_have_text(["5", "0.14", "0.86"])
    vote.get_by_role("button", name="Resample").click()
    expect(vote.locator(".knnlab-caption")).to_have_text(knn_rule.Vote(1, x1=0.14, x2=0.86).caption)

    page.goto((pages / "index.html").as_uri())
    for come_back in (page.go_back, page.reload):
        come_back()
        assert_agree(vote)
        vote.locator("input").first.press("End")
        assert_agree(vote)


def test_on_the_site_the_contest_runs_and_keeps_its_result(pages, page):
    page.goto((pages / "notebooks" / PAGES[9]).as_uri())
    contest = page.locator(".knnlab-frames").last
    caption = contest.locator(".knnlab-caption")
    contest.get_by_role("button", name="Run the contest").click()
    expect(caption).to_contain_text("First: kernel ridge")
    for key, words in [("ArrowRight", "Name your winner"), ("ArrowLeft", "First: kernel ridge")]:
        contest.locator("input").first.press(key)
        expect(caption).to_contain_text(words)


def test_on_the_site_only_the_games_own_button_reveals_its_signs(pages, page):
    page.goto((pages / "notebooks" / PAGES[5]).as_uri())
    game = page.locator(".knnlab-frames", has_text="Reveal the signs")
    for button, words in [
        ("wide cells", "and then reveal. These signs are easy"),
        ("Reveal the signs", "of 4 right"),
        ("Resample", "and then reveal"),
    ]:
        game.get_by_role("button", name=button).click()
        expect(game.locator(".knnlab-caption")).to_contain_text(words)


def test_a_frame_that_cannot_be_loaded_is_owned_up_to(pages, page):
    page.goto((pages / "notebooks" / PAGES[0]).as_uri())
    explorer = page.locator(".knnlab-frames")
    folder = explorer.get_attribute("data-folder")
    explorer.evaluate("el => el.dataset.folder = 'nowhere'")
    explorer.locator("input").press("End")
    expect(explorer.locator(".knnlab-notice")).to_contain_text(re.compile("be loaded.*shows k = 1"))
    explorer.evaluate("(el, folder) => el.dataset.folder = folder", folder)
    explorer.locator("input").press("ArrowLeft")
    assert_agree(explorer)


def test_no_slide_overflows_or_needs_small_type_and_explorers_move(pages, page):
    page.context.set_offline(True)
    for name, deck in slides.decks().items():
        visit(page, pages / "slides" / name)
        assert_typeset(page)
        found = page.evaluate(EVERY_SLIDE)
        assert len(found) >= len(deck) > 10
        assert [s for s in found if s["overflows"] or s["size"] < 24 or s["picture"] < 850] == [], (
            name
        )

        explorers = page.locator(".knnlab-frames").all()
        assert len(explorers) == sum(slide.kind == "explorer" for slide in deck)
        for explorer in explorers if name in PAGES else explorers[:1]:
            explorer.evaluate(GO_TO_SLIDE)
            page.keyboard.press(str(explorer.locator(".knnlab-presets button").count()))
            assert assert_agree(explorer).startswith("wide")
            assert not explorer.evaluate("el => overflows(el.closest('.body'))")


def test_a_clicker_always_turns_the_page_and_one_key_reaches_the_slider(
    drawn, downloads, page, tmp_path
):
    slides.build(tmp_path, downloads, drawn)
    visit(page, tmp_path / "lecture-2.html")
    explorer = page.locator(".knnlab-frames", has_text="bandwidth h").first
    slider = explorer.locator("input").first

    def by_key():
        start = slider.input_value()
        page.keyboard.press("e")
        page.keyboard.press("ArrowRight" if start == "0" else "ArrowLeft")
        assert slider.input_value() != start

    reset = explorer.get_by_role("button", name="Reset").click
    for use, clicks in [
        (by_key, ["PageDown", "PageUp"]),
        (slider.click, ["PageDown", "ArrowRight", "ArrowLeft"]),
        (reset, ["Space", "ArrowRight"]),
        (lambda: page.keyboard.type("rg"), ["PageDown"]),  # it has no button for G
    ]:
        for key in clicks:
            explorer.evaluate(GO_TO_SLIDE)
            use()
            shown = assert_agree(explorer)
            page.keyboard.press(key)
            assert not explorer.evaluate("el => Reveal.getCurrentSlide().contains(el)"), key
            assert assert_agree(explorer) == shown


def test_clicks_reveal_a_proof_a_picture_and_an_answer_and_the_notes_hold_the_prose(pages, page):
    visit(page, pages / "slides" / PAGES[2])
    proof = page.locator("section.steps", has_text="Theorem 2.8 · Proof").first
    proof.evaluate(GO_TO_SLIDE)
    for shown in (1, 2, 3):
        expect(proof.locator(".step:visible")).to_have_count(shown)
        page.keyboard.press("PageDown")

    sheet = page.locator(".knnlab-sheet").first
    sheet.evaluate(GO_TO_SLIDE)
    expect(sheet).not_to_have_css("filter", "none")
    page.keyboard.press("PageDown")
    expect(sheet).to_have_css("filter", "none")

    vote = page.locator("section.vote", has_text="Exercise 2.4")
    vote.evaluate(GO_TO_SLIDE)
    looks = "all => new Set(all.map((option) => getComputedStyle(option).background)).size"
    assert vote.locator(".options li").evaluate_all(looks) == 1
    page.keyboard.press("PageDown")
    assert vote.locator(".options li").evaluate_all(looks) == 2
    expect(vote.locator(".options .visible b")).to_have_text(EXERCISES["2.4"].correct)

    page.locator(".knnlab-frames").first.evaluate(GO_TO_SLIDE)
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text(
        "two orange rectangles"
    )


def test_a_click_in_the_speakers_window_unveils_the_projected_picture(pages, page):
    visit(page, pages / "slides/lecture-1.html")
    sheet = page.locator(".knnlab-sheet").first
    sheet.evaluate(GO_TO_SLIDE)
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    copy = speaker.value.frame_locator("#current-slide iframe")
    expect(copy.locator(".ready .present .veiled")).to_be_visible()
    expect(sheet).not_to_have_css("filter", "none")
    speaker.value.keyboard.press("PageDown")
    expect(sheet).to_have_css("filter", "none")


def test_brackets_grow_from_plain_to_big_to_bigger(pages, page):
    visit(page, pages / "slides/lecture-1.html")
    height = "tex => MathJax.tex2svg(tex).firstChild.viewBox.baseVal.height / 1000"
    heights = [page.evaluate(height, tex) for tex in ("(", r"\big(", r"\Big(")]
    assert heights == pytest.approx([1, 1.2, 1.8], abs=0.01)  # in ems, as in TeX


def test_the_site_lists_every_page_of_the_manual():
    assert sorted(site.MANUAL) == sorted(p.stem for p in ROOT.glob("docs/*") if p.suffix != ".gif")
