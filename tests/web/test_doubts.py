"""A doubt about the input is settled with one tap."""

import pytest
from playwright.sync_api import expect

from tests.harness.page import button, expect_counts, solve
from tests.harness.puzzles import CASES

FIELD = CASES / "field"


@pytest.mark.parametrize(
    ("file", "choice", "counts"),
    [
        ("header-other-language.csv", "The labels run top, left, right, bottom", ("4", "4")),
        ("digit-picture-digit-half.txt", "Those are the halves", ("3", "3")),
        ("halves-with-one-sum.txt", "Those labels are halves", ("4", "1")),
    ],
)
def test_one_tap_settles_a_doubt(page, screen, tolerated, file, choice, counts):
    tolerated.append("422")
    solve(page, (FIELD / file).read_text())
    expect(page.get_by_text("Which of these do you mean?")).to_be_visible()
    button(page, choice).tap()
    expect_counts(page, *counts)


def test_blocks_become_a_batch_and_the_choice_does_not_outlast_its_text(page, tolerated):
    tolerated.append("422")
    solve(page, (FIELD / "two-puzzles-blank-line.txt").read_text())
    button(page, "They are several puzzles of 3×3").tap()
    expect(page.locator("tbody tr")).to_have_count(2)
    solve(page, "a a a a\n" * 4)
    expect_counts(page, "1,536", "1")


def test_no_border_is_a_choice_too(page, tolerated):
    tolerated.append("422")
    solve(page, "a a b b\n" * 4)
    with page.expect_request("**/v1/batches?border=") as sent:
        button(page, "There is no border").tap()
    assert sent.value.response().status == 202


def test_a_workbook_is_solved(page):
    page.goto("/")
    page.get_by_role("region", name="Input").locator("input[type=file]").set_input_files(
        FIELD / "workbook.xlsx"
    )
    expect(page.get_by_text("workbook.xlsx")).to_be_visible()
    button(page, "Solve").click()
    expect_counts(page, "12", "12")
