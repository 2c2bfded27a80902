// Shows any card, space, pile or counter large, with all that is known about it.

import { $, button, el, put, say } from "./page.js";

const HOLD_MS = 450;
const SLIP_PX = 10;
const details = new WeakMap();

// `tell` gives a title, and any of a large `drawing`, some `lines`, the keys of some `terms`, and further `parts`.
export function describe(node, tell) {
  details.set(node, tell);
  node.classList.add("told");
  return node;
}

export const detailsOf = (node) => details.get(node)();

export function enlarge(layout, node) {
  const dialog = $("#enlarged");
  const body = ({ drawing, lines = [], terms = [], parts = [] }) => [
    drawing && el("div.large", { "aria-hidden": "true" }, drawing),
    [...new Set(lines.filter((line) => line && !terms.some((key) => layout.terms[key]?.[1] === line)))].map((line) => el("p.prose", {}, line)),
    [...new Set(terms)].map((key) => layout.terms[key]).filter(Boolean).map(([name, text]) => el("p.prose", {}, el("b", {}, `${name}: `), text)),
    parts.map((part) => [el("h3", {}, part.title), body(part)]),
  ];
  const told = detailsOf(node.closest(".cell, .site") ?? node);
  dialog.setAttribute("aria-label", told.title);
  put(dialog, el("header", {}, el("h2", {}, told.title), button(null, say("Close"), () => dialog.close())), body(told));
  for (const copy of dialog.querySelectorAll("[data-key]")) delete copy.dataset.key;
  if (!dialog.open) dialog.showModal();
}

// A right click enlarges a thing, and so does a finger that rests on it, since some phones have no right click.
export function listenForEnlarging(show) {
  let held;
  const cancel = () => clearTimeout(held?.timer);
  const told = (event) => event.target.closest?.(":is(main, #bar) .told");
  document.addEventListener("contextmenu", (event) => {
    if (!told(event)) return;
    event.preventDefault();
    show(told(event));
  });
  document.addEventListener("pointerdown", (event) => {
    cancel();
    const node = event.pointerType === "touch" && told(event);
    const open = () => {
      held.isOpen = true;
      show(node);
    };
    held = node ? { event, timer: setTimeout(open, HOLD_MS) } : undefined;
  });
  document.addEventListener("pointermove", (event) => held && Math.hypot(event.clientX - held.event.clientX, event.clientY - held.event.clientY) > SLIP_PX && cancel());
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, cancel);
  // Lifting the finger would otherwise click whatever the dialog has put under it.
  document.addEventListener("touchend", (event) => held?.isOpen && event.cancelable && event.preventDefault());
  $("#enlarged").addEventListener("click", (event) => event.target.closest("header") || $("#enlarged").close());
}
