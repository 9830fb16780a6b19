from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.harness.page import MARKUP, button, click_in, expect_counts, heading, link, picture, solve
from tests.harness.puzzles import CASES

PLANES = (CASES / "typed/planes-words.txt").read_text()


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(content)],
    )
    page.get_by_label("Puzzle input").dispatch_event("drop", {"dataTransfer": files})


def test_a_pasted_list_is_solved_and_the_page_says_how_it_was_read(page):
    solve(page, PLANES)
    expect_counts(page, "4", "2")
    page.reload()
    expect(page.get_by_role("note")).to_contain_text("case")


@pytest.mark.parametrize(
    ("example", "answer"),
    [
        ("Planes", "Solution 1 of 4"),
        ("One edge mistyped", "Was an edge mistyped?"),
        ("Contest input", "Batch of 3 problems"),
        ("MacMahon", "Solution 1 of ≥"),
    ],
)
def test_each_example_can_be_solved_by_keyboard(page, example, answer):
    page.goto("/")
    page.get_by_role("button", name=example).press("Enter")
    expect(button(page, "Solve")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=answer)).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_be_focused()


@pytest.mark.parametrize(
    ("encoding", "is_shown"),
    [("utf-8", True), ("utf-8-sig", True), ("utf-16", True), ("utf-16-be", False), ("cp1252", False)],
)
def test_a_dropped_file_is_sent_as_its_bytes(page, encoding, is_shown):
    text = "é É é É\r\n" * 4
    page.goto("/")
    drop(page, MARKUP, text.encode(encoding))
    expect(page.get_by_role("region", name="Input")).to_contain_text(MARKUP)
    expect(page.get_by_label("Puzzle input")).to_have_value(text.replace("\r", "") if is_shown else "")
    with page.expect_request("**/v1/batches") as sent:
        button(page, "Solve").click()
    expect(page.get_by_role("note")).to_contain_text("É")
    assert int(sent.value.all_headers()["content-length"]) == len(text.encode(encoding))


@pytest.mark.parametrize(
    ("text", "encoding"), [("é É é É\n", "cp1252"), ("a A a A\n", "utf-16-le"), ("a A a A\n", "utf-32")]
)
def test_a_file_that_the_browser_would_mangle_leaves_no_text_to_edit_or_reload(page, text, encoding):
    page.goto("/")
    box = page.get_by_label("Puzzle input")
    box.fill(PLANES)
    drop(page, "old.txt", text.encode(encoding))
    expect(page.get_by_placeholder("Not UTF-8")).to_have_value("")
    page.reload()
    expect(box).to_have_value("")

    drop(page, "old.txt", text.encode(encoding))
    expect(page.get_by_role("region", name="Input")).to_contain_text("old.txt")
    box.press_sequentially("abcd")
    expect(box).to_have_value("abcd")
    expect(page.get_by_role("region", name="Input")).not_to_contain_text("old.txt")


def test_an_error_points_at_its_line_and_the_mended_text_is_what_is_sent(page, tolerated):
    tolerated.append("422")
    path = CASES / "refused/unknown-label-line-14.txt"
    line = path.read_text().splitlines()[13]
    page.goto("/")
    page.get_by_role("region", name="Input").locator("input[type=file]").set_input_files(path)
    expect(page.get_by_label("Puzzle input")).not_to_be_empty()
    button(page, "Solve").click()
    expect(page.locator(".faults")).to_contain_text("Line 14")
    expect(page.locator(".faults code")).to_have_text(line)
    expect(page.locator(".gutter .marked")).to_have_text("14")
    assert page.evaluate("getSelection().toString()") == line

    page.keyboard.type(f"{line.split()[0]} BL BL BL BL")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Batch of")).to_be_visible()


def test_a_file_past_the_limit_is_refused_with_the_reason(page, start_service, tolerated, tmp_path):
    tolerated += ["413", "net::ERR_"]
    path = tmp_path / "large.txt"
    path.write_text(PLANES * 100_000)
    page.goto(start_service(max_body_bytes=10_000).url)
    page.get_by_role("region", name="Input").locator("input[type=file]").set_input_files(path)
    expect(page.get_by_placeholder("Too large to show")).to_be_visible()
    button(page, "Solve").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("large")


def test_options_settle_how_the_input_is_read_and_survive_a_reload(page, tolerated):
    tolerated.append("422")
    solve(page, "1 2 3 4\n5 6 7 8\n9 9 9 6\n")
    expect(page.locator(".faults")).to_contain_text("square")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Rows").fill("1")
    page.get_by_label("Pairs that fit").fill("2:8")
    page.get_by_label("Cards may turn").select_option("No")
    page.reload()
    button(page, "Solve").click()
    expect_counts(page, "1", "1")


def test_pieces_can_be_clicked_in_and_look_as_they_will_in_the_solution(page):
    names = {"b": "blue", "g": MARKUP[:30], "w": "Red wing", "y": "yacht"}
    page.goto("/")
    link(page, "Click in").click()
    for number, name in enumerate(names.values(), 1):
        page.get_by_label(f"Name of picture {number}").fill(name)
    page.get_by_label("Name of the solid half").fill("nose")
    button(page, "Solve").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("36 edges")

    for letter in "".join(PLANES.split()):
        button(page, f"{names[letter.lower()]}/{'nose' if letter.islower() else 'tail'}").press("Enter")
    page.reload()
    first = page.get_by_role("button", name="Card 1: blue/nose, Red wing/nose, blue/tail, yacht/tail")
    expect(first).to_be_visible()
    clicked_in = page.locator(".tray path").evaluate_all(
        "paths => paths.map((path) => [path.getAttribute('d'), path.getAttribute('fill')])"
    )
    button(page, "Solve").click()
    expect_counts(page, "4", "2")
    solved = ElementTree.fromstring(picture(page, "Solution 1 of 4")).findall("{*}g/{*}g/{*}path")
    assert sorted(clicked_in) == sorted([path.get("d"), path.get("fill")] for path in solved)


def test_a_clicked_edge_can_be_corrected(page):
    page.goto("/#/pieces")
    page.get_by_label("Rows").select_option("1")
    page.get_by_label("Columns").select_option("1")
    for _ in range(4):
        button(page, "D/head").click()
    page.get_by_role("button", name="Card 1, right edge").locator("span").click()
    button(page, "A/tail").click()
    button(page, "Remove the last").click()
    expect(button(page, "Card 1: empty, A/tail, empty, empty")).to_be_visible()

    page.get_by_label("Name of picture 2").fill("A")
    button(page, "Solve").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("a name of its own")
    expect(heading(page, "Click in your cards")).to_be_visible()


def test_picking_an_example_clears_the_saved_options(page):
    page.goto("/")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Rows").fill("2")
    page.get_by_label("Cards may turn").select_option("No")
    page.reload()
    page.get_by_role("button", name="Planes").click()
    expect(page.get_by_label("Rows")).to_have_value("")
    button(page, "Solve").click()
    expect_counts(page, "4", "2")
    link(page, "Solve").click()
    expect(page.get_by_label("Rows")).to_have_value("")


@pytest.mark.usefixtures("screen")
def test_a_tap_too_many_overwrites_nothing(page):
    page.goto("/#/pieces")
    page.get_by_label("Rows").select_option("1")
    page.get_by_label("Columns").select_option("2")
    click_in(page, ["aaaa", "bbbb"])
    button(page, "D/tail").click(force=True)
    expect(button(page, "Card 2: B/head, B/head, B/head, B/head")).to_be_visible()

    page.get_by_role("button", name="Card 1: ").click()
    click_in(page, ["cccc"])
    button(page, "D/tail").click(force=True)
    expect(button(page, "Card 1: C/head, C/head, C/head, C/head")).to_be_visible()
    expect(button(page, "Card 2: B/head, B/head, B/head, B/head")).to_be_visible()

    page.get_by_label("Columns").select_option("3")
    click_in(page, ["d"])
    expect(button(page, "Card 3: D/head, empty, empty, empty")).to_be_visible()
