"""Code that reads nothing which changes is free in play, and a costly part is not repeated."""

import pytest

FIXED = "count(c for c in field for d in field if distance(c, d) == 2)"
CHANGING = "count(c for c in field for d in field if c.wet == d.wet and c.row < d.column)"


def cost_and_value(make, expression):
    game = make(
        f"setup: |\n  b2.wet = true\n  let here = random(field)\n  n = {expression}", size=7
    )
    value = game.start(1).eval("n")
    return game.compiled.machine.steps_taken(), value


def test_a_fixed_expression_costs_what_its_value_does(make):
    cells = [(x, y) for x in range(7) for y in range(7)]
    wanted = sum(abs(x - u) + abs(y - v) == 2 for x, y in cells for u, v in cells)
    assert cost_and_value(make, FIXED) == cost_and_value(make, str(wanted))


def test_a_fixed_function_of_one_cell_is_a_table(make):
    cost, value = cost_and_value(
        make, "sum(distance(here, d) - distance(d, here) + 1 for d in field)"
    )
    assert (cost, value) == cost_and_value(make, "49")


@pytest.mark.parametrize(
    ("expression", "times"), [("{0} + {0} + {0}", 3), ("sum({0} for x in 1..9)", 9)]
)
def test_a_costly_part_is_worked_out_once(make, expression, times):
    once, value = cost_and_value(make, CHANGING)
    cost, total = cost_and_value(make, expression.format(CHANGING))
    assert total == times * value and cost < 1.5 * once


def test_a_fixed_expression_that_faults_does_so_only_if_it_runs(make):
    assert cost_and_value(make, "1 if b2.wet else sum(9 // x for x in 0..3)")[1] == 1
