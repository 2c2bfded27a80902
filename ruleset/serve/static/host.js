// The host's page: each table's links, and a form for another table.

import { once, sleep } from "./clicks.js";
import { $, button, digits, el, notice, put, request, say, trouble, useWords, verbatim } from "./page.js";

const REFRESH_MS = 1000;
const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
const botName = (name) => (name === "human" ? say("a person") : name);

// A seat's link and QR code are made once, so that a refresh neither fetches them again nor takes the focus.
const links = new Map();

function drawLink(token, name) {
  const href = `${location.origin}/seat/${token}`;
  const src = `${location.pathname}/qr?seat=${token}&scheme=${location.protocol}`;
  if (!links.has(token)) links.set(token, [el("a", { href, target: "_blank", dir: "ltr" }, href), el("img.qr", { src, alt: say("The link of {who}, as a QR code", { who: name }) })]);
  return links.get(token);
}

function drawTable({ number, moves, over, closed, player, seats }) {
  const rows = seats.map(({ name, person, bot, token }, seat) => {
    const tags = [el("span.tag", {}, botName(bot)), seat === player && el("span.tag.strong", {}, say("to move")), token && bot !== "human" && say("Watch")];
    return el("li", {}, el("b", {}, name), person && el("bdi", {}, verbatim(person)), tags, token && drawLink(token, name));
  });
  const state = closed ? say("closed") : over ? say("over") : say("moves so far: {count}", { count: moves });
  const title = el("h2", {}, say("Table {number}", { number: number + 1 }));
  const toggle = button(`close-${number}`, closed ? say("Open it again") : say("Close the table"), () => once(() => load("close", { table: number, closed: !closed })));
  return el("section.panel", {}, el("div.who", {}, title, el("span.tag", {}, state), toggle), !closed && el("ul", {}, rows));
}

function drawForm({ counts, bots }) {
  const select = (values, name) => el("select", {}, values.map((value) => el("option", { value }, name(value))));
  const count = select(counts, digits);
  const seats = el("div.seats");
  const fillSeats = () => {
    const labels = Array.from({ length: count.value }, (_, seat) => {
      const choice = select(bots, botName);
      choice.value = seats.querySelectorAll("select")[seat]?.value ?? bots[Math.min(seat, 1)];
      return el("label", {}, say("P{number}", { number: seat + 1 }), choice);
    });
    put(seats, labels);
  };
  count.addEventListener("change", fillSeats);
  fillSeats();
  const open = () => once(() => load("tables", { seats: [...seats.querySelectorAll("select")].map((one) => one.value) }));
  const submit = button("open-table", say("Open the table"), open, { class: "option" });
  return el("section.panel", {}, el("h2", {}, say("A new table")), el("label", {}, say("Players"), count), seats, submit);
}

const drawn = {};

// Draws a part of the page only if its data has changed, so that a form keeps what has been chosen in it.
function update(id, data, draw) {
  if (drawn[id] === JSON.stringify(data)) return;
  drawn[id] = JSON.stringify(data);
  const focused = document.activeElement.id;
  put($(`#${id}`), draw());
  document.getElementById(focused)?.focus();
}

let requests = 0;

async function load(path = "tables", body = undefined) {
  const number = ++requests;
  try {
    const room = await request(path, body);
    if (number !== requests && !body) return; // A later answer is on its way.
    useWords(room);
    document.title = room.name;
    const local = isLocal && say("These links work only on this machine. For other devices, serve with --host 0.0.0.0.");
    update("top", room.name, () => el("h1", {}, room.name));
    update("advice", room.language, () => [say("Give each person their own link. It shows their cards to whoever has it."), " ", local]);
    update("tables", room.tables, () => room.tables.map(drawTable));
    update("form", [room.counts, room.bots], () => drawForm(room));
    if (body || $("#notices .outage")) put($("#notices"));
  } catch (error) {
    put($("#notices"), notice(trouble(error)));
    $("#notices .notice").classList.toggle("outage", !body);
  }
}

for (;;) {
  if (!document.hidden || !drawn.top) await load();
  await sleep(REFRESH_MS);
}
