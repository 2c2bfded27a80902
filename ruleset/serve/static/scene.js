// Lays out a view: the boards, what is shared, the players and the log.

import { drawBoard, gatherBoards } from "./boards.js";
import { $, digits, el, put, say } from "./page.js";
import { drawPile, drawStat, fade, part, picture, seatBadge } from "./pieces.js";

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
  const players = view.players.map((player, seat) => drawPlayer(layout, view, player, seat, shelf, small(seat)));
  const mine = players[view.seat];
  const others = [...players.slice(view.seat + 1), ...players.slice(0, view.seat)];
  const holdings = drawHoldings(layout, view.shared, null, shelf);
  const shared = holdings && el("section.panel.shared", { "aria-label": say("On the table") }, holdings);
  const height = main.reduce((sum, board) => sum + board.height, 0);
  const boards = main.map((board) => drawBoard(layout, board, shelf, board.height / height));
  const [banner, log] = [drawBanner(layout, view.table), drawLog(layout, view)];
  const columns = boards.length ? [[banner, boards], [mine, shared, others], [log]] : [[banner, shared, mine], [others, log]];
  const scrolled = [...document.querySelectorAll(".scroller")].map((node) => [node.scrollLeft, node.scrollTop]);
  $("main").className = arrangement(main, view);
  put($("main"), columns.map((column) => el("div.column", {}, column)));
  document.querySelectorAll(".scroller").forEach((node, n) => node.scrollTo(...(scrolled[n] ?? [0, 0])));
  $("#log").scrollTop = $("#log").scrollHeight;
}

function arrangement(boards, view) {
  const isWide = (board) => !board.grows && board.width > 1.5 * board.height;
  if (boards.length) return boards.every(isWide) ? "with-boards wide" : "with-boards";
  return view.shared.piles.length + view.players[0].piles.length ? "without-boards" : "bare";
}

function drawBanner(layout, face) {
  const parts = [picture(face, layout.banner, 400, "xMidYMax slice"), part("symbol", face.symbol), part("label", face.label), part("note", face.note)];
  return parts.some(Boolean) && el("div.banner", { dir: "ltr", role: "img", "aria-label": face.title ?? layout.name }, parts);
}

function drawHoldings(layout, { piles, facts, stats }, owner, shelf) {
  const chips = facts.map(([name, value]) => el("li", {}, el("bdi", {}, name), value && el("b", { dir: "auto" }, value)));
  chips.push(...stats.map((stat) => drawStat("li", stat)));
  const parts = [...piles.map((pile) => drawPile(layout, pile, owner, shelf)), chips.length && el("ul.facts", {}, chips)];
  return parts.some(Boolean) && el("div.piles", {}, parts);
}

function drawPlayer(layout, view, player, seat, shelf, boards) {
  const own = seat === view.seat;
  const tags = [
    own && view.seated && el("span.tag", {}, say("you")),
    player.bot && el("span.tag", { title: player.bot }, say("bot")),
    !player.active && el("span.tag", {}, say("out")),
    seat === view.player && el("span.tag.strong", {}, say("to move")),
    player.winner && el("span.tag.strong", {}, `★ ${say("winner")}`),
  ];
  const name = layout.seats[seat].name;
  const score = el("span.score", {}, say("score"), el("b", { dir: "ltr" }, digits(player.score)));
  return el(
    `section.panel.player${own ? ".own" : ""}${seat === view.player ? ".moving" : ""}`,
    { "aria-label": name, "--seat": layout.seats[seat].colour },
    el("div.who", { "data-key": `p:${seat}`, "aria-label": name }, seatBadge(layout, seat), el("h2", {}, name), tags, score),
    drawHoldings(layout, player, seat, shelf),
    boards,
  );
}

function drawLog(layout, view) {
  const lines = view.log.map(([kind, text, seat]) => el(`li.${kind}`, { "--seat": layout.seats[seat]?.colour }, text));
  return el("section.panel.log", {}, el("h2", {}, say("Log")), el("ol", { id: "log", tabindex: "0", "aria-label": say("Log") }, lines));
}

export function drawRules(layout) {
  const entry = ({ title, prose, points, code }) => [
    title && el("h3", { dir: "auto" }, title),
    prose && el("p.prose", {}, prose),
    points.length && el("ul", {}, points.map((point) => el("li", { dir: "auto" }, point))),
    code && el("pre", { dir: "ltr" }, code),
  ];
  const close = el("button", { type: "button", onclick: () => $("#rules").close() }, say("Close"));
  const keys = say("With a keyboard, Tab and the arrows go from pick to pick, Enter takes one, and Escape goes back.");
  put(
    $("#rules"),
    el("header", {}, el("h1", {}, layout.name), close),
    el("p", {}, layout.doc),
    layout.rules.map(({ heading, entries }) => [el("h2", {}, heading), entries.map(entry)]),
    el("p.keys", {}, keys),
  );
}

// Marks the cells whose contents differ from the last position shown.
export function markChanges(layout, before, view) {
  if (before?.layout !== view.layout) return;
  const contents = (face) => JSON.stringify(face.things ?? []);
  const changed = new Set();
  layout.boards.forEach((surface, number) => {
    const { cells } = surface.role === "layer" ? layout.boards[surface.host] : surface;
    view.boards[number].forEach((face, n) => contents(face) !== contents(before.boards[number][n]) && changed.add(`z:${cells[n].zone}`));
  });
  for (const node of document.querySelectorAll(".cell, .site")) node.classList.toggle("changed", changed.has(node.dataset.key));
}
