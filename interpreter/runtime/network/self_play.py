"""Plays games between networks, and takes the notes that training learns from.

Each decision with a choice gets a record in `m.records`, and so does the end of each game. The
features go into arrays of their own, in the order of the records. Once the records are full,
`work_out_targets` says what each forecast should have been. The game that is under way goes on in
the next call, so a run can be shorter than a game.
"""

from interpreter.ir import LARGEST, NONE
from interpreter.runtime.batch import observe, random_games
from interpreter.runtime.mcts import evaluation
from interpreter.runtime.memory import m
from interpreter.runtime.network import layers, move_features, policy
from interpreter.runtime.rules import bot_rng, play

# The columns of a record. SEAT is NONE at the end of a game. USABLE says whether it has targets.
SEAT, FACTS, MOVES, USABLE, FIXED = range(5)
# Then come these groups, each with a column for every seat. A LEAD is in the game's own points.
LEAD, WIN_FORECAST, LEAD_FORECAST, WIN_TARGET, LEAD_TARGET, GROUPS = range(6)

MOST_MOVES = 12  # that a record keeps; the first is the one that was made
WHOLE_WIN = 1 << layers.OUTPUT_BITS
TRACE_BITS = 8  # of `m.trace`, which is the λ of TD(λ)
LONGEST_REPLAY = 1 << 20
UNEVEN_EVERY, CAREFUL_MOVES = 32, 8  # see `begin_training_game`
RANDOM = -1  # in `m.networks`, stands for a player who moves at random


def begin_game() -> None:
    random_games.begin_game()
    m.made_count = 0
    play.advance(0)
    m.spent += play.work_done() + (m.state_size >> 3)


def begin_training_game() -> None:
    """Begins a game, and decides which of its moves are to be random.

    Without random moves, the bot would know only the positions that its own style leads to. So
    every second game opens at random, for up to half the length of the last game. A game with
    secrets does not, because that would teach the bot to misread its rivals' moves. And in a few
    games one rival goes on at random after the first moves, so that the bot learns to use a lead.
    """
    longest = m.decisions // 2 if m.game & 1 and not m.has_secrets else 0
    begin_game()
    m.opening = (bot_rng.output(m.bot_seed, 0) >> 32 & 0xFFFFFFFF) % (longest + 1)
    is_uneven = m.has_rivals and m.game % UNEVEN_EVERY == 0
    m.careless = m.game // UNEVEN_EVERY % m.players if is_uneven else NONE


def make_move(index: int) -> None:
    """Makes a move, and keeps its index so that a game that faults can be replayed."""
    if m.made_count < LONGEST_REPLAY:
        m.made[m.made_count] = index
        m.made_count += 1
    play.apply(m.moves[index])
    m.spent += play.work_done()


def share_of_win(seat: int) -> int:
    winners = observe.seats_in(m.winners)
    won = WHOLE_WIN * (m.winners >> seat & 1)
    return won // winners if m.rank_keys and winners else won


def measure_merits() -> None:
    m.steps = m.step_limit
    for seat in range(m.players):
        m.merits[seat] = m.merit(seat)


def play_match(games: int, steps: int) -> int:
    """Plays the first of `m.networks` against the second, which takes all the other seats.

    It stops after `games` games, or after the game in which it passes `steps`, and returns how many
    it played. `m.match_totals` gets the sums of the first one's win, its merit, and their squares.
    """
    played = 0
    m.spent = 0
    while played < games and m.spent < steps:
        own = m.game % m.players
        begin_game()
        while m.player != NONE:
            m.network = m.networks[m.player != own]
            if m.network == RANDOM:
                bot_rng.begin_decision()
                make_move(bot_rng.below(m.move_count))
            else:
                make_move(policy.think() if m.move_count > 1 else 0)
                m.spent += m.thought_steps
        measure_merits()
        won = share_of_win(own)
        merit = m.merits[own]
        m.match_totals[0] += won
        m.match_totals[1] += merit
        m.match_totals[2] += won * won
        m.match_totals[3] += within_32_bits(merit * merit)
        m.game += 1
        played += 1
    return played


def play_and_record(records: int) -> int:
    """Plays until it has that many records, or has no room for more. Returns how many it has."""
    m.network = 0
    m.noise = policy.FULL_NOISE
    m.cutoff = 1 << 60
    m.record_count = 0
    m.kept_fact_count = 0
    m.kept_move_count = 0
    m.kept_move_fact_count = 0
    m.move_facts_seen = 0
    m.spent = 0
    while m.record_count < records and m.kept_fact_count + m.most_facts <= m.fact_room:
        if m.kept_move_fact_count + MOST_MOVES * m.most_move_facts > m.fact_room:
            break
        if not m.under_way:
            begin_training_game()
        elif m.player == NONE:
            record_end()
            m.game += 1
            m.under_way = 0
        elif m.move_count == 1:
            make_move(0)
        elif m.decisions < m.opening or m.player == m.careless and m.decisions >= CAREFUL_MOVES:
            bot_rng.begin_decision()
            make_move(bot_rng.below(m.move_count))
        else:
            choice = policy.think()
            record_decision(choice)
            make_move(choice)
    work_out_targets()
    return m.record_count


def column(record: int, group: int, seat: int) -> int:
    return record * (FIXED + GROUPS * m.players) + FIXED + group * m.players + seat


def begin_record(seat: int, facts: int, moves: int) -> int:
    record = m.record_count
    m.record_count += 1
    start = column(record, 0, 0) - FIXED
    m.records[start + SEAT] = seat
    m.records[start + FACTS] = facts
    m.records[start + MOVES] = moves
    measure_merits()
    for other in range(m.players):
        m.records[column(record, LEAD, other)] = within_32_bits(evaluation.lead_of(other))
    return record


def within_32_bits(value: int) -> int:
    return LARGEST if value > LARGEST else 0 - LARGEST if value < 0 - LARGEST else value


def record_end() -> None:
    record = begin_record(NONE, 0, 0)
    for seat in range(m.players):
        m.records[column(record, WIN_FORECAST, seat)] = share_of_win(seat)
        m.records[column(record, LEAD_FORECAST, seat)] = 0


def record_decision(choice: int) -> None:
    """Keeps the position, and the moves with the highest noisy scores.

    Those moves are a sample from the policy, without replacement. Training on the sample alone
    costs the same in a game that has thousands of moves.
    """
    moves = m.move_count if m.move_count < MOST_MOVES else MOST_MOVES
    record = begin_record(m.player, m.fact_count, moves)
    for seat in range(m.players):
        m.records[column(record, WIN_FORECAST, seat)] = layers.win_forecast(seat)
        m.records[column(record, LEAD_FORECAST, seat)] = layers.lead_forecast(seat)
    for index in range(m.fact_count):
        m.kept_facts[m.kept_fact_count + index] = m.facts[index]
        m.kept_times[m.kept_fact_count + index] = m.fact_times[index]
    m.kept_fact_count += m.fact_count
    for kept in range(moves):
        best = choice
        for move in range(m.move_count if kept else 0):
            best = move if m.noisy_scores[move] > m.noisy_scores[best] else best
        m.noisy_scores[best] = 0 - (1 << 62)
        move_features.describe_move(m.moves[best])
        for index in range(m.noted_count):
            m.kept_move_facts[m.kept_move_fact_count + index] = m.noted[index]
        m.kept_move_fact_count += m.noted_count
        m.kept_move_sizes[m.kept_move_count] = m.noted_count
        m.kept_scores[m.kept_move_count] = m.move_scores[best]
        m.kept_move_count += 1


def work_out_targets() -> None:
    """Gives each record its λ-returns, working back from the last.

    A target leans on the forecast of a later record. In a game with secrets that must be a record
    of the same seat, because a rival's forecast knows nothing of this seat's hand.
    """
    for seat in range(m.players):
        m.later[seat] = NONE
    for back in range(m.record_count):
        record = m.record_count - 1 - back
        start = column(record, 0, 0) - FIXED
        seat = m.records[start + SEAT]
        chain = seat if m.has_secrets and seat != NONE else 0
        later = NONE if seat == NONE else m.later[chain]
        m.records[start + USABLE] = later != NONE
        for other in range(m.players):
            win = m.records[column(record, WIN_FORECAST, other)]
            growth = m.records[column(record, LEAD_FORECAST, other)]
            if later != NONE:
                win = blend(later, WIN_FORECAST, WIN_TARGET, other)
                gain = (
                    m.records[column(later, LEAD, other)] - m.records[column(record, LEAD, other)]
                )
                growth = layers.in_units(gain) + blend(later, LEAD_FORECAST, LEAD_TARGET, other)
            m.records[column(record, WIN_TARGET, other)] = win
            m.records[column(record, LEAD_TARGET, other)] = within_32_bits(growth)
            if seat == NONE:
                m.later[other] = record
        m.later[chain] = record


def blend(record: int, forecasts: int, targets: int, seat: int) -> int:
    forecast = m.records[column(record, forecasts, seat)]
    return forecast + (
        (m.records[column(record, targets, seat)] - forecast) * m.trace >> TRACE_BITS
    )
