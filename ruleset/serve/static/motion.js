// Shows what the last move did: it marks the places that changed, and flies the pieces there.

import { $ } from "./page.js";

const FLIGHT_MS = 420;
const MOST_DELAY_MS = 300; // between the first piece's start and the last one's

const byKey = (key) => $(`main [data-key="${CSS.escape(key)}"]`);

// A zone of a further layer is drawn on its host's cell, and a hidden one is not drawn at all.
function placeOf(layout, zone) {
  const layer = layout.boards.find(({ role, cells }) => role === "layer" && cells.some((cell) => cell.zone === zone));
  const shown = layer ? layout.boards[layer.host].cells[layer.cells.findIndex((cell) => cell.zone === zone)].zone : zone;
  return byKey(`z:${shown}`);
}

function arrival({ name, to }) {
  const things = [...document.querySelectorAll(`main .thing[data-key^="${CSS.escape(`i:${to}#`)}"]`)];
  return things.find((thing) => (thing.dataset.name ?? "") === name) ?? (name && things.some((thing) => thing.dataset.name) ? null : things[0]);
}

export function markLastMove(layout, before, view) {
  const look = (face) => JSON.stringify([face.things, face.facts, face.pictures]);
  layout.boards.forEach((surface, number) => {
    const changed = (_, n) => before?.layout === view.layout && look(view.boards[number][n]) !== look(before.boards[number][n]);
    for (const { zone } of surface.cells.filter(changed)) placeOf(layout, zone)?.classList.add("changed");
  });
  for (const moved of view.moved) {
    const [source, target] = [moved.from, moved.to].map((zone) => placeOf(layout, zone));
    if (source?.matches(".cell, .site")) source.classList.add("changed");
    if (target?.matches(".cell, .site")) target.classList.add("changed", "arrived");
    else if (moved.name) arrival(moved)?.classList.add("arrived");
  }
}

export function flyPieces(layout, view) {
  $("#flights").replaceChildren();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  view.moved.forEach((moved, number) => {
    const thing = arrival(moved);
    const owner = /^P(\d+)\./.exec(moved.from)?.[1];
    const source = placeOf(layout, moved.from) ?? (owner ? byKey(`p:${owner - 1}`) : null);
    const timing = { duration: FLIGHT_MS, delay: (number * MOST_DELAY_MS) / view.moved.length, easing: "ease-in-out", fill: "backwards" };
    if (thing && source) fly(thing, source, timing);
    else thing?.animate({ scale: [1.6, 1], opacity: [0, 1] }, timing);
  });
}

// A copy flies above the page, since a board would clip the piece itself.
function fly(thing, source, timing) {
  const [from, to] = [source, thing].map((node) => node.getBoundingClientRect());
  const copy = thing.cloneNode(true);
  copy.classList.remove("lit", "pickable", "arrived", "told");
  for (const name of ["data-key", "tabindex", "role", "title", "aria-label"]) copy.removeAttribute(name);
  copy.style.setProperty("--token", `${to.width}px`);
  copy.style.setProperty("--card", `${to.width}px`);
  Object.assign(copy.style, { position: "fixed", left: `${to.left}px`, top: `${to.top}px`, width: `${to.width}px`, height: `${to.height}px`, minHeight: 0 });
  $("#flights").append(copy);
  const [x, y] = [from.x + from.width / 2 - to.x - to.width / 2, from.y + from.height / 2 - to.y - to.height / 2];
  copy.animate({ translate: [`${x}px ${y}px`, "0 0"] }, timing).finished.then(() => copy.remove());
  // A piece that joins others like it leaves them in sight.
  if (!thing.querySelector(".size, .count") && !thing.closest(".stacked")) thing.animate({ opacity: [0, 0] }, timing);
}
