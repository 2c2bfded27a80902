// Lets a person try a shape or a tile on the board, and turn and flip it, before they place it.

import { drawLaid } from "./outlines.js";
import { el, say } from "./page.js";
import { drawThing } from "./pieces.js";

let tried; // the question that is being answered, and the cell and the placement that are previewed

const poseOf = ({ pose }) => pose.angle + (pose.flipped ? 360 : 0);

// Returns the key of each cell that can be clicked with what that does, and the buttons to show.
export function offerPlacements(layout, question, hinted, nodes, choose, redraw) {
  const options = question.options.filter(({ covers }) => covers);
  if (tried?.question !== question) tried = { question };
  const suggested = !tried.option && options.find(({ key }) => hinted.includes(key));
  if (suggested) tried = { question, zone: suggested.covers[0], option: suggested };
  const middle = (zone) => ["--x", "--y"].map((axis) => Number(nodes.get(`z:${zone}`)?.style.getPropertyValue(axis) ?? 0));

  // The placements that cover a cell, pose by pose. In each pose, the best centred comes first.
  function over(zone) {
    const [x, y] = middle(zone);
    const offCentre = ({ covers }) => covers.map(middle).reduce((sum, at) => sum + Math.hypot(at[0] - x, at[1] - y), 0);
    return options.filter(({ covers }) => covers.includes(zone)).sort((a, b) => poseOf(a) - poseOf(b) || offCentre(a) - offCentre(b));
  }

  function preview(zone, option) {
    tried = { question, zone, option };
    redraw();
  }

  function click(zone) {
    const [fits, last] = [over(zone), tried.option];
    if (zone === tried.zone) preview(zone, fits[(fits.indexOf(last) + 1) % fits.length]);
    else preview(zone, fits.find((option) => last && poseOf(option) === poseOf(last)) ?? fits[0]);
  }

  const zones = new Set(options.flatMap(({ covers }) => covers));
  const targets = [...zones].map((zone) => [`z:${zone}`, () => click(zone)]);
  const { zone, option } = tried;
  if (!option) return [targets, [question.laid && el("div.piles", {}, drawThing(layout, question.laid, { kind: question.laid.kind })), el("span.or", {}, say("Click a marked cell to try it there."))]];

  drawPreview(layout, question.laid, option, nodes);
  const fits = over(zone);
  const sameSide = fits.filter(({ pose }) => pose.flipped === option.pose.flipped);
  const turned = sameSide.find(({ pose }) => pose.angle > option.pose.angle) ?? sameSide.find(({ pose }) => pose.angle < option.pose.angle);
  const otherSide = fits.filter((one) => !sameSide.includes(one));
  const flipped = otherSide.find(({ pose }) => (pose.angle + option.pose.angle) % 360 === 0) ?? otherSide[0];
  const alike = fits.filter((one) => poseOf(one) === poseOf(option));
  const slid = alike.length > 1 && alike[(alike.indexOf(option) + 1) % alike.length];
  const button = (id, label, next) => el("button", { type: "button", id, disabled: !next, onclick: () => preview(zone, next) }, label);
  const buttons = [
    button("turn", `↻ ${say("Turn")}`, turned),
    options.some(({ pose }) => pose.flipped) && button("flip", `⇋ ${say("Flip")}`, flipped),
    option.covers.length > 1 && button("slide", `→ ${say("Shift")}`, slid),
    el("button.option", { type: "button", id: "place", "data-option": option.key, onclick: () => choose(option.key) }, `✓ ${say("Place")}`),
  ];
  return [targets, buttons];
}

function drawPreview(layout, thing, option, nodes) {
  const cells = option.covers.map((zone) => nodes.get(`z:${zone}`));
  for (const cell of cells) cell?.classList.add("tried");
  const [first] = cells;
  if (!first) return;
  const box = Object.fromEntries(["--x", "--y", "--w", "--h"].map((key) => [key, first.style.getPropertyValue(key)]));
  // A piece that the person cannot see is shown only by its angle.
  const drawn = thing ? drawLaid(layout, thing.kind, { ...thing, pose: option.pose }, box) : el("div.laid", box, option.label);
  drawn.classList.add("preview");
  first.parentElement.append(drawn);
}

// Puts a mark on a tile for each of its features that can be picked.
export function markFeatures(question) {
  for (const { mark, lights, label } of (question?.options ?? []).filter(({ mark }) => mark)) {
    const cell = [...document.querySelectorAll(".cell")].find(({ dataset }) => dataset.key === `z:${mark.zone}`);
    cell?.append(el("div.mark", { "data-key": lights[0], title: label, "aria-label": label, "--dx": mark.at[0], "--dy": mark.at[1] }));
  }
}
