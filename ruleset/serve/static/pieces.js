// Draws cards, tokens and piles.

import { describe } from "./enlarge.js";
import { drawOutline, isShape } from "./outlines.js";
import { digits, el, put, say, svg } from "./page.js";

const MOST_SPREAD = 18; // different items; a larger pile is stacked until it is opened
const LONG_TEXT = 170; // characters; a card with more is drawn twice as wide

export const fade = (colours) => colours?.length && `linear-gradient(${colours[0]}, ${colours.at(-1)})`;

export function paint(face) {
  return {
    "--paint": fade(face.colour) || null,
    "--own-ink": face.ink,
    "--frame": face.frame,
    "--tint": face.tint,
  };
}

export function picture(face, library, width = 100, fit = "xMidYMid slice") {
  const shapes = (face.pictures ?? []).flatMap((layer) => library[layer]);
  if (!shapes.length) return null;
  const paths = shapes.map(([fill, d]) => svg("path", { d, fill: fill === "tint" ? "currentColor" : fill }));
  const props = { class: "picture", viewBox: `0 0 ${width} 100`, preserveAspectRatio: fit, "aria-hidden": "true" };
  return svg("svg", props, paths);
}

export const part = (name, words) => words && el(`span.${name}`, { dir: "auto" }, words);

export const statWords = ({ name, value }) => `${name} ${value}`.trim();

export const valuesOf = (face) => [face.note, ...[...(face.costs ?? []), ...(face.stats ?? [])].map(statWords), ...(face.facts ?? [])].filter(Boolean).join(say(", "));

// A stat's value ends in a mark if it has changed, so the change does not depend on its colour.
export const drawStat = (tag, { name, value, change }) =>
  el(`${tag}.stat${change ? `.${change}` : ""}`, {}, el("bdi", {}, name), value && el("b", { dir: "auto" }, value));

export const imagePath = (key) => `${location.pathname}/image?key=${key}`;

// `keys` are those of the images that the face's style can show.
export function image(face, keys) {
  if (!("image" in face)) return null;
  return el("img.picture", { src: imagePath(keys[face.image]), alt: "", draggable: "false", onerror: (event) => event.target.remove() });
}

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]]; // places in a square of nine

export function drawDice(values) {
  const pip = (place) => svg("circle", { cx: 25 + 25 * (place % 3), cy: 25 + 25 * Math.floor(place / 3), r: 9 });
  const die = (value) => {
    const label = value === null ? "?" : digits(value);
    const face = value && PIPS[value] ? svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, PIPS[value].map(pip)) : label;
    return el("div.die", { "data-key": `d:${value}`, role: "img", "aria-label": say("a die that shows {number}", { number: label }) }, face);
  };
  return el("div.dice", {}, values.map(die));
}

export function seatBadge(layout, seat) {
  const { colour, ink } = layout.seats[seat];
  return el("span.badge", { "--seat": colour, "--seat-ink": ink, "aria-hidden": "true" }, digits(seat + 1));
}

// `where` has the zone's name, the kind of its items, whose it is, and whether it is a cell.
export function drawThing(layout, thing, where) {
  const kind = layout.kinds[where.kind];
  return describe(drawFace(layout, thing, where), () => ({
    title: thing.name ?? say("a hidden {kind}", { kind: kind.name }),
    drawing: drawFace(layout, { ...thing, at: undefined, pose: thing.pose && kind.shape === "tile" ? thing.pose : undefined }, { ...where, onBoard: false }),
    lines: [
      Number.isInteger(thing.owner) && say("It belongs to {who}.", { who: layout.seats[thing.owner].name }),
      ...(kind.shape === "card" ? [] : [valuesOf(thing), thing.text, ...(thing.remarks ?? [])]),
      ...(thing.clues ?? []),
    ],
    terms: [...(thing.terms ?? []), where.kind],
  }));
}

function drawFace(layout, thing, where) {
  const kind = layout.kinds[where.kind];
  const seen = "name" in thing;
  const owner = layout.seats[thing.owner];
  const asToken = kind.shape !== "card" || where.onBoard;
  const about = [seen ? thing.name : say("a hidden {kind}", { kind: kind.name }), owner?.name, thing.title, thing.text, ...(thing.remarks ?? []), ...(thing.clues ?? [])];
  const title = [...new Set(about.filter(Boolean))].join(say(", ")) + (thing.size > 1 ? ` ×${digits(thing.size)}` : "");
  const node = el(`div.thing.${asToken ? "token" : "card"}`, {
    "data-key": `i:${where.zone}#${thing.depth}`,
    "data-name": thing.name,
    role: "img",
    "aria-label": title,
    title,
    ...paint(seen ? thing : { colour: kind.back }),
    "--seat": owner?.colour,
    "--seat-ink": owner?.ink,
    "--dx": thing.at?.[0],
    "--dy": thing.at?.[1],
  });
  // The board draws a shape under its cells. What stands for it here has only its words.
  const isAnchor = where.onBoard && isShape(layout, where.kind, thing);
  const outline = !isAnchor && drawOutline(layout, where.kind, thing);
  node.classList.toggle("anchor", Boolean(isAnchor));
  node.classList.toggle("tile", kind.shape === "tile" && !isAnchor);
  node.classList.toggle("standing", Boolean(thing.at));
  node.classList.toggle("outlined", Boolean(outline));
  if (isAnchor) return put(node, owner && seatBadge(layout, thing.owner));
  node.classList.toggle("back", !seen);
  node.classList.toggle("clued", Boolean(thing.clues));
  node.classList.toggle("pictured", Boolean(thing.pictures));
  node.classList.toggle("framed", Boolean(thing.frame));
  node.classList.toggle("square", asToken && kind.shape !== "token");
  const isFull = kind.isFull && seen && !asToken;
  node.classList.toggle("full", isFull);
  node.classList.toggle("long", isFull && [thing.text, thing.remarks].join().length > LONG_TEXT);
  const back = !seen && kind.backImage ? image({ image: 0 }, [kind.backImage]) : null;
  const art = (outline || image(thing, kind.images) || back) ?? picture(thing, kind.pictures, 100, asToken ? "xMidYMid meet" : undefined);
  const parts = asToken ? tokenFace(layout, thing, art) : [back, ...cardFace(layout, thing, !back && art, where, isFull)];
  // A blank token, such as a seed, has room for its count.
  const blank = asToken && kind.shape !== "tile" && !parts.some(Boolean);
  const count = blank ? part("count", digits(thing.size)) : part("size", `×${digits(thing.size)}`);
  return put(node, parts, (thing.size > 1 || (blank && where.onBoard)) && count);
}

function tokenFace(layout, thing, art) {
  const owned = Number.isInteger(thing.owner);
  const main = part("symbol", thing.symbol) || (!art && part("label", thing.label));
  const stats = thing.stats?.map((stat) => (/\p{L}|\d/u.test(stat.value) ? stat.value : statWords(stat))).join("/");
  const small = [stats, thing.note, ...(thing.facts ?? []), ...(thing.costs ?? []).map(statWords), ...(thing.clues ?? [])].filter(Boolean).join(" ");
  const number = owned && (main || art ? seatBadge(layout, thing.owner) : part("number", digits(thing.owner + 1)));
  return [art, main, number, part("note", small), !("name" in thing) && part("number", "?")];
}

function cardFace(layout, thing, art, where, isFull) {
  const facts = (thing.facts ?? []).map((fact) => part("fact", fact));
  const drawing = (art || thing.symbol) && el("div.art", {}, art, part("symbol", thing.symbol));
  const foreign = Number.isInteger(thing.owner) && thing.owner !== where.owner;
  return [
    isFull
      ? fullFace(thing, drawing, facts)
      : [drawing, "name" in thing && el("div.words", {}, part(thing.label?.length <= 2 ? "label.brief" : "label", thing.label), part("note", thing.note), facts)],
    thing.clues && el("div.clues", {}, thing.clues.map((clue) => part("clue", clue))),
    foreign && seatBadge(layout, thing.owner),
    Number.isInteger(thing.by) && el("div.by", { "--seat": layout.seats[thing.by].colour }, layout.seats[thing.by].name),
  ];
}

// From the top, as on a printed card: name and cost, art, attrs, text, and stats.
function fullFace(thing, drawing, facts) {
  const costs = (thing.costs ?? []).map((cost) => drawStat("span", cost));
  const remarks = (thing.remarks ?? []).map((remark) => part("remark", remark));
  return [
    el("div.head", {}, part("label", thing.label), costs.length && el("div.costs", {}, costs)),
    drawing,
    facts.length && el("div.attrs", {}, facts),
    el("div.body", {}, part("note", thing.note), part("text", thing.text), remarks),
    thing.stats && el("div.stats", {}, thing.stats.map((stat) => drawStat("span", stat))),
  ];
}

// `shelf` has the piles that the person has opened, the keys that can be picked, and what to call to redraw.
export function drawPile(layout, pile, owner, shelf) {
  const size = pile.things.reduce((sum, thing) => sum + thing.size, 0);
  const picked = pile.things.some((thing) => shelf.wanted.has(`i:${pile.zone}#${thing.depth}`));
  const folds = pile.things.length > 1 && !picked && (pile.stacked || pile.things.length > MOST_SPREAD);
  const folded = folds && !shelf.opened.has(pile.zone);
  let things = folded ? [pile.things[0]] : pile.things;
  if (pile.playedBy && !folded) things = things.toReversed().map((thing) => ({ ...thing, by: pile.playedBy.find(([name]) => name === thing.name)?.[1] }));
  if (pile.isHand && !folded && things.every((thing) => "order" in thing)) {
    things = things.toSorted((a, b) => a.order - b.order);
  }
  const toggle = () => {
    shelf.opened[folded ? "add" : "delete"](pile.zone);
    shelf.redraw();
  };
  const more = { type: "button", id: `open-${pile.zone}`, "aria-expanded": String(!folded), onclick: toggle };
  const where = { zone: pile.zone, kind: pile.kind, owner };
  const drawn = things.map((thing) => drawThing(layout, things.length > 1 || (!folded && "name" in thing) ? thing : { ...thing, size: 1 }, where));
  const node = el(
    `div.pile${folded ? ".folded" : ""}${things.length === 1 && size > 1 ? ".stacked" : ""}`,
    { "data-key": `z:${pile.zone}`, role: "group", "aria-label": `${pile.name} ${digits(size)}` },
    el("div.name", { title: layout.terms[pile.term]?.[1] }, el("bdi", {}, pile.name), el("b", {}, digits(size)), folds && el("button.small", more, folded ? say("show") : say("hide"))),
    el("div.things", {}, drawn, !size && el(`div.gap.${layout.kinds[pile.kind].shape}`)),
  );
  describe(node, () => ({ title: `${pile.name} (${digits(size)})`, terms: [pile.term, pile.kind] }));
  if (!pile.last?.length) return node;
  const last = pile.last.map((thing) => drawThing(layout, thing, where));
  for (const one of last) delete one.dataset.key;
  return [node, el("div.pile.last", {}, el("div.name", {}, say("last {zone}", { zone: pile.name })), el("div.things", {}, last))];
}
