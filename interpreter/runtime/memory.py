"""Declares `m`: everything that the runtime expects a compiled program to provide.

The classes here hold no data. When the translator meets `m.top`, it looks up the string "top" in
`Program.memory`, which gives an array or a constant. The compiler binds those strings, mostly in
`ruleset/compiler/core/layout.py`, so search for the quoted name before you rename an attribute.

In the comments, "by item" means that an array is indexed by the item's number.
"""

from collections.abc import Callable, MutableSequence
from enum import IntEnum, unique

Ints = MutableSequence[int]


@unique
class Signal(IntEnum):
    """The kinds of event. An event is its kind, followed by the numbers that are listed here.

    An audience is the set of seats that may be told a value.
    """

    PHASE = 0  # phase
    PHASE_END = 1  # size, then that many words of the state
    TURN = 2  # player
    CHOSE = 3  # action, player, then (audience, value) for each digit of its picks
    SAID = 4  # sentence, audience, then for each blank any (audience, value) pairs and -1
    CAPTION = 5  # as SAID, but the sentence describes the move just chosen
    MOVED = 6  # item, audience, source, target
    SHUFFLED = 7  # zone
    REVEALED = 8  # item, audience
    ELIMINATED = 9  # player
    SEALED = 10  # as CHOSE, for a move that waits until everyone has chosen
    CONCEALED = 11  # the seats that are not told how hidden items move, until the next CONCEALED
    CLUE = 12  # attr, audience, zone, depth, then for each value whether the item could have it
    TOOK_EFFECT = 13  # an ability begins: audience, then its holder as for `Program.ability_names`


class Work:
    """Work space, which is not part of the state. Each `int` here is bound automatically."""

    steps: int  # what is left of the step budget
    refunded: int  # steps that `play.refund` has put back
    idle: int  # turns since the last decision
    loop_site: int  # the site of the running `while`, for the functions that it calls; 0 if none
    unwinding: int  # whether functions are returning because one of them has run `end_turn`
    return_node: int  # where a routine will resume its caller, as the routine begins and ends
    quiet: int  # above 0 while a move is only being tried, so that no seat learns anything
    concealed_from: int  # the seats from which the running statement is concealed
    watching: int  # whether to emit the state as each phase ends
    pause: int  # an extra node to stop at; 0 means none, since no edge leads to node 0
    laying: int  # the item whose placements were last listed, which a trained bot is told of
    chosen: int  # the code of the move that is being made
    move_count: int
    moves: Ints  # the codes of the legal moves
    tried: Ints  # a copy of `moves`
    tried_count: int
    allowed: Ints  # the indices in `moves` that a bot may choose from, in rising order
    allowed_count: int  # 0 if it may choose any move
    backup: Ints  # a copy of the state
    stamp: int  # changing this empties the hash table of `move_list.offer_once`
    bucket_stamps: Ints
    bucket_keys: Ints
    bot_seed: int
    bot_generator: int  # the state of the bots' SplitMix64
    script: Ints  # the draws that the caller has given, when `scripted` is set
    script_length: int
    drawn: int  # how many of them have been used
    wanted: Ints  # the next draw's bound, and the number of draws, each with a bound one lower
    digest: int  # the hash of the position, while it is being computed
    chain: int  # how many abilities have run since the game began to settle, or since a decision
    arranging: int  # whether a position is being arranged, so that moving an item is no event
    moved_count: int  # how many items the running statement has moved, if moves are watched
    moved_items: Ints
    moved_from: Ints
    recent: Ints  # a ring buffer of the holders of the latest abilities
    pile: Ints  # one entry for each item; any routine may overwrite it
    pool: Ints  # in resampling: the unseen items
    target: Ints  # in resampling, by item: the zone that it is dealt to
    becomes: Ints  # in resampling, by item: the item that takes its place
    places: Ints  # in resampling by place: the items that really lie in the unseen places
    was_known: Ints  # in resampling: `known` as it was before
    queue: Ints  # this and the next two have one entry for each zone, for any routine to use
    room: Ints
    via: Ints

    # For `batch/random_games.py`.
    batch_seed: int
    game: int  # the number of the game that is being played
    last_game: int
    under_way: int  # whether a game, real or simulated, has begun and is not yet counted
    totals: Ints  # games, games with a shared win, and decisions
    wins: Ints  # by seat, where one whole win is `random_games.WHOLE_WIN`
    wins_by_order: Ints  # by place in the order of turns
    scores: Ints

    # For `batch/observe.py`.
    first_game: int  # the game that has the first row
    look_mask: int  # the moves are listed at one decision in `look_mask + 1`
    row: int  # where this game's row begins in `rows`
    dealt: int  # whether the starting hands have been noted
    front: int  # the last seat that had the lead alone
    mark_count: int
    snapshot_count: int
    thinned: int  # how many times the snapshots have been halved

    # For `mcts/`.
    seat: int  # the seat that is searching
    choices: int  # how many legal moves it has
    began: int  # the value of `decisions` at the root
    began_blind: int  # whether the root's node is `blind`
    greedy: int
    search_seed: int
    simulations: int  # how many simulations to run
    simulated: int  # how many have been run
    effort: int  # the steps to spend on a whole game, or 0 for no limit
    budget: int  # this decision's share of `effort`
    spent: int  # the steps spent on this decision so far
    horizon: int  # the number of moves after which a simulation is cut off
    lengths: int  # the total length of the simulations, each from the start of the real game
    listing: int  # whether the simulation is still in the tree, where it needs every legal move
    judging: int  # whether the spec's `heuristic` is running
    place: int  # the branch whose children the next move is among
    path: Ints  # the branches that the simulation has taken
    depth: int  # how many branches are in `path`
    merits: Ints  # by seat: its `merit` or `heuristic` as the simulation ends
    rewards: Ints  # by seat: the result of the simulation
    worst: Ints  # by seat: the lowest reward so far
    best: Ints  # by seat: the highest reward so far
    branch_count: int
    branch_index: Ints  # a hash table of the branches
    index_mask: int
    origin: Ints  # by branch, as are the rest: parent * players + player
    branch_move: Ints
    offered: Ints  # the availability count: how often the branch's move was legal
    proof: Ints  # LOST, OPEN or WON
    visits: Ints
    earned: Ints  # the sum of its rewards
    mean: Ints  # its mean reward
    inv_sqrt: Ints  # 1 / √visits, in fixed point


class Notebook:
    """The memory of `batch/observe.py`, which `interpreter.execute.observer` binds."""

    rows: Ints
    row_size: int
    metric_column: int  # where each part of a row begins
    used_column: int  # by action
    offered_column: int  # by action, counting only the decisions whose moves were listed
    taken_column: int  # by action, likewise
    asked_column: int  # by question, likewise
    choices_column: int  # by question, likewise
    hands_column: int
    kept_hands: int  # how many cards have a column for the seats that start with them
    whole_win: int
    tiers: int
    marks: Ints  # this game's marks
    marked: Ints  # the indices of the marks that are not 0
    mark_sums: Ints
    card_marks: int  # how many marks are for cards; those for cells come after them
    start_mark: Ints  # by item: the mark for starting with it
    snapshots: Ints
    stage_sums: Ints
    question: Ints  # by phase, with the setup first, and then by node
    node_count: int
    action_starts: Ints  # each action's first move code, and then a number above every code
    first_digit: Ints  # by action, into `radix` and `digit_marks`
    radix: Ints
    digit_marks: Ints  # by digit: add the digit's value to this to index `mark_of`
    mark_of: Ints
    metric_count: int  # a metric of each player counts once for each seat
    metric_of: Ints
    metric_seat: Ints
    cell_count: int
    filled_slot: Ints  # by cell
    own_zone_count: int
    own_zones: Ints
    own_seats: Ints


class FeatureTables:
    """The constants of `network/features.py`, which `ruleset.learning.features` works out.

    A block is given as its first row, and an offset is counted from there.
    """

    zone_count: int
    most_facts: int  # that one position can note
    most_move_facts: int
    codec_form: Ints  # by codec, as are the next two
    codec_low: Ints  # the value that has the offset 0
    codec_size: Ints
    first_reading: Ints  # by seat; a reading is a slot of the state that the seat can see
    reading_slot: Ints
    reading_codec: Ints
    reading_block: Ints
    seat_block: int
    several: Ints  # by row: the row for two copies of it, which those for more follow, or NONE
    zone_as_seen: Ints  # by seat and zone: the same number for each seat's own hand, and so on
    zone_block: Ints  # by seat and zone; NONE for spare and leftover items
    zone_owner: Ints
    ends_from: Ints  # by zone: the size from which its top and bottom items are features
    look_count: Ints  # by zone: the size of the blocks for those two
    vague_block: (
        Ints  # by kind, and then for nobody and for each seat counted from the deciding one
    )
    item_look: Ints  # by item: the offset for its face, with no owner
    look_in_kind: Ints  # by item: the same, counted from its kind's first face
    back_offset: Ints  # by item
    clue_offset: Ints  # by kind
    first_item_var: Ints  # by kind, with one more entry at the end, into the tables of vars
    first_cell_var: Ints  # by zone, as is the next
    last_cell_var: Ints
    var_slot: Ints  # add the holder's number times `var_stride`
    var_stride: Ints
    var_offset: Ints
    var_codec: Ints
    rayed_count: int
    rayed: Ints  # the cells of the boards that have directions
    window_count: int
    window_cells: Ints  # four for each window
    window_block: Ints  # by window and seat
    directions: Ints  # by zone: how many it has
    next_cell: Ints  # by zone and direction
    first_pick: Ints  # by action, into the next five, which list a code's digits from the lowest
    pick_radix: Ints
    pick_blank: Ints  # 1 if the digit 0 stands for no member of a subset
    pick_low: Ints
    pick_codec: Ints
    pick_block: Ints
    place_offset: int  # this and the next three are within the block for a pick
    ray_offset: int
    depth_offset: int
    count_offset: int
    count_codec: int
    around_offset: int  # this and the next five are also within the block for a pick
    regions_offset: int
    spot_offset: int
    route_offset: int
    link_offset: int
    blocked_offset: int
    has_surroundings: int  # whether any site has a layer, a corner, an edge or a link around it
    first_around: Ints  # by zone, with one more entry at the end, into the next
    around: Ints
    around_block: Ints  # by zone: the first of a block for each owner, or NONE
    around_size: int
    ground: Ints  # by zone: the cell that it is a layer of, or NONE
    has_spots: int  # whether any move picks a placement or a feature
    zone_kind: Ints
    pose_slot: Ints  # by item, or NONE; so are the next two
    first_terrain: Ints
    first_footprint: Ints
    has_tiles: int
    regions_block: int
    terrains: Ints  # by tile, pose and port, as is the next
    parts: Ints
    is_area: Ints  # by terrain: whether it is neither a path nor the ground
    side_count: Ints  # by zone, as is the next; 0 unless it is a cell for tiles
    first_side: Ints
    beyond_side: Ints  # the cell past each side of those cells
    first_step: Ints  # by shape and pose, into the next
    steps_from: (
        Ints  # which cell of a shape each further one is reached from, and in what direction
    )
    has_routes: int
    route_block: int
    route_row: Ints  # by item, or NONE unless it names two places
    route_ends: Ints  # two for each item
    first_link: Ints  # by item, as is the next
    last_link: Ints
    link_ends: Ints  # two for each zone
    wanted_block: int
    wanted_row: Ints  # by zone
    coverable_count: int
    coverable: Ints  # the cells of the boards that hold shapes
    cover_slot: Ints


class Thinking:
    """The memory of `network/`, which `interpreter.execute.network` binds."""

    has_network: int  # a constant, as are the next seven
    inner_layer: int  # where each layer begins in a network's weights
    output_layer: int
    move_layer: int
    output_count: int
    fact_room: int  # the size of `kept_facts` and `kept_move_facts`
    thought_steps: int  # about what one use of the network costs
    gumbel_table: Ints
    exp_table: Ints

    weights: Ints
    network: int  # where the network that is in use begins in `weights`
    networks: Ints  # the two of a match
    per_point: int  # see `layers.in_units`
    shaping: int  # what a unit of lead is worth beside a win
    noise: int  # see `policy.FULL_NOISE`
    cutoff: int  # see `policy.draw`
    move_starts: Ints  # each action's first move code, and then a number above every code
    noted: Ints
    noted_count: int
    tally: Ints  # by feature; it is all 0 between positions
    facts: Ints
    fact_times: Ints
    fact_count: int
    content: Ints  # by zone, as is the next
    blocked: Ints
    footprint: Ints
    on_routes: Ints  # by link: a bit for the cost of each route that it would shorten
    route_cost: Ints  # by end of a route, and place
    region_of: Ints  # by tile and part
    parts_found: Ints
    region_size: Ints  # by region, as are the next five
    region_ends: Ints
    region_terrain: Ints
    region_mine: Ints
    region_theirs: Ints
    region_borders: Ints
    hidden_sums: Ints
    hidden_units: Ints
    inner_sums: Ints
    inner_units: Ints
    outputs: Ints
    query: Ints
    move_sums: Ints
    move_units: Ints
    move_scores: Ints
    noisy_scores: Ints
    move_facts_seen: int  # a measure of the work done

    # For `network/self_play.py`.
    made: Ints  # the index of each move of this game among the legal ones
    made_count: int
    match_totals: Ints
    trace: int
    has_rivals: int  # whether the game can end better for one seat than for another
    careless: int  # the seat that moves at random in this game, or NONE
    opening: int  # how many of this game's first moves are made at random
    records: Ints
    record_count: int
    later: Ints  # by seat: the record that the next target leans on
    kept_facts: Ints
    kept_times: Ints
    kept_fact_count: int
    kept_move_facts: Ints
    kept_move_fact_count: int
    kept_move_sizes: Ints
    kept_scores: Ints
    kept_move_count: int

    # For `network/puct.py`. The first three are in sixteenths.
    exploration: int
    sharpness: int  # what the scores are multiplied by, to make the priors
    evenness: int  # the part of the priors that all the moves share evenly
    least_spread: int
    deviation_total: int
    change_total: int  # the sum of the sizes of the heuristic's changes, over `judged` leaves
    judged: int
    node_keys: Ints  # a hash table, with the next
    node_numbers: Ints
    node_total: int
    node_first: Ints  # by node, as are the next four: its first edge
    node_moves: Ints
    node_player: Ints
    node_visits: Ints
    node_earned: Ints
    edge_total: int
    edge_prior: Ints
    edge_visits: Ints
    edge_earned: Ints
    node_path: Ints
    edge_path: Ints


class Memory(Work, Notebook, FeatureTables, Thinking):
    """The type of `m`. A set of seats is a bit mask. An absent player, item or zone is NONE."""

    # Constants.
    tracking: int  # this and the next two are the linker's `Flags`
    scripted: int
    observing: int
    has_secrets: int
    has_clues: int  # whether any kind is `dealt_by_place`
    has_heuristic: int
    needs_repair: int  # whether some `holds` can be tested only on a complete deal
    eliminates: int  # whether any rule can put a player out
    has_fixed_setup: int  # whether there is a setup, with no decision, chance or ability
    runs_abilities: int  # whether there is any trigger, replacement or standing check
    watches_moves: int  # whether some event is an item's entering or leaving a zone
    duel: int  # whether two players compete, with no chance and no secrets
    for_score: int  # whether the game is played for the score, not only to win
    remembered: int  # how many turns `repetitions` looks back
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
    face: Ints  # by item; identical copies share a face
    kind: Ints
    first_item: Ints  # by kind, with one more entry at the end
    viewers: Ints  # by zone: the seats that see all of it
    zone_kind: Ints
    shows_top: Ints  # by zone: whether everyone sees its top item
    top_zones: Ints  # the zones that show their top item
    hidden: Ints  # the zones that some seat cannot see, grouped by kind
    first_hidden: Ints  # by kind, into `hidden`
    maybe_row: Ints  # by hidden zone: add an item to this to index `maybe`
    dealt_by_place: Ints  # by kind: whether it has an attr or var that can show without the item
    back: Ints  # by item; items whose backs look alike have the same number
    first_attr: Ints  # by kind, with one more entry at the end: its attrs that can be revealed
    value_count: Ints  # by attr: how many different values the items have
    first_column: Ints  # by attr: where its values begin in a row of `ruled_out`
    column: Ints  # by attr and item: the column of the item's own value
    clue_row: Ints  # by item, with one more entry at the end: where its row of `ruled_out` begins
    public_slots: Ints  # the slots of the items' public vars, grouped by item
    first_public: Ints  # by item, with one more entry at the end, into `public_slots`
    holds_site: Ints  # by kind: the site to blame when hidden items fit nowhere
    item_slots: Ints  # the slots of the vars and saved locals that refer to items
    stops: Ints  # by node: whether play waits there
    private: Ints  # by node: whether some move there may be kept from the other players
    blind: Ints  # by node: whether every move there is kept from them
    exploration_table: Ints  # see `mcts/ucb_tree.py` for both tables
    inv_sqrt_table: Ints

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
    redirected: int  # whether this turn has assigned `next_player`; kept as `had_round` is
    ever_concealed_from: int  # only a game with concealed statements keeps it
    phase: int
    turn: int
    round: int
    decisions: int
    nesting: int  # how many effects are running
    recursions: int  # how many recursive calls are running
    events: int  # how many declared events are happening; only a game that raises any keeps it
    settling: int  # whether the game is settling; this and the next are kept as `events` is
    waiting: int  # how many triggers are in the queue
    culprits: Ints  # a copy of `recent`, which is made only as an endless chain is stopped
    ending: int
    winners: int
    generator: Ints  # the four words of xoshiro128**
    score: Ints
    active: Ints
    ranks: Ints  # by seat and key, once the game is over
    top: Ints  # by zone, as are the next two; a zone is a doubly linked list
    bottom: Ints
    count: Ints
    zone: Ints  # by item, as are the next three
    above: Ints
    below: Ints
    owner: Ints
    known: Ints  # by item: the seats that know where it is
    shown: Ints  # by item: the seats it was revealed to during this move
    maybe: Ints  # by hidden zone and item: the seats that think that the item could be there
    ruled_out: Ints  # by item and column: the seats that know that it lacks the value
    digests: Ints  # a ring buffer of the hashes of positions, two words each
    digest_filter: Ints  # a bit is set here for every hash that has been in `digests`

    # Functions that the compiler writes.
    run_node: Callable[[int], int]
    list_moves: Callable[[], int]
    draw_move: Callable[[], int]  # leaves one legal move in `moves`
    note_top: Callable[[int], int]  # call it when a zone's items, or its top's owner, change
    merit: Callable[[int], int]  # a seat's score, or what the game ranks by in its place
    tier: Callable[[int], int]  # see `Program.tiers`; higher is better
    heuristic: Callable[[int], int]
    preference: Callable[[int], int]  # takes a move's code; see `mcts/preferences.py`
    metric: Callable[[int, int], int]  # takes the metric's number and a seat
    holds: Callable[[int, int], int]  # takes a zone and an item
    admits: Callable[[int, int], int]  # the part of `holds` that can be tested before a deal
    redraw_secrets: Callable[[int], int]  # draws again the vars that a seat cannot see
    redraw_sealed: Callable[[int], int]  # draws again the sealed moves that a seat cannot see

    # IR statements.
    emit: Callable[..., None]
    copy: Callable[[Ints, Ints], None]
    trap: Callable[[int], None]  # stops with a fault, and takes the site to blame


m = Memory()
