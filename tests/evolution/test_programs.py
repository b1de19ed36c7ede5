import numpy as np
import pytest

from evolution import programs
from evolution.controllers import controller_of, genome_of
from evolution.lanes import LANES
from records.controller import Program, Shape
from records.errors import UserError
from tests.support.machines import run_frames
from training.hand_written import load_program

SHAPE = Shape(kind="program", inputs=("x", "y"))
INPUTS = np.array([np.arange(LANES), np.linspace(-1, 1, LANES)])
HALT = "; while 1"


def program(text):
    return Program(kind="program", inputs=SHAPE.inputs, lines=tuple(text.split(";")))


@pytest.fixture(scope="module")
def random_programs():
    rng = np.random.default_rng(0)
    genomes = programs.edited(programs.random_programs(2, 200, rng), 2, 0.5, rng)
    return [controller_of(SHAPE, genome) for genome in genomes]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("r0 = 1; for r1 = 1 to 10; r0 = r0 * r1; close", 3628800),
        ("r1 = 10; r0 = 1; while r1 > 1; r0 = r0 * r1; r1 = r1 - 1; close", 3628800),
        ("r0 = 99; for r1 = 1 to 9; r0 = r0 * r0; close", 2**31),
        ("r0 = 5; for r1 = 2 to 1; r0 = 0; close", 5),
        ("r1 = 7 / 0; r0 = 7 % 0; r0 = r0 + r1", 0),
        ("r0 = -7 % 3", 2),
        ("r1 = 2 == 2; r2 = not r1; r3 = r1 or r2; r4 = 1 < 2; r0 = r3 and r4", 1),
        ("close; if 1 < 2; r0=3; close; if 0; r0 = 4; close", 3),
    ],
)
def test_a_hand_written_program_computes(text, result):
    registers, _ = run_frames(program(text + HALT), INPUTS, frames=2)
    assert (registers[0] == result).all()


def test_each_lane_takes_its_own_way():
    text = "r1 = x; for r2 = 1 to r1; r0 = r0 + r2; close" + HALT
    registers, _ = run_frames(program(text), INPUTS, frames=2)
    assert (registers[0] == INPUTS[0] * (INPUTS[0] + 1) / 2).all()


def test_a_program_runs_its_budget_and_goes_on_in_the_next_frame():
    _, flaps = run_frames(program("for r0 = 1 to 120; close; jump" + HALT), INPUTS, frames=4)
    assert [frame.all() for frame in flaps] == [False, False, True, False]


def test_lanes_do_not_affect_one_another(random_programs):
    for each in random_programs:
        together, alone = (run_frames(each, i, 3)[0] for i in (INPUTS, INPUTS[:, 9:10]))
        assert (together[:, 9] == alone[:, 0]).all() and np.abs(together).max() <= 2**31


def test_the_text_of_a_program_is_the_same_program(random_programs):
    assert all(controller_of(SHAPE, genome_of(each)) == each for each in random_programs)


def test_dead_code_is_marked_and_changes_no_flap(random_programs):
    lines = programs.listing(program("r1 = y; r2 = x; if r1; jump").instructions, SHAPE.inputs)
    assert [is_dead for _, is_dead in lines] == [False, True, False, False, False]
    for each in random_programs:
        # What is dead and no part of a block may be swapped for a pause.
        lines = programs.listing(each.instructions, SHAPE.inputs)
        other = ";".join("r23 = r23" if dead and " = " in text else text for text, dead in lines)
        assert np.array_equal(
            run_frames(each, INPUTS, 4)[1], run_frames(program(other), INPUTS, 4)[1]
        )


def test_a_file_is_read_as_people_save_it(tmp_path):
    (tmp_path / "a.txt").write_bytes(
        "\ufeff# Hüpf\r\nR1=bird_y\r\n\r\n\tIf r1>2: # low\r\njump".encode()
    )
    assert load_program(tmp_path / "a.txt").lines == ("r1 = bird_y", "if r1 > 2", "jump")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jump\nr24 = 1", "line 2: r24 is none of the registers"),
        ("r1 = wind", "'wind' is none of the sensors"),
        ("import os", "not an instruction"),
        ("r1 = 1" + " " * 200 + "+ 2", "at most 200 characters"),
        ("r1 = 1e999", "beyond the limit"),
        ("jump\n" * 257, "from 1 to 256"),
        ("", "from 1 to 256"),
    ],
)
def test_a_wrong_file_is_refused_by_line(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(UserError, match=message):
        load_program(tmp_path / "a.txt")
