// A problem's solutions by its tests. A row is made when it is first shown.

// Beyond this many tests, their numbers would run together.
const MOST_NUMBERED_TESTS = 30;

function meter(value, limit, show) {
  const tone = value > 0.8 * limit ? " doubtful" : "";
  return element("span", { class: `meter${tone}`, style: share(value, limit), title: `limit ${show(limit)}` }, show(value));
}

function cell({ name, verdict, changes }) {
  const { sign, meaning } = VERDICTS[verdict];
  const label = [`${name}: ${meaning}`, ...changes.map((change) => change[2])].join("; ");
  const kind = `cell ${verdict}${changes.length > 0 ? " changed" : ""}`;
  return element("button", { class: kind, tabindex: -1, title: label, "aria-label": label }, sign);
}

function expectation({ asExpected, expected, colour }) {
  if (asExpected === false) return element("small", { class: "bad" }, `expected ${expected}`);
  return asExpected && colour !== "AC" && element("small", { class: "plain" }, "as expected");
}

// The marks that the standings have too.
function tags({ isLate, attemptsMark }) {
  if (!isLate && !attemptsMark) return null;
  return element("small", { class: "tags" }, isLate && element("b", {}, "late"), " ", attemptsMark);
}

function squares(solution) {
  if (solution.hasRun) return solution.problem.groups.length > 0 ? groupBoxes(solution) : solution.cells;
  if (solution.colour === "overridden") return solution.decision;
  return (solution.colour === "SKIP" && solution.message) || VERDICTS[solution.verdict].meaning;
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
    element("span", { class: "result" }, badge(solution.colour, solution.outcome), ` ${solution.fraction}`, expectation(solution), tags(solution)),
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
  const { row, problem } = solution;
  const name = row.querySelector(".name");
  const current = row.querySelector("[aria-current=true]");
  const hadFocus = row.contains(document.activeElement);

  solution.panel?.remove();
  solution.panel = null;
  name.setAttribute("aria-expanded", false);
  solution.cells.forEach((button) => button.removeAttribute("aria-current"));

  // The squares of a group with a bar are hidden now, and cannot keep the focus.
  const control = current?.closest(".group")?.querySelector(".bar") ?? current ?? name;
  if (row.contains(problem.rows.tabStop)) setTabStop(problem.rows, control);
  if (hadFocus) control.focus({ preventScroll: true });
}

function testHeadings(problem) {
  if (problem.groups.length > 0) return problem.columns.map((group) => groupBox(group, groupName(group)));
  if (problem.tests.length > MOST_NUMBERED_TESTS) return `${problem.tests.length} tests, in order`;
  return problem.tests.map((name, index) => element("span", { title: name }, String(index + 1)));
}

function columnHeadings(problem) {
  const heading = (text) => element("span", {}, text);
  const people = standings?.querySelector("[data-sort=name]").textContent;
  return element("div", { class: "row heading", "aria-hidden": true },
    heading(people ?? "Solution"),
    heading("Result"),
    element("div", { class: "cells" }, testHeadings(problem)),
    problem.solutions.some(({ isMeasured }) => isMeasured) && [heading("Most time"), heading("Most memory")]);
}

// A problem goes by its name, as in every other report and in commands. Its title stands beside that.
function problemCard(problem) {
  problem.columns = columnsOf(problem);
  problem.rows = element("div", { class: "rows" });
  const summary = element("summary", {},
    element("h2", {}, problem.name), " ",
    problem.title !== problem.name && problem.title && element("span", { class: "title" }, problem.title), " ",
    element("span", { class: "conditions" }, problem.conditions));
  const grid = element("div", { class: "grid" }, element("div", { class: "head" }, columnHeadings(problem)), problem.rows);

  const longest = problem.solutions.reduce((most, solution) => Math.max(most, titleOf(solution).length), 10);
  const style = `--name: ${Math.min(25, 1.5 + longest * 0.53)}rem`;
  problem.card = element("details", { class: `card problem${hasBars(problem) ? " barred" : ""}`, style }, summary, grid);
  problem.card.ontoggle = () => drawRows(problem);
  return problem.card;
}

function drawRows(problem) {
  if (!problem.card.open || problem.drawn === problem.shown) return;
  problem.drawn = problem.shown;
  problem.rows.replaceChildren(...problem.shown.map(rowOf));
  setTabStop(problem.rows, problem.rows.querySelector(".name"));
}
