"""Evaluates the network, in fixed point.

    hidden  = relu(the sum of the rows of the position's features)
    inner   = relu(hidden, through a dense layer)
    outputs = inner, through another dense layer
    score   = dot(the query, relu(the sum of the rows of the move's features))

The first outputs are the query, which says what kind of move the position calls for. The rest are
two forecasts for each seat, clockwise from the deciding one: its share of the win, and how much its
lead will still grow.

Few of the features hold at once, so the first layer only adds their rows, as in the NNUE networks
of chess programs. `m.weights` can hold several networks, and `m.network` is where one begins.
"""

from interpreter.ir import vectors
from interpreter.runtime.memory import m
from interpreter.runtime.network import move_features, notes

HIDDEN, INNER, QUERY = 128, 64, 32

# Each number is stored as a multiple of 2 to the minus so many bits.
WEIGHT_BITS, ACTIVATION_BITS = 10, 7
OUTPUT_BITS = WEIGHT_BITS + ACTIVATION_BITS
SCORE_BITS = WEIGHT_BITS
MOST_ACTIVE = (32 << ACTIVATION_BITS) - 1
MOST_QUERY = 32 << WEIGHT_BITS


def evaluate_position() -> None:
    """Fills `m.outputs` and `m.query`. `features.describe_position` must have been called."""
    vectors.load_row(m.hidden_sums, m.weights, m.network)
    for index in range(1, m.fact_count):
        start = m.network + m.facts[index] * HIDDEN
        vectors.add_row(m.hidden_sums, m.weights, start, m.fact_times[index])
    vectors.clamp(m.hidden_units, m.hidden_sums, WEIGHT_BITS - ACTIVATION_BITS, 0, MOST_ACTIVE)

    # A dense layer has a row for its biases, and then a row for each input.
    start = m.network + m.inner_layer
    vectors.load_row(m.inner_sums, m.weights, start)
    for unit in range(HIDDEN):
        vectors.add_row(m.inner_sums, m.weights, start + (unit + 1) * INNER, m.hidden_units[unit])
    vectors.clamp(m.inner_units, m.inner_sums, WEIGHT_BITS, 0, MOST_ACTIVE)

    start = m.network + m.output_layer
    vectors.load_row(m.outputs, m.weights, start)
    for unit in range(INNER):
        row = start + (unit + 1) * m.output_count
        vectors.add_row(m.outputs, m.weights, row, m.inner_units[unit])
    vectors.clamp(m.query, m.outputs, ACTIVATION_BITS, 0 - MOST_QUERY, MOST_QUERY)


def score_moves() -> None:
    """Fills `m.move_scores` with a logit for each legal move, after `evaluate_position`."""
    start = m.network + m.move_layer
    for move in range(m.move_count):
        move_features.describe_move(m.moves[move])
        vectors.load_row(m.move_sums, m.weights, start + m.noted[0] * QUERY)
        for index in range(1, m.noted_count):
            vectors.add_row(m.move_sums, m.weights, start + m.noted[index] * QUERY, 1)
        vectors.clamp(m.move_units, m.move_sums, WEIGHT_BITS - ACTIVATION_BITS, 0, MOST_ACTIVE)
        m.move_scores[move] = vectors.dot(m.query, m.move_units) >> ACTIVATION_BITS
        m.move_facts_seen += m.noted_count


def win_forecast(seat: int) -> int:
    return m.outputs[QUERY + notes.relative(seat)]


def lead_forecast(seat: int) -> int:
    """How much the seat's lead will still grow, in the units of `in_units`."""
    return m.outputs[QUERY + m.players + notes.relative(seat)]


def in_units(lead: int) -> int:
    """Converts a lead to the scale of the outputs. A network has a unit that suits its game."""
    return lead * m.per_point >> 8
