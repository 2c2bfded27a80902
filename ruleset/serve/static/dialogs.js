// The dialogs: the rules, a test that the table has made, and a form for a name or a note.

import { drawSign } from "./boards.js";
import { $, button, digits, el, put, say } from "./page.js";

export function dialogHead(dialog, title, ...more) {
  dialog.setAttribute("aria-label", title);
  return el("header", {}, el("h2", {}, title), more, button(null, say("Close"), () => dialog.close()));
}

export function drawRules(layout) {
  const dialog = $("#rules");
  const signs = layout.boards.flatMap((board) => (board.legend ?? []).map((face) => [face.term, () => drawSign(layout, board, face)]));
  const entry = ({ title, prose, points, code, term }) => [
    title && el("h4", { dir: "auto" }, term && new Map(signs).get(term)?.(), title),
    prose && el("p.prose", {}, prose),
    points.length && el("ul", {}, points.map((point) => el("li", { dir: "auto" }, point))),
    code && { code },
  ];
  // Only a sandbox table is sent any code.
  const draw = (withCode) => {
    const parts = (entries) => entries.flatMap(entry).map((part) => (part?.code ? withCode && el("pre", { dir: "ltr" }, part.code) : part));
    const sections = layout.rules.map(({ heading, entries }) => [heading, parts(entries).filter(Boolean)]);
    const hasCode = layout.rules.some(({ entries }) => entries.some(({ code }) => code));
    const toggle = () => {
      draw(!withCode);
      $("#show-code").focus();
    };
    put(
      dialog,
      dialogHead(dialog, layout.name, hasCode && button("show-code", say("Show the code"), toggle, { "aria-pressed": String(withCode) })),
      el("p", {}, layout.doc),
      sections.map(([heading, own]) => own.length && [el("h3", {}, heading), own]),
      el("h3", {}, say("Using this table")),
      el(
        "ul",
        {},
        el("li", {}, say("Whatever you can choose has a dashed ring. Click anything else to learn why you cannot.")),
        el("li", {}, say("An orange outline marks what the last move has changed.")),
        el("li", {}, say("Click a choice again to take it back.")),
        el("li", {}, say("To enlarge a card or a space, hold a finger on it, right-click it, or press Enlarge first.")),
        el("li", {}, say("With a keyboard, Tab and the arrows go from pick to pick, Enter takes one, and Escape goes back.")),
        el("li", {}, say("With Shift, the arrows reach everything on the table, and the question mark enlarges it.")),
      ),
    );
  };
  draw(false);
}

export function showTest({ text, test }) {
  const dialog = $("#typing");
  put(dialog, dialogHead(dialog, say("Make a test")), el("p", {}, text), el("pre", { dir: "ltr", tabindex: 0 }, test));
  dialog.showModal();
}

// `save` throws if the text is refused. The dialog then stays open, so that nothing typed is lost.
export function askForText({ title, about, value = "", longest, isLong, save }) {
  const dialog = $("#typing");
  const field = el(isLong ? "textarea" : "input", { id: "typed", maxlength: longest, dir: "auto", autocomplete: "off", rows: isLong && 4 });
  field.value = value;
  const error = el("p.error", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await save(field.value);
      dialog.close();
    } catch (refusal) {
      put(error, refusal.message);
    }
  };
  const limit = say("Up to {count} characters.", { count: digits(longest) });
  const send = el("button.primary", { id: "save-typed" }, say("Save"));
  put(dialog, dialogHead(dialog, title), el("form", { onsubmit }, el("label", { for: "typed" }, `${about} ${limit}`), field, error, send));
  dialog.showModal();
  field.focus();
}
