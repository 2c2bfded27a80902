"""Plays batches of games, in this process or on workers.

A batch is a number of games from one seed. A side is one compiled game with its bots: a batch has
one side, or two that are compared on the same seeds. A run is a range of a batch's games, and is
the unit of work that a worker gets.

- `sides` plays a run for one side, and `plan` describes a whole batch in a form that can be sent to
  a worker.
- `tracking` is another kind of plan, which notes the use of cards and can bar them. `uses` works
  out which moves those are.
- `batch` has the `Lab`, which cuts a batch into runs and adds up their results.
- `workers` shares the runs among local processes, and `cluster` among Dask's workers.

Each game's seed comes from the batch's seed and the game's number, so any worker can play any run.
Results are added in the order of the runs, so a batch that is stopped by Ctrl-C gives the same
report as a shorter batch.
"""
