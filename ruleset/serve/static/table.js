// One seat's page: follows the game, and sends what the person does.

import { Choosing } from "./choosing.js";
import { isBusy, once, sleep } from "./clicks.js";
import { askForText, drawRules, showTest } from "./dialogs.js";
import { enlarge, listenForEnlarging } from "./enlarge.js";
import { flyPieces, markLastMove } from "./motion.js";
import { $, button, el, notice, put, request, say, trouble, useNames, useWords } from "./page.js";
import { bringIntoView, focusFirst, listenToKeys, offer } from "./picks.js";
import { drawScene } from "./scene.js";
import { drawStepper } from "./stepper.js";

const RETRY_MS = 1000;
const HIDDEN_MS = 3000;
const MOST_RECENT = 3; // lines of the log, which a screen reader says with the prompt

let layout; // what stays the same until the spec is edited
let live; // the game as it is now
let shown; // the same, or an earlier position of a finished game
let before; // the position shown before that
let choosing;
let remark; // a hint, or why something cannot be chosen
let refusal; // of the person's last request
let outage;
let noticed;
let wantedStep;
let byKeyboard = false;
let enlarging = false; // whether the next click enlarges a thing
const opened = new Set();
const zooms = new Map();

async function accept(view) {
  if (view.layout !== layout?.stamp) {
    const fresh = await request("layout");
    if (fresh.stamp !== view.layout) return; // edited again, so another view is on its way
    useWords((layout = fresh));
    put($("#stepper"));
  }
  if (view.stamp === live?.stamp) return;
  useNames(layout.seats.map(({ name }) => name), view.players.map(({ name }) => name));
  const names = (one) => JSON.stringify([one?.layout, one?.players.map(({ name }) => name)]);
  if (names(view) !== names(live)) drawRules(layout);
  const hasMoved = view.changes !== live?.changes;
  if (hasMoved) {
    choosing = new Choosing(view);
    refusal = remark = wantedStep = undefined;
    before = shown;
  }
  live = view;
  // A note or a name leaves a review at the move that it shows.
  if (wantedStep === undefined) show(view, hasMoved);
  else await goTo(wantedStep);
  document.dispatchEvent(new Event("viewed"));
}

function show(view, hasMoved) {
  shown = view;
  draw();
  if (hasMoved && view.question) bringIntoView();
  if (hasMoved && before && view.step > before.step) flyPieces(layout, view);
}

function draw() {
  const wanted = new Set(choosing.asked.flatMap(({ options }) => options.map(({ key }) => key)));
  const focused = document.activeElement.id;
  drawTop();
  drawScene(layout, shown, { opened, zooms, wanted, redraw: draw });
  markLastMove(layout, before, shown);
  offer(layout, choosing.question, choosing.steps, remark?.keys ?? [], { choose, goBack, redraw, tell });
  drawStatus(choosing.question);
  drawRemark();
  drawStepper(shown, goTo);
  drawNotices();
  document.body.dataset.changes = live.changes;
  if (focused && focused !== "back") document.getElementById(focused)?.focus();
  if (byKeyboard && document.activeElement === document.body) ($("#place") ? $("#place").focus() : focusFirst());
}

function drawTop() {
  const dimmed = { class: live.undo === "refused" && "dimmed" }; // a click says why
  document.title = live.question ? `● ${layout.name}` : layout.name;
  document.body.classList.toggle("enlarging", enlarging);
  put(
    $("#top"),
    el("h1", {}, layout.name),
    shown.phase && el("span.tag", { id: "phase" }, shown.phase),
    shown.round && el("span.tag", { id: "round" }, shown.round),
    el(
      "nav",
      {},
      live.undo && button("undo", say("Undo"), () => send("undo"), dimmed),
      live.again && button("again", say("New game"), dealAgain),
      live.test && button("test", say("Make a test"), makeTest),
      live.question && button("hint", say("Hint"), askForHint),
      live.seated && button("name", say("Name"), giveName),
      live.seated && button("note", say("Note"), leaveNote),
      button("enlarge", say("Enlarge"), () => setEnlarging(!enlarging), { "aria-pressed": String(enlarging) }),
      button("show-rules", say("Rules"), () => $("#rules").showModal(), { class: "primary" }),
    ),
  );
}

function drawStatus(question) {
  const who = layout.seats[shown.player]?.name;
  const since = shown.log.slice(Math.max(0, shown.log.findLastIndex(([kind]) => kind === "move")));
  const recent = since.filter(([kind]) => kind === "move" || kind === "aside").slice(-MOST_RECENT).map(([, text]) => text).join(" ");
  const badges = shown.players[shown.player]?.badges.map((badge) => el("span.tag.marked", {}, badge));
  let [main, rest] = [say("Waiting for {who}", { who }), ""];
  if (question) {
    main = `${shown.isOwnTurn ? say("Your turn.") : say("Your choice.")} ${question.prompt}`;
    const picked = choosing.chosen.filter(({ kind }) => kind === "pick").map(({ label }) => label);
    const chosen = picked.length && say("Chosen: {picks}.", { picks: picked.join(say(", ")) });
    rest = [chosen, question.price && say("It costs {price}.", { price: question.price }), question.about].filter(Boolean).join(" ");
  } else if (shown.result.length) {
    [main, rest] = [shown.result.at(-1), shown.result.slice(0, -1).join(" ")];
  } else if (shown.openBook) {
    main = say("{who} is to move.", { who });
  }
  put($("#status"), el("span.unseen", {}, recent), el("div", {}, badges, el("strong", {}, main)), rest && el("span.about", {}, rest));
  $("#bar").classList.toggle("asking", Boolean(question));
}

function drawRemark() {
  const { text, node } = enlarging ? { text: say("Click a card, a space or a button to enlarge it.") } : (remark ?? {});
  put($("#remark"), text && el("span", {}, text), node?.matches(".told") && button("enlarge-it", say("Enlarge"), () => enlarge(layout, node), { class: "small" }));
}

// Only when they change, or a screen reader would say them again.
function drawNotices() {
  const notices = [outage, refusal, ...(live?.notices ?? [])].filter(Boolean);
  if (JSON.stringify(notices) !== noticed) put($("#notices"), notices.map(notice));
  noticed = JSON.stringify(notices);
}

function act(work) {
  return once(async () => {
    try {
      refusal = undefined;
      remark = remark?.keys && remark; // A hint stays until the move is made.
      drawRemark();
      drawNotices();
      return await work();
    } catch (error) {
      refusal = trouble(error);
      draw();
    }
  });
}

async function change(path, body) {
  const { changes } = await request(path, body);
  while (live.changes < changes && !outage) await Promise.race([nextEvent("viewed"), sleep(RETRY_MS)]);
}

const send = (path) => act(() => change(path, { changes: live.changes }));

const makeTest = () => act(async () => showTest(await request("test", { changes: live.changes })));

function dealAgain() {
  if (!isBusy() && confirm(say("Start a new game? It replaces this one for everyone at the table."))) send("again");
}

function choose(key, via) {
  const own = choosing;
  return act(async () => {
    const move = await own.choose({ key, via });
    if (move) return change("move", { changes: own.changes, move });
    draw();
    bringIntoView();
    return { unfinished: true };
  });
}

// A click on something unlit takes a choice back or changes one. Failing those, it says why it does nothing.
function clickUnlit({ target }) {
  const node = !target.closest("button") && target.closest("[data-key], .told");
  if (!node) return;
  if (!node.dataset.key) return enlarge(layout, node);
  const seat = node.closest(".player")?.querySelector(".who.lit");
  if (seat && !node.matches(".chosen")) return seat.click(); // A player's whole panel stands for them.
  const site = node.closest(".cell, .site");
  const nodes = site ? [node, site, ...site.querySelectorAll(".thing")] : [node];
  const own = choosing;
  act(async () => {
    if (!own.question) {
      remark = { text: live.openBook ? say("The game is over.") : say("It is not your turn."), node };
    } else if ((await own.takeBack(nodes)) || (await own.change(nodes))) {
      draw();
    } else {
      const text = await own.whyNot(node);
      if (own === choosing) remark = { text, node };
    }
    drawRemark();
    return { unfinished: true };
  });
}

function goBack() {
  if (enlarging) return setEnlarging(false);
  if (isBusy() || choosing.asked.length < 2) return;
  choosing.asked.pop();
  redraw();
}

function redraw() {
  remark = remark?.keys && remark;
  draw();
}

function tell(text) {
  remark = { text };
  drawRemark();
}

function setEnlarging(value) {
  enlarging = value;
  draw();
}

function enlargeIfAsked(event) {
  const node = enlarging && event.target.closest(":is(main, #bar) .told");
  if (!node) return;
  event.stopPropagation();
  setEnlarging(false);
  enlarge(layout, node);
}

function askForHint() {
  const own = choosing;
  return act(async () => {
    remark = { text: say("A bot is thinking…") };
    drawRemark();
    const hint = await request("hint", { changes: own.changes }).finally(() => (remark = undefined));
    if (own === choosing) remark = hint;
    draw();
    return { unfinished: true };
  });
}

function giveName() {
  const about = say("Everyone at the table sees it.");
  askForText({ title: say("Your name"), about, value: live.players[live.seat].name, longest: layout.limits.name, save: (name) => request("name", { name }) });
}

function leaveNote() {
  const { step } = shown;
  const about = say("It is saved with the game. The others see it once the game is over.");
  askForText({ title: say("A note on move {step}", { step }), about, longest: layout.limits.note, isLong: true, save: (text) => request("note", { step, text }) });
}

async function goTo(step) {
  wantedStep = step;
  try {
    const view = await request(`review?step=${step}`);
    if (step !== wantedStep || view.changes !== live.changes) return;
    [before, remark] = [shown];
    show(view, view.step === before.step + 1);
  } catch (error) {
    refusal = trouble(error);
    draw();
  }
}

// A browser has only six connections to a server, so a tab out of sight does not hold one open.
async function follow() {
  let poll;
  document.addEventListener("visibilitychange", () => document.hidden && poll.abort());
  for (;;) {
    poll = new AbortController();
    try {
      const after = document.hidden || outage ? "" : (live?.stamp ?? "");
      await accept(await request(`view?after=${after}`, undefined, poll.signal));
      if (outage) [outage, refusal] = [];
      drawNotices();
      if (document.hidden) await Promise.race([sleep(HIDDEN_MS), nextEvent("visibilitychange")]);
    } catch (error) {
      if (error.name === "AbortError") continue;
      outage = trouble(error);
      drawNotices();
      await sleep(RETRY_MS);
    }
  }
}

const nextEvent = (name) => new Promise((wake) => document.addEventListener(name, wake, { once: true }));

document.addEventListener("keydown", () => (byKeyboard = true), true);
document.addEventListener("pointerdown", () => (byKeyboard = false), true);
document.addEventListener("click", enlargeIfAsked, true);
$("main").addEventListener("click", clickUnlit);
// What is scrolled into view must not end up under the bar.
new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--dock", `${target.offsetHeight}px`)).observe($("#dock"));
listenToKeys(goBack, (node) => enlarge(layout, node));
listenForEnlarging((node) => enlarge(layout, node));
follow();
