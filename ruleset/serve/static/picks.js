// Lights up what can be picked, for a pointer and for the keyboard.

import { describe } from "./enlarge.js";
import { markFeatures, offerPlacements } from "./laying.js";
import { $, button, el, put, say } from "./page.js";

const MOST_PRICES = 12; // More tags would bury the table. Each price is still in its thing's tooltip.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Dice that show the same number share a key, so a node is known by its key and its place among those.
const idOf = (node) => `${node.dataset.key}|${[...document.querySelectorAll(`[data-key="${CSS.escape(node.dataset.key)}"]`)].indexOf(node)}`;

// Whether a step of the move was made by clicking this node. `via` is the id of the node that was clicked.
export const isChosenBy = (node, { key, via }) => (node.matches(".die") ? idOf(node) === via : node.dataset.key === key);

// `steps` are the choices that have been made so far, and `hinted` has the keys of a hint.
export function offer(layout, question, steps, hinted, { choose, goBack, redraw, tell }) {
  markFeatures(question);
  const all = [...document.querySelectorAll("main [data-key]")];
  const [nodes, alike] = [new Map(all.map((node) => [node.dataset.key, node])), Map.groupBy(all, (node) => node.dataset.key)];
  for (const node of all) node.classList.toggle("chosen", steps.some((step) => isChosenBy(node, step)));
  for (const key of hinted) nodes.get(key)?.classList.add("hinted");
  const buttons = [];
  const priced = question?.options.filter(({ price, lights }) => price && lights).length;
  const isLaid = (option) => option.covers?.some((zone) => nodes.has(`z:${zone}`));
  if (question?.options.some(isLaid)) {
    const [cells, controls] = offerPlacements(layout, question, hinted, nodes, choose, redraw);
    for (const [key, click] of cells.filter(([key]) => nodes.has(key))) light(nodes.get(key), true, click);
    buttons.push(...controls.filter(Boolean));
  }
  for (const option of (question?.options ?? []).filter((option) => !isLaid(option))) {
    const lights = (option.lights ?? []).flatMap((key) => alike.get(key) ?? []).filter((node) => !node.matches(".die.chosen"));
    const onTable = lights.length && (option.lights[0] === option.key || lights[0].matches(".die"));
    for (const node of lights) {
      light(node, onTable, () => choose(option.key, idOf(node)));
      if (option.price && onTable && priced <= MOST_PRICES && !node.querySelector(".costs")) node.append(el("span.price", { dir: "auto" }, option.price));
      if (option.price && onTable) node.title += ` · ${say("It costs {price}.", { price: option.price })}`;
    }
    if (!onTable) buttons.push(drawOption(option, hinted.includes(option.key), () => choose(option.key)));
  }
  // Where the piece is the pick, its whole cell is a larger target.
  for (const cell of document.querySelectorAll(":is(.cell, .site):not(.lit)")) {
    const inside = cell.querySelectorAll(".lit");
    if (inside.length !== 1 || inside[0].matches(".mark")) continue;
    cell.addEventListener("click", (event) => {
      event.stopPropagation();
      inside[0].click();
    });
  }
  // A button that ends the move at once must not pass for the only choice.
  const ending = buttons.findIndex((one) => one.matches(".finish"));
  const isAlternative = !question?.isSubset && (ending > 0 || (ending === 0 && $(".pickable")));
  if (isAlternative) buttons.splice(ending, 0, el("span.or", {}, say("or")));
  const tooDear = (question?.tooDear ?? []).map(([label, price, why]) => button(null, [label, el("span.price", { dir: "auto" }, price)], () => tell(why), { class: "dimmed" }));
  put($("#choices"), tooDear, buttons, steps.length && button("back", say("Back"), goBack));
}

function drawOption({ key, kind, label, about, price }, isHinted, onclick) {
  const parts = [el("bdi", {}, label), price && el("span.price", { dir: "auto" }, price), about && el("small", {}, about)];
  const node = el(`button.option.${kind}${isHinted ? ".hinted" : ""}`, { type: "button", "data-option": key, title: about, onclick }, parts);
  return describe(node, () => ({ title: label, lines: [about, price && say("It costs {price}.", { price })] }));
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

const targets = () => [...document.querySelectorAll("main :is(.pickable, .chosen), button.option, #turn:enabled, #flip:enabled, #slide:enabled")];
const everything = () => [...document.querySelectorAll("main :is(.told:not(.cell *, .site *), .pickable)")];

// On a phone, the next pick may be a screen away from the last.
export function bringIntoView() {
  const [picks, bottom] = [[...document.querySelectorAll(".pickable")], $("#dock").getBoundingClientRect().top];
  const inView = (box) => box.top >= 0 && box.bottom <= bottom;
  const seen = picks.filter((node) => inView(node.getBoundingClientRect()));
  if (2 * seen.length < picks.length) picks[picks.length >> 1].scrollIntoView({ block: seen.length || picks[0].matches(".cell, .site") ? "center" : "nearest" });
}

export const focusFirst = () => targets().find((node) => !node.matches(".chosen:not(.pickable)"))?.focus();

export function listenToKeys(goBack, enlarge) {
  document.addEventListener("keydown", (event) => {
    const here = document.activeElement;
    if ($("dialog[open]") || here.matches("input, #log") || event.altKey || event.ctrlKey || event.metaKey) return;
    const isPress = event.key === "Enter" || event.key === " ";
    const among = event.key in ARROWS ? (event.shiftKey ? everything() : targets()) : [];
    if (event.key === "Escape") goBack();
    else if (event.repeat && isPress) {} // a key that is held down presses only once
    else if (isPress && here.matches("main :is(.told, .lit, .chosen)")) here.click();
    else if (["?", "؟"].includes(event.key) && here.matches(".told")) enlarge(here);
    else if (among.length) focus(here.matches("main .told") || among.includes(here) ? nearest(here, ARROWS[event.key], among) : among[0]);
    else return;
    event.preventDefault();
  });
}

function focus(node) {
  if (node && !node.hasAttribute("tabindex") && !node.matches("button")) node.tabIndex = -1;
  node?.focus();
}

function nearest(from, [dx, dy], among) {
  const middle = (node) => {
    const box = node.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = middle(from);
  const ahead = among.map((node) => {
    const [across, down] = [middle(node)[0] - x, middle(node)[1] - y];
    return { node, along: across * dx + down * dy, aside: Math.abs(across * dy + down * dx) };
  });
  const cost = ({ along, aside }) => along + 3 * aside;
  return ahead.filter(({ along }) => along > 1).sort((a, b) => cost(a) - cost(b))[0]?.node;
}
