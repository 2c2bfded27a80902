"""What the runtime expects of a program. The compiler binds each name in `Program.memory`."""

from collections.abc import Callable, MutableSequence
from enum import IntEnum

Ints = MutableSequence[int]


class Signal(IntEnum):
    """The first word of each event, and the words that follow it."""

    PHASE = 0  # phase
    PHASE_END = 1  # size, then that many words of the state
    TURN = 2  # player
    CHOSE = 3  # action, player, then (audience, value) for each digit of its picks
    SAID = 4  # sentence, audience, then for each blank any (audience, value) pairs and -1
    CAPTION = 5  # as SAID, but it tells of the move just chosen
    MOVED = 6  # item, audience, source, target
    SHUFFLED = 7  # zone
    REVEALED = 8  # item, audience
    ELIMINATED = 9  # player
    SEALED = 10  # as CHOSE, for a move that waits until everyone has chosen
    CONCEALED = 11  # the seats that are not told how hidden items move, until the next of these


class Work:
    """Work space, which no position keeps."""

    steps: int  # what is left of the budget
    refunded: int
    idle: int  # turns since the last decision
    quiet: int  # above 0 while a move is only being tried
    concealed_from: int  # the seats that cannot follow the statement that is running
    watching: int  # whether to emit the state as each phase ends
    pause: int  # a node to stop at, or 0, to which no edge leads
    chosen: int
    move_count: int
    moves: Ints
    tried: Ints  # a copy of `moves`
    tried_count: int
    backup: Ints  # a copy of the state
    stamp: int  # a hash table of moves, which a new stamp empties
    bucket_stamps: Ints
    bucket_keys: Ints
    bot_seed: int
    luck: int  # the bots' generator
    script: Ints  # the draws that the caller has given
    script_length: int
    drawn: int  # how many of them have been used
    wanted: Ints  # the next draw's bound, and how many draws in a row have one less each
    digest: int  # of the position, while it is worked out
    pile: Ints  # by item, for any one routine
    pool: Ints
    target: Ints
    becomes: Ints
    was_known: Ints
    queue: Ints  # by zone, for any one routine
    room: Ints
    via: Ints

    # For a batch.
    batch_seed: int
    game: int
    last_game: int
    under_way: int  # whether a game, real or imagined, has begun and is not yet counted
    totals: Ints  # games, those with a shared win, and decisions
    wins: Ints  # by seat, in parts of `batch.WHOLE_WIN`
    wins_by_order: Ints  # by place in the order of turns
    scores: Ints

    # For notes on a game.
    first_game: int  # the one that has the first row
    look_mask: int
    row: int  # where this game's begins
    dealt: int  # whether the hands have been seen
    front: int  # who last led alone
    mark_count: int
    snapshot_count: int
    thinned: int  # how often the snapshots have been halved

    # For a search.
    seat: int
    choices: int  # how many moves it has
    began: int  # at which decision
    began_blind: int  # whether that one is `blind`
    greedy: int
    search_seed: int
    simulations: int
    simulated: int
    effort: int
    budget: int  # steps, for this decision
    spent: int
    horizon: int  # moves
    lengths: int  # of the imagined games, from the start of the real one
    listing: int  # whether the game is still in the tree, where it needs every legal move
    judging: int  # whether the spec's `heuristic` is running
    place: int  # the branch whose children the next move is among
    path: Ints  # the branches that the game has taken
    depth: int
    merits: Ints  # by seat
    worth: Ints
    worst: Ints  # the least and the most that any game has been worth
    best: Ints
    branch_count: int
    branch_index: Ints  # a hash table
    index_mask: int
    origin: Ints  # by branch: its parent and its player
    branch_move: Ints
    offered: Ints  # how often it could have been taken
    proof: Ints
    visits: Ints
    earned: Ints
    mean: Ints
    doubt: Ints  # 1 / √visits


class Notebook:
    """What `interpreter.execute.observer` binds, for `observe` alone."""

    rows: Ints
    row_size: int
    metric_column: int  # where each part of a row begins
    used_column: int  # by action
    offered_column: int  # by action, at the decisions that are looked at
    taken_column: int
    asked_column: int  # by question, likewise
    choices_column: int
    hands_column: int
    kept_hands: int
    whole_win: int
    tiers: int
    marks: Ints
    marked: Ints  # those that are not 0
    mark_sums: Ints
    card_marks: int
    start_mark: Ints  # by item
    snapshots: Ints
    stage_sums: Ints
    question: Ints  # by node
    action_starts: Ints  # the first code of each, and then one that is past them all
    first_digit: Ints  # by action, into `radix` and `digit_marks`
    radix: Ints
    digit_marks: Ints  # add the digit's value to index `mark_of`
    mark_of: Ints
    metric_count: int  # a metric of each player counts for each
    metric_of: Ints
    metric_seat: Ints
    cell_count: int
    cells: Ints
    own_zone_count: int
    own_zones: Ints
    own_seats: Ints


class Memory(Work, Notebook):
    """Sets of seats are bit masks. Absent players, items and zones are NONE."""

    # Constants.
    tracking: int  # see `link.Flags`
    scripted: int
    observing: int
    has_secrets: int
    has_heuristic: int
    needs_repair: int  # whether some `holds` can be tested only on a whole guess
    eliminates: int  # whether any rule can put a player out
    duel: int  # whether two play to beat each other, with no chance and no secrets
    for_score: int  # whether the game is played for the score, not only to win
    remembered: int  # turns, for `repetitions`
    players: int
    everyone: int
    items: int
    kinds: int
    rank_keys: int
    step_limit: int
    move_limit: int
    bucket_mask: int
    state_size: int
    item_slot_count: int
    top_zone_count: int

    # Tables.
    face: Ints  # by item; copies share one
    kind: Ints
    first_item: Ints  # by kind, with one more entry at the end
    viewers: Ints  # by zone: the seats that see all of it
    zone_kind: Ints
    shows_top: Ints
    top_zones: Ints
    hidden: Ints  # the zones that some seat cannot see, grouped by kind
    first_hidden: Ints  # by kind, into `hidden`
    maybe_row: Ints  # by hidden zone: add an item to index `maybe`
    holds_site: Ints  # by kind: what to blame when hidden items fit nowhere
    item_slots: Ints  # the vars and saved locals that refer to items
    stops: Ints  # by node: whether play waits there
    private: Ints  # by node: whether the other players may not be told the move
    blind: Ints  # by node: whether they are told none of its moves
    urges: Ints  # see `tree`
    doubts: Ints

    # The state.
    state: Ints  # all of it
    node: int
    player: int  # who decides
    current: int  # whose turn it is
    next_player: int
    leader: int  # who took the phase's first turn
    starter: int  # who took the game's first turn
    had_turn: int
    had_round: int  # who has had a turn in this round; only a game that eliminates keeps it
    redirected: int  # whether this turn has assigned `next_player`; likewise
    ever_concealed_from: int  # only a game with concealed statements keeps it
    phase: int
    turn: int
    round: int
    decisions: int
    ending: int
    winners: int
    generator: Ints
    score: Ints
    active: Ints
    ranks: Ints  # by seat and key, once the game is over
    top: Ints  # a zone is a linked list
    bottom: Ints
    count: Ints
    zone: Ints
    above: Ints
    below: Ints
    owner: Ints
    known: Ints  # by item: the seats that know where it is
    shown: Ints  # by item: the seats it was revealed to during this move
    maybe: Ints  # the seats that have lost track of an item and think that it could be in a zone
    digests: Ints  # two words for each remembered position, as a ring

    # Functions that the compiler writes.
    run_node: Callable[[int], int]
    list_moves: Callable[[], int]
    draw_move: Callable[[], int]  # leaves one legal move in `moves`
    note_top: Callable[[int], int]  # of a zone, which has changed or has a new owner
    merit: Callable[[int], int]  # a seat's score, or what the game ranks by in its place
    tier: Callable[[int], int]  # see `Program.tiers`; higher is better
    heuristic: Callable[[int], int]
    metric: Callable[[int, int], int]  # by number and seat
    holds: Callable[[int, int], int]  # by zone and item
    admits: Callable[[int, int], int]  # the part of `holds` that reads nothing else that is hidden
    redraw_secrets: Callable[[int], int]
    redraw_sealed: Callable[[int], int]

    # IR statements.
    emit: Callable[..., None]
    copy: Callable[[Ints, Ints], None]
    trap: Callable[[int], None]


m = Memory()
