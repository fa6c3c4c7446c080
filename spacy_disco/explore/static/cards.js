// A card for each sentence.

import { button, counted, element } from "./elements.js";
import { shortName } from "./forms.js";
import { copyTask, pictureTasks, tools } from "./saving.js";

function words(sentence, order = sentence.words.keys()) {
  const hits = new Set(sentence.hit_words);
  return [...order].flatMap((index) => {
    const word = element("span", { className: hits.has(index) ? "hit" : "" }, sentence.words[index]);
    word.dataset.word = index;
    return [word, " "];
  });
}

function pane(className, title, markup) {
  const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", title ?? "Tree");
  const section = element("section", { className }, title && element("h3", {}, title), svg);
  section.style.setProperty("--width", svg.getAttribute("width"));
  return section;
}

function panes(...sections) {
  return element("div", { className: "panes" }, ...sections);
}

// Two trees at one scale and under each other, so that their words line up.
function pair(...sections) {
  const frame = element("div", { className: "panes pair" }, ...sections);
  const sizes = (side) => sections.map((part) => Number(part.lastChild.getAttribute(side)));
  frame.style.setProperty("--widest", Math.max(...sizes("width")));
  frame.style.setProperty("--height", sizes("height").reduce((sum, height) => sum + height));
  return frame;
}

function enlarging(frame) {
  const toggle = () => (made.ariaPressed = frame.classList.toggle("large"));
  const made = button("Full size", toggle, { ariaPressed: false });
  return made;
}

function fact(text, className = "") {
  return element("span", { className }, text);
}

function folded(title, content, open = false) {
  return element("details", { open }, element("summary", {}, title), content);
}

// Without the columns that would be empty.
function nodeTable(nodes) {
  const columns = Object.entries({
    Difference: (node) => node.difference && fact(node.difference, node.difference.split(" ")[0]),
    Label: (node) => element("span", { className: "label" }, node.label),
    Function: (node) => node.function,
    Head: (node) => node.head,
    Score: (node) => node.score?.toFixed(3),
    Words: (node) => node.text,
  }).filter(([, content]) => nodes.some(content));
  const rows = nodes.map((node) => {
    const row = element("tr", {}, ...columns.map(([, content]) => element("td", {}, content(node))));
    row.dataset.blocks = node.blocks.map((block) => block.join("-")).join(" ");
    row.classList.toggle("gapped", node.blocks.length > 1);
    return row;
  });
  const head = element("tr", {}, ...columns.map(([name]) => element("th", {}, name)));
  return element("div", { className: "table" }, element("table", {}, head, ...rows));
}

function card(sentence, facts, frame, tasks, ...rest) {
  const heading = element("h2", { dir: "auto" }, ...words(sentence));
  const buttons = tools(tasks);
  buttons.prepend(enlarging(frame));
  const about = element("p", { className: "facts" }, ...facts);
  return element("article", {}, heading, about, frame, buttons, ...rest);
}

function treeCard(sentence, facts, frame, tasks, ...rest) {
  return card(
    sentence,
    facts,
    frame,
    { ...tasks, "Copy brackets": copyTask(sentence.brackets) },
    ...rest,
    folded("Phrases", nodeTable(sentence.phrases)),
    folded("Brackets", element("pre", {}, sentence.brackets)),
  );
}

export function parsedCard(sentence, place, request) {
  const gaps = sentence.phrases.filter((phrase) => phrase.blocks.length > 1).length;
  const facts = [
    request.scores && sentence.score !== null && fact(`Score of the tree: ${sentence.score.toPrecision(2)}`),
    fact(`${counted(gaps, "phrase")} with a gap`),
    sentence.in_pieces && fact("Too long to parse whole, so parsed in pieces"),
    !sentence.actions && fact("No word has to move, so the action graph is empty"),
  ];
  const order = [fact("In the new order: ", "facts"), ...words(sentence, sentence.order)];
  return treeCard(
    sentence,
    facts,
    panes(
      pane("tree", "Tree", sentence.tree),
      sentence.actions && pane("actions", "Action graph", sentence.actions),
    ),
    pictureTasks(request, place, [place + 1, ...sentence.words.slice(0, 6)]),
    sentence.actions && element("p", { className: "order" }, ...order),
  );
}

export function treebankCard(sentence, place, request) {
  const id = sentence.id && sentence.id !== String(sentence.number) ? `, id ${sentence.id}` : "";
  const number = fact(`Sentence ${sentence.number}${id}`);
  const name = [shortName(request.treebank).replace(/(?<=.)\.\w+$/, "").slice(0, 36), sentence.number];
  if (sentence.tree) {
    const frame = panes(pane("tree", null, sentence.tree));
    return treeCard(sentence, [number], frame, pictureTasks(request, place, name));
  }
  const { missed, wrong, wrong_tags: tags, differences } = sentence;
  const facts = [
    number,
    missed && fact(`${counted(missed, "phrase")} missed`, "missed"),
    wrong && fact(`${counted(wrong, "phrase")} extra`, "extra"),
    !missed && !wrong && fact("The same phrases"),
    tags && fact(`${counted(tags, "tag")} wrong`, "extra"),
  ];
  return card(
    sentence,
    facts,
    pair(pane("gold", "Gold", sentence.gold), pane("predicted", "Predicted", sentence.predicted)),
    pictureTasks(request, place, [...name, "compared"]),
    differences.length && folded("Missed and extra", nodeTable(differences), true),
  );
}

// Scroll a picture that is wider than its card to its first mark.
export function revealMark(article) {
  const frame = article.querySelector(".panes");
  const mark = frame.querySelector(".marked rect")?.getBoundingClientRect();
  const { left, right, width } = frame.getBoundingClientRect();
  if (mark && mark.right > right) frame.scrollLeft = mark.left - left - width / 2;
}
