// A problem's solutions by its tests. A row is made when it is first shown.

// Beyond this many tests, their numbers would run together.
const MOST_NUMBERED_TESTS = 30;

function meter(value, limit, show) {
  const tone = value > 0.8 * limit ? " doubtful" : "";
  return element("span", { class: `meter${tone}`, style: share(value, limit), title: `limit ${show(limit)}` }, show(value));
}

function cell({ name, verdict, changes }) {
  const [sign, meaning] = VERDICTS[verdict];
  const label = [`${name}: ${meaning}`, ...changes.map((change) => change[2])].join("; ");
  const kind = `cell ${verdict}${changes.length > 0 ? " changed" : ""}`;
  return element("button", { class: kind, tabindex: -1, title: label, "aria-label": label }, sign);
}

function expectation({ asExpected, expected, colour }) {
  if (asExpected === false) return element("small", { class: "bad" }, `expected ${expected}`);
  return asExpected && colour !== "AC" && element("small", { class: "plain" }, "as expected");
}

// The problem's groups, after one for the tests that are in none.
function columnsOf({ groups, tests }) {
  const grouped = new Set(groups.flatMap((group) => group.tests));
  const others = [...tests.keys()].filter((test) => !grouped.has(test));
  return others.length > 0 ? [{ name: "other", most: null, tests: others }, ...groups] : groups;
}

// A group's box is as wide in every row, so that boxes line up however they wrap.
const groupBox = (group, ...content) =>
  element("div", { class: "group", style: `--across: ${Math.min(25, Math.max(8, Math.ceil(group.tests.length / 4)))}` }, ...content);
const groupName = ({ name }) => name.replace(/^secret\//, "");

function groupPoints(group, solution) {
  const result = solution.groups.find(({ name }) => name === group.name);
  if (!result || result.verdict === "JE") return element("small", { class: "plain", "data-name": groupName(group) }, "\u00a0");
  const isPartial = result.verdict === "AC" && result.score < group.most - 1e-6;
  const points = showPoints(result.score) + (group.most === null ? "" : `/${showPoints(group.most)}`);
  return element("small", { class: isPartial ? "partial" : result.verdict, "data-name": groupName(group) }, result.verdict === "SKIP" ? "not run" : points);
}

function squares(solution) {
  if (!solution.hasRun) return (solution.colour === "SKIP" && solution.message) || VERDICTS[solution.verdict][1];
  if (solution.problem.groups.length === 0) return solution.cells;
  return solution.problem.columns.map((group) => groupBox(group, groupPoints(group, solution), group.tests.map((test) => solution.cells[test])));
}

function rowOf(solution) {
  if (solution.row) return solution.row;
  const { problem, hasRun } = solution;
  const name = element("button", { class: "name", tabindex: -1, "aria-expanded": false }, breakable(titleOf(solution)));
  name.onclick = () => {
    if (isFeedback) return solution.panel ? fold(solution) : unfold(solution);
    return solution.panel ? closePanel() : go(placeOf(solution));
  };
  solution.cells = hasRun ? testsOf(solution).map(cell) : [];
  const cells = element("div", { class: "cells" }, squares(solution));
  cells.onclick = ({ target }) => solution.cells.includes(target) && go(placeOf(solution, solution.cells.indexOf(target)));
  const row = element("div", { class: "row" },
    name,
    element("span", { class: "result" }, badge(solution.colour, solution.outcome), ` ${solution.fraction}`, expectation(solution)),
    cells,
    solution.isMeasured && [meter(solution.time, problem.timeLimit, showTime), meter(solution.memory, problem.memoryLimit, showMemory)]);
  solution.row = element("div", { class: "solution", id: `s${solution.id}` }, row);
  return solution.row;
}

// A test that failed, or in which a sanitizer found a fault.
const isNotable = ({ verdict, failure }) => !["AC", "SKIP"].includes(verdict) || Boolean(failure && parts[failure[1]].crash);

// A report opens onto the gravest change, or else the first failure.
function usualTests(tests, { problem, changes }) {
  if (isFeedback) return feedbackTests(tests, problem);
  const changed = changes.map(([test]) => tests[test]).filter(Boolean);
  return [...changed, ...tests.filter(isNotable)].slice(0, 1);
}

function unfold(solution, index = -1) {
  const row = rowOf(solution);
  solution.panel ??= row.appendChild(panel(solution));
  row.querySelector(".name").setAttribute("aria-expanded", true);
  const tests = testsOf(solution);
  const chosen = tests[index] ? [tests[index]] : usualTests(tests, solution);
  solution.panel.querySelector(".tests").replaceChildren(...chosen.map((test) => testView(test, solution.problem)));
  if (isFeedback && !tests[index]) solution.panel.querySelector(".tests").append(...furtherFailures(solution));
  solution.cells.forEach((button, place) => button.setAttribute("aria-current", chosen.includes(tests[place])));
}

function fold(solution) {
  solution.panel?.remove();
  solution.panel = null;
  solution.row.querySelector(".name").setAttribute("aria-expanded", false);
  solution.cells.forEach((button) => button.removeAttribute("aria-current"));
}

function testHeadings(problem) {
  if (problem.groups.length > 0) return problem.columns.map((group) => groupBox(group, groupName(group)));
  if (problem.tests.length > MOST_NUMBERED_TESTS) return `${problem.tests.length} tests, in order`;
  return problem.tests.map((name, index) => element("span", { title: name }, String(index + 1)));
}

function problemCard(problem) {
  problem.columns = columnsOf(problem);
  const heading = element("div", { class: "row heading", "aria-hidden": true },
    element("span", {}, standings ? "Contestant" : "Solution"), element("span", {}, "Result"), element("div", { class: "cells" }, testHeadings(problem)),
    problem.solutions.some(({ isMeasured }) => isMeasured) && [element("span", {}, "Most time"), element("span", {}, "Most memory")]);
  problem.rows = element("div", { class: "rows" });
  const conditions = (problem.title ? `${problem.name}, ` : "") + problem.conditions;
  const longest = problem.solutions.reduce((most, solution) => Math.max(most, titleOf(solution).length), 10);
  problem.card = element("details", { class: "card problem", style: `--name: ${Math.min(25, 1.5 + longest * 0.53)}rem` },
    element("summary", {}, element("h2", {}, problem.title ?? problem.name), " ", element("span", { class: "conditions" }, conditions)),
    heading, problem.rows);
  problem.card.ontoggle = () => drawRows(problem);
  return problem.card;
}

function drawRows(problem) {
  if (!problem.card.open || problem.drawn === problem.shown) return;
  problem.drawn = problem.shown;
  problem.rows.replaceChildren(...problem.shown.map(rowOf));
  setTabStop(problem.rows, problem.rows.querySelector(".name"));
}
