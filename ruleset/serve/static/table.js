// One seat's page: follows the game, and sends what the person does.

import { isBusy, once, sleep } from "./clicks.js";
import { $, el, notice, put, request, say, trouble, useWords } from "./page.js";
import { bringIntoView, focusFirst, listenToKeys, offer } from "./picks.js";
import { drawRules, drawScene, markChanges } from "./scene.js";
import { drawStepper } from "./stepper.js";

const RETRY_MS = 1000;
const HIDDEN_MS = 3000;
const MOST_RECENT = 3; // lines of the log, beside the prompt

let layout; // what stays the same until the spec is edited
let live; // the game as it is now
let shown; // the same, or an earlier position of a finished game
let before; // the position shown before that
let asked = []; // the questions on the way to a move, each with the choices that led to it
let refusal; // of the person's last request
let outage;
let noticed;
let wantedStep;
let byKeyboard = false;
const opened = new Set();
const zooms = new Map();

async function accept(view) {
  if (view.layout !== layout?.stamp) {
    const fresh = await request("layout");
    if (fresh.stamp !== view.layout) return; // edited again, so another view is on its way
    useWords((layout = fresh));
    drawRules(layout);
    put($("#stepper"));
  }
  if (view.stamp === live?.stamp) return;
  if (view.changes !== live?.changes) {
    asked = view.question ? [{ ...view.question, path: [] }] : [];
    refusal = wantedStep = undefined;
    before = shown;
  }
  shown = live = view;
  draw();
  document.dispatchEvent(new Event("viewed"));
}

function draw() {
  const question = asked.at(-1);
  const wanted = new Set(asked.flatMap(({ options }) => options.map(({ key }) => key)));
  const focused = document.activeElement.id;
  drawTop();
  drawScene(layout, shown, { opened, zooms, wanted, redraw: draw });
  markChanges(layout, before, shown);
  offer(layout, question, question?.path ?? [], { choose, goBack, redraw: draw });
  drawStatus(question);
  drawStepper(shown, goTo);
  drawNotices();
  document.body.dataset.changes = live.changes;
  if (focused && focused !== "back") document.getElementById(focused)?.focus();
  if (byKeyboard && document.activeElement === document.body) ($("#place") ? $("#place").focus() : focusFirst());
}

function drawTop() {
  const button = (id, name, onclick, more) => el("button", { type: "button", id, onclick, ...more }, name);
  const dimmed = { class: live.undo === "refused" && "dimmed" }; // a click says why
  document.title = live.question ? `● ${layout.name}` : layout.name;
  put(
    $("#top"),
    el("h1", {}, layout.name),
    shown.phase && el("span.tag", { id: "phase" }, shown.phase),
    el(
      "nav",
      {},
      live.undo && button("undo", say("Undo"), () => send("undo"), dimmed),
      live.again && button("again", say("New game"), dealAgain),
      button("show-rules", say("Rules"), () => $("#rules").showModal()),
    ),
  );
}

function drawStatus(question) {
  const who = layout.seats[shown.player]?.name;
  const picked = asked.slice(1).map(({ path }, n) => asked[n].options.find(({ key }) => key === path.at(-1)));
  const since = shown.log.slice(Math.max(0, shown.log.findLastIndex(([kind]) => kind === "move")));
  const lastMove = since.filter(([kind]) => kind !== "phase").slice(-MOST_RECENT).map(([, text]) => text).join(" ");
  let [main, rest] = [say("Waiting for {who}", { who }), lastMove];
  if (question) {
    main = `${say("Your turn.")} ${question.prompt}`;
    rest = picked.filter(({ kind }) => kind === "pick").map(({ label }) => label).join(say(", ")) || lastMove;
  } else if (shown.result.length) {
    [main, rest] = [shown.result.at(-1), shown.result.slice(0, -1).join(" ")];
  } else if (shown.openBook) {
    main = say("{who} is to move.", { who });
  }
  put($("#status"), el("strong", {}, main), rest && el("span", {}, rest));
  $("#bar").classList.toggle("asking", Boolean(question));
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

function dealAgain() {
  if (!isBusy() && confirm(say("Start a new game? It replaces this one for everyone at the table."))) send("again");
}

function choose(key) {
  const { changes } = live;
  const path = [...asked.at(-1).path, key];
  return act(async () => {
    const question = await request("pick", { changes, path });
    if (question.move) return change("move", { changes, move: question.move });
    if (changes === live.changes) asked.push({ ...question, path });
    draw();
    bringIntoView();
    return { unfinished: true };
  });
}

function goBack() {
  if (isBusy() || asked.length < 2) return;
  asked.pop();
  draw();
}

async function goTo(step) {
  wantedStep = step;
  try {
    const view = await request(`review?step=${step}`);
    if (step !== wantedStep || view.changes !== live.changes) return;
    [before, shown] = [shown, view];
  } catch (error) {
    refusal = trouble(error);
  }
  draw();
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
listenToKeys(goBack);
follow();
