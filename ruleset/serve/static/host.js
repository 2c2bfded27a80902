// The host's page: each table's links, and a form for another table.

import { once } from "./clicks.js";
import { $, digits, el, notice, put, request, say, trouble, useWords } from "./page.js";

const botName = (name) => (name === "human" ? say("a person") : name);

function drawTable({ number, moves, over, seats }) {
  const rows = seats.map(({ name, bot, token }) => {
    const href = `${location.origin}/seat/${token}`;
    const link = token && el("a", { href, target: "_blank", dir: "ltr" }, href);
    return el("li", {}, el("b", {}, name), el("span.tag", {}, botName(bot)), link && bot !== "human" && say("Watch"), link);
  });
  const state = over ? say("over") : say("moves so far: {count}", { count: moves });
  const title = el("h2", {}, say("Table {number}", { number: number + 1 }));
  return el("section.panel", {}, el("div.who", {}, title, el("span.tag", {}, state)), el("ul", {}, rows));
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
  const open = () => once(() => load({ seats: [...seats.querySelectorAll("select")].map((one) => one.value) }));
  const button = el("button.option", { type: "button", id: "open-table", onclick: open }, say("Open the table"));
  return el("section.panel", {}, el("h2", {}, say("A new table")), el("label", {}, say("Players"), count), seats, button);
}

async function load(body) {
  try {
    const room = await request("tables", body);
    useWords(room);
    document.title = room.name;
    put($("#top"), el("h1", {}, room.name));
    put($("#notices"));
    const warning = el("p", {}, say("Give each person their own link. It shows their cards to whoever has it."));
    put($("main"), warning, room.tables.map(drawTable), drawForm(room));
  } catch (error) {
    put($("#notices"), notice(trouble(error)));
  }
}

load();
