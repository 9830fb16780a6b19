import json
from xml.etree import ElementTree

from tests.harness.puzzles import endless

SAMPLE = "examples/judge-sample.in"


def test_it_draws_the_one_problem_that_is_chosen_and_the_same_each_time(edgematch):
    ran = edgematch("cards", SAMPLE, "--problem", 2)
    assert (ran.status, ran.err) == (0, "")
    assert ElementTree.fromstring(ran.out).findtext("{*}title") == "Problem 2"
    assert edgematch("cards", SAMPLE, "--problem", 2).out == ran.out


def test_several_problems_are_refused(edgematch):
    ran = edgematch("cards", SAMPLE)
    assert ran[:2] == (2, "")
    assert "there are 3: choose with --problem" in ran.err


def test_it_takes_the_reading_flags(edgematch):
    ran = edgematch("cards", "--rows", 1, "--no-rotate", "--fixed", "2@1:1", input="a b c d\nA B C D\n")
    assert all(words in ran.out for words in ("2 across and 1 down", "Every arrow points up", ">col 1<"))


def test_a_hard_board_is_drawn_without_a_search_and_small_cards_get_a_note(edgematch):
    ran = edgematch("cards", input=json.dumps(endless()))
    assert ran.status == 0
    assert len(ElementTree.fromstring(ran.out).find("{*}g[@aria-label='Cards']")) == 64
    assert "64 cards on one sheet are only 22 mm wide" in ran.err
