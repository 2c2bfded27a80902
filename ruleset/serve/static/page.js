// What both pages need: elements, words and requests. Text only ever goes in as text nodes.

export const $ = (selector) => document.querySelector(selector);

// `tag` may have classes, as in "div.card". In `props`, "--x" is a CSS variable and "onclick" a listener.
export function el(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElement(name), { class: classes.join(" "), ...props }, children);
}

export function svg(name, props, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), props, children);
}

function fill(node, props, children) {
  for (const [key, value] of Object.entries(props)) {
    if (value === undefined || value === null || value === false || value === "") continue;
    if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, key === "title" || key === "aria-label" ? withNames(value) : value);
  }
  return put(node, children);
}

export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean).map((child) => (typeof child === "string" ? withNames(child) : child)));
  return node;
}

// The server calls the players by their seats. Every text gets their own names as it is put on the page.
let withNames = (text) => text;

export function useNames(seats, names) {
  // A name in another direction of writing is isolated, so that it does not reorder its sentence.
  const isolated = (name) => (/[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(name) === Boolean(words.rightToLeft) ? name : `\u2068${name}\u2069`);
  const named = new Map(seats.flatMap((seat, n) => (names[n] ? [[seat, isolated(names[n])]] : [])));
  const choices = [...named.keys()].map((seat) => seat.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices})(?![\\p{L}\\p{N}])`, "gu");
  withNames = named.size ? (text) => text.replace(pattern, (seat) => named.get(seat)) : (text) => text;
}

// What a person has typed is shown exactly as it is.
export const verbatim = (text) => document.createTextNode(text);

export const button = (id, label, onclick, more = {}) => el("button", { type: "button", id, onclick, ...more }, label);

let words = { phrases: {}, digits: "0123456789" };

export function useWords(given) {
  words = given;
  document.documentElement.lang = given.language;
  document.documentElement.dir = given.rightToLeft ? "rtl" : "ltr";
}

export const digits = (number) => String(number).replace(/\d/g, (digit) => words.digits[digit]);

export function say(template, values = {}) {
  const told = (value) => (typeof value === "number" ? digits(value) : value);
  const line = words.phrases[template] ?? template;
  return line.replace(/\{(\w+)\}/g, (blank, name) => told(values[name]) ?? blank);
}

export function notice({ kind, title, detail }) {
  const sign = el("b", { "aria-hidden": "true" }, kind === "error" ? "! " : "✎ ");
  const close = el("button.small", { type: "button", onclick: () => node.remove() }, say("Close"));
  const node = el(`div.notice.${kind}`, {}, close, el("p", {}, sign, title), detail && el("pre", { dir: kind === "error" ? "ltr" : "auto" }, detail));
  return node;
}

export class Refusal extends Error {
  constructor(status, { error, detail }) {
    super(error);
    Object.assign(this, { status, detail });
  }
}

// Throws a Refusal if the server says no, and another error if it cannot be reached.
export async function request(path, body, signal) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const answer = await fetch(`${location.pathname}/${path}`, { ...(body && post), signal });
  const data = await answer.json();
  if (!answer.ok) throw new Refusal(answer.status, data);
  return { ...data, stamp: answer.headers.get("x-stamp") };
}

export function trouble(error) {
  const title = error instanceof Refusal ? error.message : say("The server does not answer. Trying again…");
  return { kind: "error", title, detail: error.detail };
}
