// Lights up what can be picked, for a pointer and for the keyboard.

import { markFeatures, offerPlacements } from "./laying.js";
import { $, el, put, say } from "./page.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function offer(layout, question, path, { choose, goBack, redraw }) {
  markFeatures(question);
  const nodes = new Map([...document.querySelectorAll("[data-key]")].map((node) => [node.dataset.key, node]));
  for (const key of path) nodes.get(key)?.classList.add("chosen");
  const buttons = [];
  const isLaid = (option) => option.covers?.some((zone) => nodes.has(`z:${zone}`));
  if (question?.options.some(isLaid)) {
    const [cells, controls] = offerPlacements(layout, question, nodes, choose, redraw);
    for (const [key, click] of cells.filter(([key]) => nodes.has(key))) light(nodes.get(key), true, click);
    buttons.push(...controls.filter(Boolean));
  }
  for (const option of (question?.options ?? []).filter((option) => !isLaid(option))) {
    const lights = (option.lights ?? []).map((key) => nodes.get(key)).filter(Boolean);
    const onTable = option.lights?.[0] === option.key && lights.length;
    for (const node of lights) light(node, onTable, () => choose(option.key));
    if (onTable) continue;
    const props = { type: "button", "data-option": option.key, title: option.about, onclick: () => choose(option.key) };
    buttons.push(el(`button.option.${option.kind}`, props, el("bdi", {}, option.label)));
  }
  // Where the piece is the pick, its whole cell is a larger target.
  for (const cell of document.querySelectorAll(":is(.cell, .site):not(.lit)")) {
    const inside = cell.querySelectorAll(".lit");
    if (inside.length === 1 && !inside[0].matches(".mark")) cell.addEventListener("click", () => inside[0].click());
  }
  // A button that ends the move at once must not pass for the only choice.
  const ending = buttons.findIndex((button) => button.matches(".finish"));
  if (ending > 0 || (ending === 0 && $(".pickable"))) buttons.splice(ending, 0, el("span.or", {}, say("or")));
  const back = path.length && el("button", { type: "button", id: "back", onclick: goBack }, say("Back"));
  put($("#choices"), buttons, back);
}

function light(node, focusable, choose) {
  node.classList.add("lit", focusable ? "pickable" : "also");
  node.addEventListener("click", (event) => {
    event.stopPropagation();
    choose();
  });
  if (!focusable) return;
  node.setAttribute("role", "button");
  node.tabIndex = 0;
}

const targets = () => [...document.querySelectorAll(".pickable, button.option, #turn:enabled, #flip:enabled, #slide:enabled")];

// On a phone, the next pick may be a screen away from the last.
export function bringIntoView() {
  const [picks, bottom] = [[...document.querySelectorAll(".pickable")], $("#bar").getBoundingClientRect().top];
  const inView = (box) => box.top >= 0 && box.bottom <= bottom;
  if (!picks.some((node) => inView(node.getBoundingClientRect()))) picks[0]?.scrollIntoView({ block: "center" });
}

export const focusFirst = () => targets()[0]?.focus();

export function listenToKeys(goBack) {
  document.addEventListener("keydown", (event) => {
    const here = document.activeElement;
    if ($("#rules").open || here.matches("input, #log") || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") goBack();
    else if (event.repeat && (event.key === "Enter" || event.key === " ")) {} // a key that is held down presses only once
    else if ((event.key === "Enter" || event.key === " ") && here.matches(".pickable")) here.click();
    else if (event.key in ARROWS && targets().length) (targets().includes(here) ? nearest(here, ARROWS[event.key]) : targets()[0])?.focus();
    else return;
    event.preventDefault();
  });
}

function nearest(from, [dx, dy]) {
  const middle = (node) => {
    const box = node.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = middle(from);
  const ahead = targets().map((node) => {
    const [across, down] = [middle(node)[0] - x, middle(node)[1] - y];
    return { node, along: across * dx + down * dy, aside: Math.abs(across * dy + down * dx) };
  });
  const cost = ({ along, aside }) => along + 3 * aside;
  return ahead.filter(({ along }) => along > 1).sort((a, b) => cost(a) - cost(b))[0]?.node;
}
