// The controls for stepping through a game.

import { $, el, put, say } from "./page.js";

// The slider is made once, so that it can be dragged while positions arrive.
export function drawStepper(view, goTo) {
  const bar = $("#stepper");
  if (!view.openBook) return put(bar);
  if (!bar.children.length) {
    const slider = el("input", { type: "range", min: "0", "aria-label": say("Move") });
    const slide = (step) => {
      slider.value = step;
      goTo(slider.valueAsNumber);
    };
    const button = (id, sign, name, step) => el("button", { type: "button", id, "aria-label": name, title: name, onclick: () => slide(step()) }, sign);
    slider.addEventListener("input", () => goTo(slider.valueAsNumber));
    put(
      bar,
      button("first", "«", say("First move"), () => 0),
      button("earlier", "‹", say("Previous move"), () => slider.valueAsNumber - 1),
      slider,
      button("later", "›", say("Next move"), () => slider.valueAsNumber + 1),
      button("last", "»", say("Last move"), () => slider.max),
      el("output"),
    );
  }
  Object.assign(bar.querySelector("input"), { max: view.steps, value: view.step });
  put(bar.querySelector("output"), say("Move {step} of {steps}", view));
}
