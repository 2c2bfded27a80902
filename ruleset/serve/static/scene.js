// Lays out a view: the result, the boards, what is shared, the players and the log.

import { drawBoard, gatherBoards } from "./boards.js";
import { describe } from "./enlarge.js";
import { $, digits, el, put, say, verbatim } from "./page.js";
import { drawDice, drawPile, drawStat, fade, image, part, picture, seatBadge } from "./pieces.js";

export function drawScene(layout, view, shelf) {
  const page = document.documentElement.style;
  page.setProperty("--table", fade(view.table.colour) || null);
  page.setProperty("--ink", view.table.ink ?? null);
  page.setProperty("--tint", view.table.tint ?? null);
  page.setProperty("--rim", view.table.frame ?? null);
  // The other players' own boards are drawn small, in their panels.
  const all = gatherBoards(layout, view);
  const main = [view.seat, null].flatMap((seat) => all.filter(({ owner }) => owner === seat));
  const small = (seat) => all.filter(({ owner }) => owner === seat && seat !== view.seat).map((board) => drawBoard(layout, { ...board, legend: [] }, shelf));
  const seats = seatsAround(view);
  const spots = layout.arrangement.flat();
  const isPlaced = (pile, owner) => spots.some((spot) => spot.zone === pile.term && (owner === null || seats[spot.seats]?.includes(owner)));
  const unplaced = (holdings, owner) => ({ ...holdings, piles: holdings.piles.filter((pile) => !isPlaced(pile, owner)) });
  const panels = view.players.map((player, seat) => drawPlayer(layout, view, unplaced(player, seat), seat, shelf, small(seat)));
  const rows = layout.arrangement.map((row) => row.flatMap((spot) => drawSpot(layout, view, spot, seats, panels, shelf))).filter((row) => row.length);
  const arranged = rows.map((row) => el("div.row", {}, row));
  const [mine, others] = [seats.me, seats.others].map((own) => own.map((seat) => panels[seat]).filter((panel) => !panel.parentNode));
  const holdings = drawHoldings(layout, unplaced(view.shared, null), null, shelf);
  const shared = holdings && el("section.panel.shared", { "aria-label": say("On the table") }, holdings);
  const height = main.reduce((sum, board) => sum + board.height, 0);
  const boards = main.map((board) => drawBoard(layout, board, shelf, board.height / height));
  const [result, banner] = [drawResult(layout, view), drawBanner(layout, view.table)];
  let columns = [[result, banner, shared, mine], [others]];
  if (boards.length) columns = [[banner, boards], [result, arranged, mine, shared, others]];
  else if (rows.length) columns = [[result, banner, others, shared, arranged, mine]];
  const scrolled = [...document.querySelectorAll(".scroller")].map((node) => [node.scrollLeft, node.scrollTop]);
  $("main").className = arrangement(main, view, rows);
  put($("main"), columns.map((column) => el("div.column", {}, column)));
  document.querySelectorAll(".scroller").forEach((node, n) => {
    node.scrollTo(...(scrolled[n] ?? [0, 0]));
    if (node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight) node.tabIndex = 0;
  });
  drawLog(layout, view);
}

// Play passes to the left. With two players, the other one sits across the table.
function seatsAround({ seat, players }) {
  const others = players.slice(1).map((_, n) => (seat + 1 + n) % players.length);
  const [left, right] = others.length > 1 ? [others.slice(0, 1), others.slice(-1)] : [[], []];
  return { me: [seat], others, left, right, across: others.length > 1 ? others.slice(1, -1) : others };
}

function drawSpot(layout, view, spot, seats, panels, shelf) {
  if (!spot.zone) return seats[spot.seats].map((seat) => panels[seat]);
  return (spot.seats ? seats[spot.seats] : [null]).flatMap((owner) => {
    const piles = (view.players[owner] ?? view.shared).piles.filter(({ term }) => term === spot.zone);
    const named = (pile) => (owner === null ? pile : { ...pile, name: say("{who}'s {zone}", { who: layout.seats[owner].name, zone: pile.name }) });
    const drawn = piles.map((pile) => drawPile(layout, named(pile), owner, shelf));
    return piles.length ? [el(`div.panel.placed${owner === null ? "" : ".owned"}`, { "--seat": layout.seats[owner]?.colour }, el("div.piles", {}, drawn))] : [];
  });
}

function arrangement(boards, view, rows) {
  const isWide = (board) => !board.grows && board.width > 1.5 * board.height;
  if (boards.length) return boards.every(isWide) ? "with-boards wide" : "with-boards";
  if (rows.length) return "arranged";
  return view.shared.piles.length + view.players[0].piles.length ? "without-boards" : "bare";
}

function drawBanner(layout, face) {
  const art = image(face, layout.bannerImages) ?? picture(face, layout.banner, 400, "xMidYMax slice");
  const parts = [art, part("symbol", face.symbol), part("label", face.label), part("note", face.note)];
  return parts.some(Boolean) && el(`div.banner${art ? "" : ".plain"}`, { dir: "ltr", role: "img", "aria-label": face.title ?? layout.name }, parts);
}

function drawResult(layout, { result, standings, players, isDraw }) {
  if (!result.length) return null;
  const head = el("tr", {}, [say("Player"), ...standings.map(([heading]) => heading)].map((heading) => el("th", { scope: "col" }, heading)));
  const rows = players.map(({ winner }) => winner && !isDraw).map((winner, seat) =>
    el(`tr${winner ? ".winner" : ""}`, {}, el("th", { scope: "row" }, layout.seats[seat].name, winner && " ★"), standings.map(([, values]) => el("td", {}, el("bdi", {}, values[seat])))),
  );
  return el("section.panel", { id: "result" }, el("h2", {}, result.at(-1)), el("p", {}, result.slice(0, -1).join(" ")), standings.length && el("table", {}, head, rows));
}

function drawHoldings(layout, { piles, facts, stats, dice, terms }, owner, shelf) {
  const chip = ([name, value]) => {
    const node = el("li", { title: layout.terms[terms[name]]?.[1] }, el("bdi", {}, name), value && el("b", { dir: "auto" }, value));
    return describe(node, () => ({ title: name, lines: [value], terms: [terms[name]] }));
  };
  const chips = [...facts.map(chip), ...stats.map((stat) => drawStat("li", stat))];
  const parts = [...dice.map(drawDice), ...piles.map((pile) => drawPile(layout, pile, owner, shelf)), chips.length && el("ul.facts", {}, chips)];
  return parts.some(Boolean) && el("div.piles", {}, parts);
}

function drawPlayer(layout, view, player, seat, shelf, boards) {
  const own = seat === view.seat;
  const tags = [
    own && view.seated && el("span.tag", {}, say("you")),
    player.bot && el("span.tag", { title: player.bot }, say("bot")),
    !player.active && el("span.tag", {}, say("out")),
    player.badges.map((badge) => el("span.tag.marked", {}, badge)),
    seat === view.player && el("span.tag.strong", {}, say("to move")),
    player.winner && !view.isDraw && el("span.tag.strong", {}, `★ ${say("winner")}`),
  ];
  const name = layout.seats[seat].name;
  const score = layout.hasScores && el("span.score", {}, say("score"), el("b", { dir: "ltr" }, digits(player.score)));
  return el(
    `section.panel.player${own ? ".own" : ""}${seat === view.player ? ".moving" : ""}`,
    { "aria-label": name, "--seat": layout.seats[seat].colour },
    el("div.who", { "data-key": `p:${seat}` }, seatBadge(layout, seat), el("h2", {}, name), tags, score),
    drawHoldings(layout, player, seat, shelf),
    boards,
  );
}

function drawLog(layout, view) {
  const words = (kind, text, seat) => (kind === "note" ? [`✎ ${layout.seats[seat].name}: `, el("bdi", {}, verbatim(text))] : text);
  const lines = view.log.map(([kind, text, seat]) => el(`li.${kind}`, { "--seat": layout.seats[seat]?.colour }, words(kind, text, seat)));
  const log = $("#log");
  if (log.dataset.stamp === view.stamp) return; // A person who is reading it keeps their place.
  log.dataset.stamp = view.stamp;
  for (const node of [log, $("#side")]) node.setAttribute("aria-label", say("Log"));
  put($("#side h2"), say("Log"));
  put(log, lines).scrollTop = log.scrollHeight;
}
