"""Serves games to browsers. docs/playing.md describes it, and docs/architecture.md its requests.

One process serves a `Room`, which has a `GameTable` for each match in play. Each seat has a secret
token in its link, and that is all the login there is. The page, in `static/`, knows no rules. It
shows the view that it is sent, and posts the choices that a player clicks.

A move goes through these modules:

1. `guard` turns the request away if another site could have sent it.
2. `routes` finds the seat by its token, and checks the body.
3. `table` makes the move and saves the match, and only then wakes the waiting requests.
4. `scene` builds each seat's new view. Every browser keeps one request open for its next view (long
   polling), so all of them get it at once.

`start` opens the port, `opening` sets up the room, and `server` runs it and watches the spec for
edits. `links` keeps the tokens on disk, and `layout` describes what changes only with the spec,
with `boards` for the geometry. Bots think outside the event loop, in `table_bots` and
`bot_process`, so that no request waits for one.
"""
