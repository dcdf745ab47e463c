// Filters the pairs, and draws the one that the address names.

const problems = JSON.parse(byId("data").textContent);
const TONES = 4;

// The link of the pair that is open, to which the reader returns.
let openLink = null;

const linkOf = (problem, rank) => document.querySelector(`.pair a[href="#${problem}-${rank}"]`);

// One program, and the nodes of each file's lines.
function side(program) {
  const lines = program.files.map(([, texts]) => texts.map((text) => element("div", { class: "line" }, text)));
  const files = program.files.flatMap(([name], index) => [
    element("h3", { class: "heading" }, name),
    element("div", { class: "lines" }, lines[index]),
  ]);
  const source = element("div", { class: "source", tabindex: 0 }, files);
  const caption = element("figcaption", {}, element("b", {}, program.contestant), " ", element("span", { class: "note" }, program.name));
  return { lines, source, figure: element("figure", {}, caption, source) };
}

function span({ lines }) {
  const [first, last] = [lines[0] + 1, lines.at(-1) + 1];
  return first === last ? `${first}` : `${first}–${last}`;
}

// Marks a part on both sides, and gives the button that brings it into view.
function linkPart(part, index, sides) {
  const tone = `tone-${index % TONES}`;
  const button = element("button", { class: `mark ${tone}`, "aria-pressed": false }, part.map(span).join(" ↔ "));
  const nodes = part.map(({ file, lines }, at) => lines.map((line) => sides[at].lines[file][line]));

  button.onclick = () => {
    for (const line of document.querySelectorAll(".chosen")) line.classList.remove("chosen");
    for (const other of button.parentNode.children) other.ariaPressed = other === button;
    nodes.forEach((lines, at) => {
      for (const line of lines) line.classList.add("chosen");
      sides[at].source.scrollTop = lines[0].offsetTop - 40;
    });
  };
  for (const line of nodes.flat().filter((line) => !line.onclick)) {
    line.classList.add("matched", tone);
    line.onclick = () => getSelection().isCollapsed && button.click();
  }
  return button;
}

function showPair(problem, rank) {
  const { programs, pairs } = problems[problem - 1];
  const { programs: indices, parts } = pairs[rank - 1];
  const sides = indices.map((index) => side(programs[index]));
  const row = openLink.closest("tr");
  const problemName = row.closest("section").querySelector("h2").textContent;

  const step = (to, text) => linkOf(problem, to) && element("a", { href: `#${problem}-${to}` }, text);
  const title = element("h2", { tabindex: -1 }, openLink.textContent);
  const hint = parts.length
    ? "Choose a part or a coloured line to bring both sides to it. Common and handed-out code is not coloured."
    : "No long part matches, apart from common and handed-out code. The score comes from small traits.";

  byId("pair").replaceChildren(
    element("nav", {}, element("a", { href: "#all" }, "All pairs"), step(rank - 1, "Previous"), step(rank + 1, "Next")),
    title,
    row.querySelector(".mark")?.cloneNode(true) ?? "",
    element("span", { class: "conditions" }, `${problemName}, score ${row.cells[0].textContent}`),
    element("p", { class: "note" }, hint),
    element("div", { class: "parts" }, parts.map((part, index) => linkPart(part, index, sides))),
    element("div", { class: "sides" }, sides.map(({ figure }) => figure)),
  );
  byId("pair").querySelector(".parts button")?.click();
  title.focus();
}

function followAddress() {
  const [, problem, rank] = (/^#(\d+)-(\d+)$/.exec(location.hash) ?? []).map(Number);
  const previous = openLink;
  openLink = linkOf(problem, rank);

  byId("lists").hidden = Boolean(openLink);
  byId("pair").hidden = !openLink;
  if (openLink) showPair(problem, rank);
  else previous?.focus();
}

byId("name").addEventListener("input", ({ target }) => {
  const wanted = inPlainLetters(target.value.trim());
  for (const cell of document.querySelectorAll(".pair")) {
    cell.parentNode.hidden = !inPlainLetters(cell.textContent).includes(wanted);
  }
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && openLink) location.hash = "all";
});
addEventListener("hashchange", followAddress);
followAddress();
