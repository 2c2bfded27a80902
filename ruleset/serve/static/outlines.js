// Draws shapes and tiles. The server gives each one's strokes, in units of which a cell has 100.

import { el, svg } from "./page.js";

const outlineOf = (layout, kind, thing) => layout.kinds[kind].outlines?.[thing.outline];

export const isShape = (layout, kind, thing) => outlineOf(layout, kind, thing)?.isTile === false;

// Returns an item's drawing in its pose, or null if it has no outline. Off a board, it is fitted to its box.
export function drawOutline(layout, kind, thing) {
  const outline = outlineOf(layout, kind, thing);
  if (!outline) return null;
  const tint = thing.tint ?? thing.colour?.[0] ?? layout.seats[thing.owner]?.colour ?? outline.colour;
  const path = ([colour, d, width]) => {
    const paint = colour === "tint" ? tint : colour;
    return svg("path", width ? { d, fill: "none", stroke: paint, "stroke-width": width } : { d, fill: paint });
  };
  const own = (thing.pictures ?? []).flatMap((layer) => layout.kinds[kind].pictures[layer]);
  const { flipped, angle, shift } = thing.pose ?? { angle: 0, shift: [0, 0] };
  const transform = `translate(${shift.map((n) => 100 * n)}) rotate(${angle}) scale(${flipped ? -1 : 1} 1)`;
  const [x, y, width, height] = outline.box.map((n) => 100 * n);
  // An image is of the piece as its list gives it, and turns with the piece.
  const href = "image" in thing && `${location.pathname}/image?key=${layout.kinds[kind].images[thing.image]}`;
  const art = href ? svg("image", { href, x, y, width, height, preserveAspectRatio: "none" }) : svg("g", { transform: "translate(-50 -50)" }, own.map(path));
  const drawing = svg("g", { transform }, outline.strokes.map(path), art);
  // Every shape off a board has the same scale, unless it is too large for that.
  const [across, down] = outline.isTile ? [width, height] : [Math.max(width, 400) + 10, Math.max(height, 300) + 10];
  const viewBox = thing.pose && !outline.isTile ? "-50 -50 100 100" : [x + (width - across) / 2, y + (height - down) / 2, across, down].join(" ");
  return svg("svg", { class: `outline ${outline.isTile ? "whole" : "ragged"}`, viewBox, "aria-hidden": "true" }, drawing);
}

// Draws an item where it lies. `box` has the place of the first cell that it covers.
export const drawLaid = (layout, kind, thing, box) => el("div.laid", box, drawOutline(layout, kind, thing));
