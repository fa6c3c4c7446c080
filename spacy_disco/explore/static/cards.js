// A card for each sentence. Words go in as text, and only the server's pictures as markup.

// A picture shrinks to fit until it is this small, and then it scrolls.
const SMALLEST_SCALE = 0.75;

export function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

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
  const width = Number(svg.getAttribute("width"));
  const section = element("section", { className }, title && element("h3", {}, title), svg);
  section.style.width = `${width * SMALLEST_SCALE}px`;
  section.style.maxWidth = `${width}px`;
  return section;
}

function panes(...sections) {
  return element("div", { className: "panes" }, ...sections);
}

function fact(text, className = "") {
  return element("span", { className }, text);
}

function download(markup) {
  const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`;
  return element("a", { href, download: "tree.svg" }, "Save as SVG");
}

function folded(title, content, open = false) {
  return element("details", { open }, element("summary", {}, title), content);
}

function phraseTable(phrases) {
  const hasScores = phrases.some((phrase) => phrase.score !== null);
  const row = (cell, label, score, text) => {
    const texts = hasScores ? [label, score, text] : [label, text];
    return element("tr", {}, ...texts.map((content) => element(cell, {}, content)));
  };
  const rows = phrases.map((phrase) => {
    const made = row("td", phrase.label, phrase.score?.toFixed(3), phrase.text);
    made.dataset.blocks = phrase.blocks.map((block) => block.join("-")).join(" ");
    made.classList.toggle("gapped", phrase.blocks.length > 1);
    return made;
  });
  return element("table", {}, row("th", "Label", "Score", "Words"), ...rows);
}

function card(sentence, facts, ...rest) {
  const heading = element("h2", { dir: "auto" }, ...words(sentence));
  return element("article", {}, heading, element("p", { className: "facts" }, ...facts), ...rest);
}

export function parsedCard(sentence) {
  const gaps = sentence.phrases.filter((phrase) => phrase.blocks.length > 1).length;
  const facts = [
    sentence.score !== null && fact(`Score of the tree: ${sentence.score.toPrecision(2)}`),
    fact(`${counted(gaps, "phrase")} with a gap`),
    sentence.in_pieces && fact("Too long to parse whole, so parsed in pieces"),
    !sentence.actions && fact("No word has to move, so the action graph is empty"),
    download(sentence.tree),
  ];
  const order = [fact("In the new order: ", "facts"), ...words(sentence, sentence.order)];
  return card(
    sentence,
    facts,
    panes(
      pane("tree", "Tree", sentence.tree),
      sentence.actions && pane("actions", "Action graph", sentence.actions),
    ),
    sentence.actions && element("p", { className: "order" }, ...order),
    folded("Phrases", phraseTable(sentence.phrases)),
    folded("Brackets", element("pre", {}, sentence.brackets)),
  );
}

export function treebankCard(sentence) {
  const id = sentence.id && sentence.id !== String(sentence.number) ? `, id ${sentence.id}` : "";
  const place = fact(`Sentence ${sentence.number}${id}`);
  if (sentence.tree) {
    return card(
      sentence,
      [place, download(sentence.tree)],
      panes(pane("tree", null, sentence.tree)),
      folded("Brackets", element("pre", {}, sentence.brackets)),
    );
  }
  const { missed, wrong, wrong_tags: tags } = sentence;
  const facts = [
    place,
    missed && fact(`${counted(missed, "phrase")} missed`, "missed"),
    wrong && fact(`${counted(wrong, "phrase")} wrong`, "wrong"),
    !missed && !wrong && fact("The same phrases"),
    tags && fact(`${counted(tags, "tag")} wrong`, "wrong"),
  ];
  const gold = pane("gold", "Gold", sentence.gold);
  return card(sentence, facts, panes(gold, pane("predicted", "Predicted", sentence.predicted)));
}

// Scroll a picture that is wider than its card to its first mark.
export function revealMark(article) {
  const frame = article.querySelector(".panes");
  const mark = frame.querySelector(".marked rect")?.getBoundingClientRect();
  const { left, right, width } = frame.getBoundingClientRect();
  if (mark && mark.right > right) frame.scrollLeft = mark.left - left - width / 2;
}
