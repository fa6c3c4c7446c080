// The address holds all that was asked, so reloading, going back and bookmarks work.

import { counted, parsedCard, revealMark, treebankCard } from "./cards.js";

const MODEL = -1;
const VIEWS = ["parse", "search", "compare"];
const find = (id) => document.getElementById(id);
const [parseForm, browseForm, pager] = ["parse-form", "browse-form", "pager"].map(find);

let overview;
let view;
let latest = 0;

async function ask(question, request) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(request);
  const response = await fetch(question, { method: "POST", headers, body }).catch(() => {
    throw new Error("spacy-disco explore doesn't answer. Is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function asked() {
  return new URLSearchParams(location.hash.slice(1));
}

function go(state) {
  const before = location.hash;
  location.hash = new URLSearchParams(state).toString();
  if (location.hash === before) show();
}

function submit(form) {
  go([["view", view], ...new FormData(form)]);
}

function turnTo(page) {
  const state = asked();
  state.set("view", view);
  state.set("page", page);
  go(state);
}

// What the program must be started with for a view to work, if it was not.
function lacking(name) {
  const [files, model] = [overview.treebanks.length, overview.model !== null];
  if (name === "parse" && !model) return "To parse text, start spacy-disco explore with --model.";
  if (name === "search" && !files) return "To search, start spacy-disco explore with a treebank.";
  if (name === "compare" && files + model < 2) {
    return "To compare, start spacy-disco explore with gold trees, and predicted trees or --model.";
  }
  return null;
}

function fillIn(state) {
  view = VIEWS.includes(state.get("view")) ? state.get("view") : VIEWS.find((name) => !lacking(name));
  for (const name of VIEWS) find(`${name}-tab`).ariaCurrent = name === view ? "page" : null;
  parseForm.hidden = view !== "parse" || Boolean(lacking(view));
  browseForm.hidden = view === "parse" || Boolean(lacking(view));
  for (const field of (view === "parse" ? parseForm : browseForm).querySelectorAll("[name]")) {
    if (state.has(field.name)) field.value = state.get(field.name);
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  const { predicted, show } = browseForm.elements;
  for (const label of browseForm.querySelectorAll(".comparing")) label.hidden = view !== "compare";
  predicted.disabled = view !== "compare";
  show.disabled = predicted.disabled || Number(predicted.value) === MODEL;
  if (Number(predicted.value) === MODEL) show.value = "all";
  find("treebank-name").textContent = view === "compare" ? "Gold" : "Treebank";
}

async function parse() {
  const text = parseForm.elements.text.value;
  const { sentences } = await ask("parse", { text });
  const status = sentences.length ? "Point at a phrase or an arc to see its words." : "";
  return { cards: sentences.map(parsedCard), status };
}

async function browse(state) {
  const fields = Object.fromEntries(new FormData(browseForm));
  const request = { ...fields, page: Math.trunc(Number(state.get("page"))) || 1 };
  for (const name of ["treebank", "predicted"]) if (name in fields) request[name] = Number(fields[name]);
  const { sentences, count, hits, scores, page, pages } = await ask("browse", request);
  let status = `${counted(count, "sentence")}.`;
  if (fields.pattern.trim()) status = count ? `${counted(hits, "hit")} in ${status}` : "No hits.";
  if (scores) {
    const [f1, disco, exact] = [scores.f1, scores.disco_f1, scores.exact_match].map(
      (score) => score?.toFixed(2) ?? "n/a",
    );
    status += ` Whole treebank: F1 ${f1}, discontinuous F1 ${disco}, exact match ${exact}.`;
  }
  return { cards: sentences.map(treebankCard), status, page, pages };
}

function display({ cards = [], status = "", error = "", page = 1, pages = 1 }) {
  find("error").hidden = !error;
  find("error").textContent = error;
  find("status").textContent = status;
  find("results").replaceChildren(...cards);
  find("results").ariaBusy = "false";
  cards.forEach(revealMark);
  pager.hidden = pages < 2;
  pager.querySelector("span").textContent = pages;
  Object.assign(pager.elements.page, { value: page, defaultValue: page, max: pages });
  pager.elements.previous.disabled = page === 1;
  pager.elements.next.disabled = page === pages;
  scrollTo(0, 0);
}

async function show() {
  const turn = ++latest;
  const state = asked();
  fillIn(state);
  if (lacking(view)) return display({ status: lacking(view) });
  // An address that names only the view is completed from the form, so that going back restores it.
  const fields = new FormData(view === "parse" ? parseForm : browseForm);
  for (const [name, value] of [["view", view], ...fields]) state.set(name, value);
  history.replaceState(null, "", `#${state}`);
  find("results").ariaBusy = "true";
  find("status").textContent = "Working…";
  const answer = view === "parse" ? parse() : browse(state);
  const result = await answer.catch((error) => ({ error: error.message }));
  if (turn === latest) display(result);
}

function listen() {
  for (const form of [parseForm, browseForm, pager]) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (form === pager) turnTo(pager.elements.page.value);
      else submit(form);
    });
  }
  for (const select of browseForm.querySelectorAll("select")) {
    select.addEventListener("change", () => submit(browseForm));
  }
  parseForm.elements.text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit(parseForm);
  });
  const { previous, page, next } = pager.elements;
  previous.addEventListener("click", () => turnTo(Number(page.defaultValue) - 1));
  next.addEventListener("click", () => turnTo(Number(page.defaultValue) + 1));
  addEventListener("hashchange", show);
}

async function start() {
  overview = await ask("overview", {});
  const { treebank, predicted } = browseForm.elements;
  const files = overview.treebanks.map(({ name }) => name.split(/[\\/]/).findLast(Boolean));
  const areDistinct = new Set(files).size === files.length;
  overview.treebanks.forEach(({ name, size }, number) => {
    const text = `${areDistinct ? files[number] : name} (${size.toLocaleString("en")})`;
    for (const select of [treebank, predicted]) select.add(new Option(text, number));
  });
  if (overview.model !== null) {
    predicted.add(new Option(`The parser ${overview.model}`, MODEL));
    find("model").textContent = `Parser: ${overview.model}`;
  }
  predicted.selectedIndex = 1;
  parseForm.elements.text.maxLength = overview.max_characters;
  listen();
  await show();
  if (view === "parse") parseForm.elements.text.focus();
}

start().catch((error) => display({ error: error.message }));
