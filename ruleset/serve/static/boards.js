// Draws a board, with its corners, edges and links. Its cells keep their places in every language.

import { describe, detailsOf } from "./enlarge.js";
import { drawLaid, isShape } from "./outlines.js";
import { el, say, svg } from "./page.js";
import { drawThing, image, paint, part, picture, statWords, valuesOf } from "./pieces.js";

const SMALLEST_CROP = 5; // cells each way
const MARGIN = 0.26; // cells, for the items and the names that reach past the rim
const ZOOMS = [1, 1.5, 2.25, 3.4];

// Gathers the surfaces of a view into boards. Each site gets its face, and the items of every layer.
export function gatherBoards(layout, view) {
  const surfaces = layout.boards.map((surface, number) => ({
    ...surface,
    number,
    parts: [],
    cells: surface.cells.map((site, n) => ({ ...site, face: view.boards[number][n], held: held(surface, site, view.boards[number][n]) })),
  }));
  for (const surface of surfaces.filter(({ host }) => host !== null)) {
    const host = surfaces[surface.host];
    if (surface.role === "layer") surface.cells.forEach((site, n) => host.cells[n].held.push(...site.held));
    else host.parts.push(surface);
  }
  const isFarSide = 2 * view.seat >= view.players.length;
  return surfaces.filter(({ host }) => host === null).map((board) => framed(board.turns && isFarSide ? turned(board) : board));
}

// Gives a board a half turn. What stands on it stays upright.
function turned(board) {
  const cells = board.cells.map((cell) => ({ ...cell, x: -cell.x - cell.width, y: -cell.y - cell.height }));
  const parts = board.parts.map((one) => ({ ...one, cells: one.cells.map((site) => ({ ...site, points: site.points.map(([x, y]) => [-x, -y]) })) }));
  return { ...board, cells, parts, isTurned: true };
}

const held = ({ kind }, { zone }, face) => (face.things ?? []).map((thing) => [thing, { zone, kind, onBoard: true }]);

function bounds(cells, margin) {
  const [left, top] = ["x", "y"].map((axis) => Math.min(...cells.map((cell) => cell[axis])) - margin);
  const [right, bottom] = [Math.max(...cells.map((c) => c.x + c.width)), Math.max(...cells.map((c) => c.y + c.height))];
  return { left, top, width: right + margin - left, height: bottom + margin - top };
}

// A table that grows is cropped to what lies on it, and one cell more.
function framed(board) {
  const covered = new Set(board.cells.flatMap(({ held }) => held.flatMap(([thing]) => thing.covers ?? [])));
  let { cells } = board;
  if (board.grows) {
    const used = cells.filter((cell) => cell.held.length || covered.has(cell.zone));
    const box = bounds(used.length ? used : [cells[(cells.length - 1) / 2]], 0);
    const near = (middle, start, size) => Math.abs(middle - start - size / 2) < Math.max(size + 2, SMALLEST_CROP) / 2 + 0.01;
    cells = cells.filter((c) => near(c.x + c.width / 2, box.left, box.width) && near(c.y + c.height / 2, box.top, box.height));
  }
  return { ...board, cells, covered, ...bounds(cells, board.parts.length ? MARGIN : 0) };
}

// `share` is the part of the page's height that the board may take.
export function drawBoard(layout, board, shelf, share = 1) {
  const { tiled, parts } = board;
  const zoom = shelf.zooms.get(board.number) ?? 0;
  const isInside = ([x, y]) => x >= board.left && x <= board.left + board.width && y >= board.top && y <= board.top + board.height;
  const sitesOf = (roles) =>
    parts.filter(({ role }) => roles.includes(role)).map((one) => one.cells.filter(({ points }) => points.every(isInside)).map((site) => drawSite(layout, board, one, site)));
  const surface = el(
    "div.surface",
    {},
    board.links.length && drawLinks(board),
    tiled && drawCoordinates(board),
    board.cells.map((cell) => cell.held.filter(([thing, { kind }]) => isShape(layout, kind, thing)).map(([thing, { kind }]) => drawLaid(layout, kind, thing, box(board, cell)))),
    sitesOf(["links"]),
    board.cells.map((cell) => drawCell(layout, board, cell)),
    sitesOf(["edges"]),
    sitesOf(["corners"]),
  );
  const least = tiled ? (board.grows || parts.length ? "30px" : "19px") : parts.length ? "26px" : "35px";
  const size = { "--across": board.width, "--down": board.height, "--least": least, "--share": share, "--zoom": ZOOMS[zoom] };
  const classes = [tiled ? board.shape : parts.length ? "linked" : "spaced", board.grows && "grows"].filter(Boolean).join(".");
  const legend = [board, ...parts].flatMap((one) => one.legend.map((face) => el("li", { title: layout.terms[face.term]?.[1] }, drawSign(layout, one, face), face.title)));
  const title = board.owner === null ? board.name : say("{who}'s {zone}", { who: layout.seats[board.owner].name, zone: board.name });
  return el(
    "section.board-area",
    { "aria-label": title },
    board.owner !== null && el("h3", {}, title),
    el(`div.scroller${zoom ? ".zoomed" : ""}`, { dir: "ltr", id: `board-${board.number}` }, el(`div.board.${classes}`, size, surface)),
    board.grows && drawZoom(board, zoom, shelf),
    legend.length && el("ul.legend", {}, legend),
  );
}

const box = (board, cell) => ({ "--x": cell.x - board.left, "--y": cell.y - board.top, "--w": cell.width, "--h": cell.height });

function drawZoom(board, zoom, shelf) {
  const button = (sign, label, level) => {
    const onclick = () => {
      shelf.zooms.set(board.number, level);
      shelf.redraw();
      const scroller = document.getElementById(`board-${board.number}`);
      scroller.scrollTo((scroller.scrollWidth - scroller.clientWidth) / 2, (scroller.scrollHeight - scroller.clientHeight) / 2);
    };
    return el("button", { type: "button", id: `zoom${sign}${board.number}`, "aria-label": label, title: label, disabled: !(level in ZOOMS), onclick }, sign);
  };
  return el("div.zoom", {}, button("−", say("Zoom out"), zoom - 1), button("+", say("Zoom in"), zoom + 1));
}

function contents(layout, board, site) {
  const drawn = site.held.map(([thing, where]) => drawThing(layout, thing, where));
  const title = [site.name, site.face.title, ...drawn.map((node) => node.title)].filter(Boolean).join(say(", "));
  const tell = () => ({
    title: site.name,
    drawing: !drawn.length && drawSign(layout, board, site.face),
    lines: [site.face.terms ? valuesOf(site.face) : site.face.title],
    terms: [...(site.face.terms ?? []), board.term],
    parts: drawn.map(detailsOf),
  });
  return [drawn, { "data-key": `z:${site.zone}`, role: "group", "aria-label": title, title, ...paint(site.face) }, tell];
}

const noteOf = (face, gap) => [face.note, ...(face.facts ?? []), ...(face.stats ?? []).map(statWords)].filter(Boolean).join(gap);

function drawCell(layout, board, cell) {
  const { face } = cell;
  const [drawn, props, tell] = contents(layout, board, cell);
  const loose = drawn.filter((node) => !node.matches(".tile, .standing"));
  // An empty cell that has nothing to show but a number shows it large.
  const number = board.tiled && !(face.label || face.symbol || face.note) && face.facts?.length === 1 && face.values?.find((value) => /^-?\p{Nd}{1,3}$/u.test(value));
  const note = number ? "" : noteOf(face, board.tiled ? say(", ") : "\n");
  const classes = [drawn.length && "filled", face.frame && "framed", note.length > (board.tiled ? 2 : 14) && "wordy", board.covered.has(cell.zone) && "covered"];
  const node = el(
    ["div.cell", ...classes.filter(Boolean)].join("."),
    { ...props, ...box(board, cell) },
    image(face, board.images) ?? picture(face, board.pictures),
    drawn.filter((node) => !loose.includes(node)),
    part("label", board.tiled ? face.label : (face.label ?? cell.name)),
    part("symbol", face.symbol),
    part("value", number),
    el("div.things", { "--crowd": Math.ceil(Math.sqrt(loose.length || 1)) }, loose),
    part("note", note),
  );
  return describe(node, tell);
}

// Draws a corner as a disc, and an edge or a link as a bar.
function drawSite(layout, board, sites, site) {
  const { face } = site;
  const [drawn, props, tell] = contents(layout, sites, site);
  const [[x1, y1], [x2, y2]] = [site.points[0], site.points.at(-1)];
  const place = { "--x": (x1 + x2) / 2 - board.left, "--y": (y1 + y2) / 2 - board.top, "--length": Math.hypot(x2 - x1, y2 - y1), "--angle": `${Math.atan2(y2 - y1, x2 - x1)}rad` };
  const [top] = site.held[0] ?? [];
  const seat = layout.seats[top?.owner]?.colour ?? top?.colour?.[0];
  const words = [face.symbol, face.label, face.note, ...(face.values ?? face.facts ?? [])].filter(Boolean).join(" ");
  const classes = [sites.role, drawn.length && "filled", face.colour && "painted"].filter(Boolean).join(".");
  const node = el(
    `div.site.${classes}`,
    { ...props, ...place, "--seat": seat },
    el("div.upright", {}, image(face, sites.images) ?? picture(face, sites.pictures), part("tag", words), drawn),
  );
  return describe(node, tell);
}

function drawLinks(board) {
  const middle = (n) => [board.cells[n].x + board.cells[n].width / 2, board.cells[n].y + board.cells[n].height / 2];
  const lines = board.links.map(([a, b]) => svg("path", { d: `M${middle(a)}L${middle(b)}` }));
  return svg("svg", { class: "links", viewBox: `${board.left} ${board.top} ${board.width} ${board.height}`, "aria-hidden": "true" }, lines);
}

// A row's number stands at its left end, and a column's letter at its foot. On hexagons with a
// lower left side, those two would meet, so there the letter stands at the column's head.
function drawCoordinates(board) {
  const mark = (words, x, y) => el("span.edge", { "--x": x - board.left, "--y": y - board.top, "aria-hidden": "true" }, String(words));
  const firstBy = (key, cells) => [...new Map(cells.toReversed().map((cell) => [cell[key], cell])).values()];
  const cells = board.isTurned ? board.cells.toReversed() : board.cells;
  const gap = board.parts.length ? 0.14 : 0;
  const atTheHead = board.shape === "hex" && (board.grows || !board.regular);
  const letters = atTheHead
    ? firstBy("column", cells.toReversed()).map((cell) => mark(cell.column, cell.x + 0.86 + gap / 2, cell.y - 0.04 - gap))
    : firstBy("column", cells).map((cell) => mark(cell.column, cell.x + 0.5, cell.y + cell.height + 0.2 + gap));
  return [letters, firstBy("row", cells).map((cell) => mark(cell.row, cell.x - 0.22 - gap, cell.y + cell.height / 2))];
}

export function drawSign(layout, board, face) {
  const { pictures, images } = face.ofItem ? layout.kinds[board.kind] : board;
  return el("span.swatch", { ...paint(face), "aria-hidden": "true" }, image(face, images) ?? picture(face, pictures), part("symbol", face.symbol));
}
