// Draws a board. Its cells keep their places in every language.

import { el, say, svg } from "./page.js";
import { drawThing, paint, part, picture, statWords } from "./pieces.js";

export const sizeOf = ({ cells }) => [Math.max(...cells.map((c) => c.x + c.width)), Math.max(...cells.map((c) => c.y + c.height))];

export function drawBoard(layout, board, faces) {
  const [width, height] = sizeOf(board);
  const { tiled } = board;
  const surface = el(
    "div.surface",
    {},
    board.links.length && drawLinks(board, width, height),
    tiled && drawEdges(board),
    board.cells.map((cell, n) => drawCell(layout, board, cell, faces[n], tiled)),
  );
  const size = { "--across": width, "--down": height, "--least": tiled ? "19px" : "35px" };
  return el(
    "section.board-area",
    { "aria-label": board.name },
    el("div.scroller", { dir: "ltr" }, el(`div.board.${tiled ? board.shape : "spaced"}`, size, surface)),
    board.legend.length && el("ul.legend", {}, board.legend.map((face) => drawSign(board, face))),
  );
}

function drawCell(layout, board, cell, face, tiled) {
  const things = face.things ?? [];
  const where = { zone: cell.zone, kind: board.kind, onBoard: true };
  const drawn = things.map((thing) => drawThing(layout, thing, where));
  const title = [cell.name, face.title, ...drawn.map((node) => node.title)].filter(Boolean).join(say(", "));
  const box = { "--x": cell.x, "--y": cell.y, "--w": cell.width, "--h": cell.height };
  const heading = tiled ? face.label : (face.label ?? cell.name);
  const note = [face.note, ...(face.facts ?? []), ...(face.stats ?? []).map(statWords)].filter(Boolean).join(tiled ? say(", ") : "\n");
  return el(
    `div.cell${things.length ? ".filled" : ""}${face.frame ? ".framed" : ""}${note.length > 2 ? ".wordy" : ""}`,
    { "data-key": `z:${cell.zone}`, role: "group", "aria-label": title, title, ...box, ...paint(face) },
    picture(face, board.pictures),
    part("label", heading),
    part("symbol", face.symbol),
    el("div.things", { "--crowd": Math.ceil(Math.sqrt(things.length || 1)) }, drawn),
    part("note", note),
  );
}

function drawLinks(board, width, height) {
  const middle = (n) => [board.cells[n].x + board.cells[n].width / 2, board.cells[n].y + board.cells[n].height / 2];
  const lines = board.links.map(([a, b]) => svg("path", { d: `M${middle(a)}L${middle(b)}` }));
  return svg("svg", { class: "links", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, lines);
}

function drawEdges(board) {
  const mark = (words, x, y) => el("span.edge", { "--x": x, "--y": y, "aria-hidden": "true" }, words);
  const bottom = board.cells.slice(0, board.columns);
  const left = board.cells.filter((_, n) => n % board.columns === 0);
  return [
    bottom.map((cell) => mark(cell.name.replace(/\d+$/, ""), cell.x + 0.5, cell.y + cell.height + 0.2)),
    left.map((cell, row) => mark(String(row + 1), cell.x - 0.22, cell.y + cell.height / 2)),
  ];
}

function drawSign(board, face) {
  const swatch = el("span.swatch", paint(face), picture(face, board.pictures), part("symbol", face.symbol));
  return el("li", {}, swatch, face.title);
}
