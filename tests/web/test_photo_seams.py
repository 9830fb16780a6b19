"""Saying of a seam in the solution that its two edges do not match."""

from itertools import combinations, product

from playwright.sync_api import expect

import edgematch
from tests.harness.page import button, heading, link
from tests.harness.photo_page import (
    cards_on,
    edge_button,
    edge_name,
    expect_reading,
    half_box,
    half_option,
    is_solved,
    move_edge,
    own_board,
    return_with_photo,
    shown_labels,
)


def false_seams(labels, reading):
    """Those of the first solution under `labels` whose edges do not fit in the true `reading`."""
    puzzle = edgematch.Puzzle([labels[at : at + 4] for at in range(0, 36, 4)], pairs=reading["pairs"])
    solution = next(edgematch.solve(puzzle, max_solutions=1).solutions(), None)
    if solution is None:
        return []
    cells = [cell for row in solution.grid for cell in row]
    facing = [[4 * (int(cell.piece) - 1) + (side - cell.turns) % 4 for side in range(4)] for cell in cells]
    seams = [(facing[cell][1], facing[cell + 1][3]) for cell in range(9) if cell % 3 < 2]
    seams += [(facing[cell][2], facing[cell + 3][0]) for cell in range(6)]
    return [
        seam for seam in seams if sorted(reading["labels"][edge] for edge in seam) not in reading["pairs"]
    ]


def misplace_an_edge(page, reading):
    """Moves one so that the first solution has a false seam. Returns the edge and the seam."""
    labels = reading["labels"]
    for edge, half in product(range(36), sorted(set(labels))):
        if seams := false_seams([*labels[:edge], half, *labels[edge + 1 :]], reading):
            move_edge(page, edge, half)
            return edge, seams[0]
    raise AssertionError("no single slip gives this puzzle a false solution")


def dispute(page, seam):
    button(page, f"These do not match: {', and '.join(map(edge_name, seam))}").tap()
    expect(heading(page, "These do not match")).to_be_visible()


def test_a_false_seam_leads_to_the_stray_edge_and_to_the_true_solution(page, screen):
    reading = return_with_photo(page)
    edge, seam = misplace_an_edge(page, reading)
    button(page, "Solve").click()
    assert not is_solved(own_board(page))
    dispute(page, seam)
    expect(page.get_by_role("region", name="Seam").locator("canvas")).to_be_in_viewport()
    expect(button(page, "Solve again")).to_be_disabled()

    button(page.get_by_role("region", name=edge_name(edge)), "Move this edge").tap()
    half_option(page, reading["labels"][edge]).tap()
    button(page, "Solve again").tap()
    assert is_solved(own_board(page))
    expect(page.get_by_text("You said that")).to_have_count(0)


def test_a_false_seam_leads_to_halves_that_were_paired_crosswise(page, screen):
    reading = return_with_photo(page)
    labels = reading["labels"]
    for one, other in combinations(sorted(set(labels)), 2):
        swapped = [{one: other, other: one}.get(label, label) for label in labels]
        if one[1] == "R" and (seams := false_seams(swapped, reading)):
            break
    button(page, f"Change the pairing of Picture {one[0]}").tap()
    half_option(page, other).tap()
    expect(edge_button(half_box(page, one), labels.index(other))).to_be_visible()
    button(page, "Solve").click()
    dispute(page, seams[0])

    button(page, "Change the pairing").tap()
    picture, half = labels[seams[0][0]]
    partner = labels.index(picture + {"L": "R", "R": "L"}[half])
    half_option(page, swapped[partner]).tap()
    button(page, "Solve again").tap()
    assert is_solved(own_board(page))


def test_a_false_seam_never_comes_back_without_a_warning(page, screen):
    _, seam = misplace_an_edge(page, return_with_photo(page))
    warning = page.get_by_role("alert").filter(has_text=f"You said that {edge_name(seam[0])}")
    button(page, "Solve").click()
    dispute(page, seam)
    link(page, "Check the reading").click()
    expect(warning).to_contain_text("The reading still lets them meet")
    page.reload()
    button(page, "Solve").click()
    expect(warning).to_contain_text("They meet on this board")

    link(page, "Mend this seam").click()
    button(page, "They do match after all").click()
    expect(page.get_by_role("img", name="Solution 1 of")).to_be_visible()
    expect(warning).to_have_count(0)


def test_a_lost_card_is_blank_and_stays_in_the_reading(page):
    labels = return_with_photo(page)["labels"]
    button(page, "Solve").click()
    page.get_by_text("A card is lost", exact=True).click()
    button(page, "Show what it could have been").click()
    expect(page.get_by_role("note")).to_have_text("Piece 1 is taken as lost.")
    assert cards_on(own_board(page)).count(None) == 1
    seams = page.get_by_role("button", name="These do not match")
    expect(seams.first).to_be_visible()
    expect(seams.and_(page.get_by_label("card 1,"))).to_have_count(0)
    link(page, "Check the reading").click()
    expect_reading(page)
    assert shown_labels(page) == labels
