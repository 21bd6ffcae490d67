import copy
import itertools
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from fivefold import Position

DOUBLE_THREE = "g8a1i8a3h7a5h9a7"


def test_it_plays_undoes_and_judges():
    position = Position(DOUBLE_THREE, rule="Renju")
    assert position.forbidden() == ["h8"] and len(position.legal_moves()) == 225 - 9
    assert position.foul("h8").startswith("a double three")
    position.play((7, 7))
    assert (position.result, position.legal_moves()) == ("white", [])
    assert position.undo() == "h8" and position.result is None and position.to_move == "black"
    assert Position("a1a2b1b2c1c2d1d2e1").five == ["a1", "b1", "c1", "d1", "e1"]


def test_a_cell_is_a_name_a_pair_or_an_index():
    for cell in ["T3", (19, 2), [19, 2], 59, np.int64(59), np.array([19, 2])]:
        assert Position([cell], size=(20, 15)).moves == ["t3"]


@pytest.mark.parametrize("position", [Position("h8i9", "caro", "20x15"), Position.set_up("a1b2", "", "white")])
def test_copies_are_equal_and_apart(position):
    position.play("c3")
    for other in [position.copy(), copy.copy(position), copy.deepcopy(position), pickle.loads(pickle.dumps(position))]:
        assert other == position and other.moves == position.moves
        assert other.undo() == "c3" and other != position


def test_equality_is_of_stones_rule_and_turn():
    assert Position("h8i9g7") == Position("g7i9h8") != Position("g7i9h8", "renju")
    assert Position() != "" and eval(repr(Position("h8", "renju", 9))) == Position("h8", "renju", 9)


def test_planes_and_masks_are_by_row_then_column():
    position = Position("b1c1a2", size=(6, 5))
    own, enemy, is_black = position.planes()
    assert (np.argwhere(own).tolist(), np.argwhere(enemy).tolist()) == ([[0, 2]], [[0, 1], [1, 0]])
    assert own.shape == (5, 6) and not is_black.any()
    assert [position.name(index) for index in np.flatnonzero(position.legal_mask())] == position.legal_moves()
    assert np.argwhere(Position(DOUBLE_THREE, "renju").forbidden_mask()).tolist() == [[7, 7]]


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_the_kept_list_of_moves_always_agrees_with_the_referees_mask(rule):
    rng, position = random.Random(1), Position(rule=rule, size=(8, 7))
    for _ in range(3000):
        moves = position.legal_moves()
        assert moves == [position.name(index) for index in np.flatnonzero(position.legal_mask())]
        if moves and (rng.random() < 0.7 or not position.moves):
            position.play(moves.pop(rng.randrange(len(moves))))
        else:
            position.undo()


def test_it_draws_itself():
    position = Position(DOUBLE_THREE, "renju")
    assert " 8 . . . . . . X ! X . . . . . ." in str(position)
    assert len(ElementTree.fromstring(position._repr_svg_()).findall("{*}circle")) == 8


@pytest.mark.parametrize(
    "cell", ["h8", "z1", "h8i9", "", (15, 0), (-1, 0), (1, 2, 3), 225, -1, 10**30, 1.5, None, True]
)
def test_a_bad_move_changes_nothing(cell):
    position = Position("h8")
    with pytest.raises(ValueError):
        position.play(cell)
    assert position.moves == ["h8"]


def test_a_refusal_names_its_cause():
    for make, cause in [
        (lambda: Position("h8h8"), "move 2: h8 is occupied"),
        (lambda: Position(b"h8"), "one cell or several"),
        (lambda: Position((7, 6)), "one cell or several"),
        (lambda: Position(rule="go"), "unknown rule"),
        (lambda: Position(size=4), "from 5 to 22"),
        (lambda: Position(itertools.repeat("h8")), "occupied"),
        (lambda: Position().undo(), "no move to undo"),
        (lambda: Position().stone("p1"), "off the 15x15 board"),
    ]:
        with pytest.raises(ValueError, match=cause):
            make()
