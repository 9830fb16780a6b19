"""Making a puzzle on the page, and printing one from pictures."""

import subprocess

import pytest
from PIL import Image
from playwright.sync_api import expect

import edgematch
from tests.harness.page import button, link
from tests.harness.photos import picture
from tests.harness.service import EDGEMATCH


@pytest.mark.parametrize("shape", ["squares", "triangles", "hexagons"])
def test_pasted_pairs_become_two_sheets_to_print(page, shape):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/")
    link(page, "Make").click()
    count = 9 if shape == "triangles" else 12
    page.get_by_label("Pairs", exact=True).fill(
        "Sum\tAnswer\n" + "".join(f"{n} × 7\t{7 * n}\n" for n in range(count))
    )
    page.get_by_label("Shape").select_option(shape)
    button(page, "Make").click()
    expect(page.get_by_role("note")).to_contain_text("for a heading")
    page.evaluate("() => { print = () => (window.printed = document.querySelector('.sheet img').alt) }")
    for name in ("cards", "answer"):
        button(page, f"Print the {name}").click()
        assert page.evaluate("printed") == f"The {name}"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_refusal_names_the_rows(page, screen, tolerated):
    tolerated.append("422")
    page.goto("/#/make")
    page.get_by_label("Pairs", exact=True).fill("a,1\nb,2\nc,1\nd,4")
    button(page, "Make").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("Rows 1 and 3 share '1'")


def test_a_sheet_of_the_users_pictures_is_printed_photographed_and_solved(window, tmp_path):
    (problem,) = edgematch.generate(seed=1)
    images = [tmp_path / f"{number}.png" for number in range(4)]
    for number, path in enumerate(images):
        Image.fromarray(picture(number, None)[36:204, 50:190]).save(path)
    command = [*EDGEMATCH, "cards", "-", "--art", *images]
    (tmp_path / "sheet.svg").write_bytes(
        subprocess.check_output(command, input=edgematch.to_input([problem]).encode())
    )
    printer = window.context.browser.new_page(viewport={"width": 700, "height": 960}, device_scale_factor=2)
    printer.goto((tmp_path / "sheet.svg").as_uri())
    reading = edgematch.read_photo(printer.screenshot())
    printer.close()
    read = reading.problem.puzzle
    assert (edgematch.solve(read).solution_count, edgematch.analyse(read)) == (
        1,
        edgematch.analyse(problem.puzzle),
    )
