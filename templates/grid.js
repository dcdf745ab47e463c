// A problem's solutions by its tests. A row is made when it is first shown.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MOST_FEEDBACK_FAILURES = 5;

function meter(value, limit, show) {
  const tone = value > 0.8 * limit ? " doubtful" : "";
  return element("span", { class: `meter${tone}`, style: share(value, limit), title: `limit ${show(limit)}` }, show(value));
}

function cell({ name, verdict }) {
  const [sign, meaning] = VERDICTS[verdict];
  const label = `${name}: ${meaning}`;
  return element("button", { class: `cell ${verdict}`, tabindex: -1, title: label, "aria-label": label }, sign);
}

function expectation({ asExpected, expected, colour }) {
  if (asExpected === false) return element("small", { class: "bad" }, `expected ${expected}`);
  return asExpected && colour !== "AC" && element("small", { class: "plain" }, "as expected");
}

function rowOf(solution) {
  if (solution.row) return solution.row;
  const { problem, hasRun } = solution;
  const title = (!isFeedback && solution.contestant) || solution.name;
  const name = element("button", { class: "name", "aria-expanded": false }, title);
  name.onclick = () => (solution.panel ? fold(solution) : unfold(solution));
  solution.cells = hasRun ? testsOf(solution).map(cell) : [];
  // One stop for the Tab key; the arrows do the rest.
  if (hasRun) solution.cells[0].tabIndex = 0;
  const cells = element("div", { class: "cells" }, hasRun ? solution.cells : reasonNotRun(solution));
  cells.onclick = ({ target }) => solution.cells.includes(target) && unfold(solution, solution.cells.indexOf(target));
  cells.onkeydown = (event) => moveFocus(solution, event);
  const row = element("div", { class: "row" },
    name,
    element("span", { class: "result" }, badge(solution.colour, solution.outcome), ` ${solution.fraction}`, expectation(solution)),
    cells,
    hasRun && [meter(solution.time, problem.timeLimit, showTime), meter(solution.memory, problem.memoryLimit, showMemory)]);
  solution.row = element("div", { class: "solution", id: `s${solution.id}` }, row);
  return solution.row;
}

const reasonNotRun = ({ colour, message }) => (colour === "SKIP" && message) || VERDICTS[colour][1];

function moveFocus(solution, event) {
  if (!ARROWS[event.key] || event.altKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const rows = solution.problem.shown.filter((other) => other.hasRun);
  rows[rows.indexOf(solution) + down]?.cells[solution.cells.indexOf(event.target) + right]?.focus();
}

// A test that failed, or in which a sanitizer found a fault.
const isNotable = ({ verdict, failure }) => !["AC", "SKIP"].includes(verdict) || Boolean(failure && parts[failure[1]].crash);

// Without a test named, a report shows the first failure, and feedback all that it can explain.
function unfold(solution, index) {
  const row = rowOf(solution);
  solution.panel ??= row.appendChild(panel(solution));
  row.querySelector(".name").setAttribute("aria-expanded", true);
  const tests = testsOf(solution);
  const failed = tests.filter(isNotable);
  const usual = failed.filter((test, place) => place === 0 || (isFeedback && test.failure)).slice(0, MOST_FEEDBACK_FAILURES);
  const chosen = index === undefined ? usual : [tests[index]];
  solution.panel.querySelector(".tests").replaceChildren(...chosen.map(testView));
  solution.cells.forEach((button, place) => button.setAttribute("aria-current", chosen.includes(tests[place])));
}

function fold(solution) {
  solution.panel.remove();
  solution.panel = null;
  solution.row.querySelector(".name").setAttribute("aria-expanded", false);
  solution.cells.forEach((button) => button.removeAttribute("aria-current"));
}

function problemCard(problem) {
  const numbers = problem.tests.map((name, index) => element("span", { title: name }, String(index + 1)));
  const heading = element("div", { class: "row heading", "aria-hidden": true },
    element("span", {}, "Solution"), element("span", {}, "Result"), element("div", { class: "cells" }, numbers),
    element("span", {}, "Most time"), element("span", {}, "Most memory"));
  problem.rows = element("div", {});
  const conditions = (problem.title ? `${problem.name}, ` : "") + problem.conditions;
  problem.card = element("details", { class: "card problem" },
    element("summary", {}, element("h2", {}, problem.title ?? problem.name), " ", element("span", { class: "conditions" }, conditions)),
    heading, problem.rows);
  problem.card.ontoggle = () => drawRows(problem);
  return problem.card;
}

function drawRows(problem) {
  if (!problem.card.open || problem.drawn === problem.shown) return;
  problem.drawn = problem.shown;
  problem.rows.replaceChildren(...problem.shown.map(rowOf));
}
