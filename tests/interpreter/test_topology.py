"""What the compiler and the front ends assume of every shape of board."""

import pytest

from interpreter.ir import NONE
from interpreter.ir.topology import OPPOSITE, SHAPES, Graph, Lattice
from ruleset.spec import model

FIRST = 7
LATTICES = [
    shape("road", FIRST, *size)
    for shape in SHAPES.values()
    if issubclass(shape, Lattice)
    for size in ([(1, 1), (1, 4), (5, 3), (28, 2)] if shape.tiled else [(1,), (2,), (9,)])
]
EVERY = [*LATTICES, Graph(FIRST, ["rome", "ostia", "veii"], [(0, 1), (1, 0), (2, 0)])]


def label(topology):
    return f"{topology.shape}-{topology.columns}x{topology.rows}"


def test_each_shape_is_a_key_of_a_board():
    assert set(SHAPES) <= set(model.Board.model_fields)


@pytest.mark.parametrize("topology", EVERY, ids=label)
def test_sites_have_their_own_names_and_places_and_mutual_neighbours(topology):
    size = len(topology.sites)
    assert len(set(topology.names)) == size
    assert len(set(topology.tiles())) == (size if topology.tiled else 0)
    lists = zip(topology.sites, topology.adjacent, strict=True)
    links = [(site, other) for site, others in lists for other in others]
    assert sorted(links) == sorted({(b, a) for a, b in links})


@pytest.mark.parametrize("topology", LATTICES, ids=label)
def test_a_step_can_be_undone_and_has_a_fixed_stride_unless_the_board_wraps(topology):
    for direction, steps in topology.steps.items():
        for site, to in zip(topology.sites, steps, strict=True):
            if to != NONE:
                assert topology.steps[OPPOSITE[direction]][to - FIRST] == site
                assert topology.wraps or to - site == topology.stride(direction)
