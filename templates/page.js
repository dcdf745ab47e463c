// Puts the page together: filters, sorting, and the links from the standings.

// Beyond this many cells, problems start folded.
const MOST_CELLS_AT_START = 16000;
const UNEXPECTED = "not as expected";
const REJECTED = "all but AC";

const byId = (id) => document.getElementById(id);
const standings = byId("standings");
const solutions = new Map();

for (const problem of problems) {
  Object.assign(problem, problem.facts, { shown: problem.solutions });
  for (const solution of problem.solutions) {
    const most = (column) => solution.tests.reduce((highest, test) => Math.max(highest, test[column]), 0);
    const hasRun = solution.tests.some(([verdict]) => verdict !== "SKIP");
    solutions.set(`#s${solution.id}`, Object.assign(solution, { problem, hasRun, time: most(1), memory: most(2) }));
  }
}

const simplified = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function applyFilters() {
  const [name, outcome, order] = [simplified(byId("name").value.trim()), byId("outcome").value, byId("order").value];
  const hasOutcome = (solution) =>
    ({ "": true, [REJECTED]: solution.colour !== "AC", [UNEXPECTED]: solution.asExpected === false })[outcome] ??
    solution.outcome === outcome;
  const isWanted = (solution) =>
    hasOutcome(solution) && simplified(`${solution.contestant ?? ""}\n${solution.name}\n${solution.problem.name}`).includes(name);
  const key = (solution) => ({ id: solution.id, points: solution.order ?? Number.MAX_VALUE })[order] ?? -solution[order];
  for (const problem of problems) {
    problem.shown = problem.solutions.filter(isWanted).sort((left, right) => key(left) - key(right));
    problem.card.hidden = problem.shown.length === 0;
  }
  const shown = new Set(problems.flatMap((problem) => problem.shown));
  for (const row of standings?.tBodies[0].rows ?? []) {
    row.hidden = ![...row.querySelectorAll("a")].some((link) => shown.has(solutions.get(link.hash)));
  }
  byId("shown").value = shown.size < solutions.size ? `${shown.size} of ${solutions.size} shown` : "";
  openWhatFits();
}

function openWhatFits() {
  let cells = 0;
  for (const problem of problems) {
    problem.card.open = cells === 0 || cells + problem.shown.length * problem.tests.length <= MOST_CELLS_AT_START;
    cells += problem.shown.length * problem.tests.length;
    drawRows(problem);
  }
}

function sortStandings(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  standings.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (left, right) =>
    left.dataset.order ? left.dataset.order - right.dataset.order || 0 : collator.compare(left.textContent, right.textContent);
  const [body, column] = [standings.tBodies[0], heading.cellIndex];
  body.append(...[...body.rows].sort((left, right) => sign * compare(left.cells[column], right.cells[column])));
}

function reveal(hash) {
  const solution = solutions.get(hash);
  if (!solution) return;
  if (!solution.problem.shown.includes(solution)) {
    byId("name").value = byId("outcome").value = "";
    applyFilters();
  }
  solution.problem.card.open = true;
  drawRows(solution.problem);
  unfold(solution);
  solution.row.scrollIntoView();
  solution.row.querySelector(".name").focus({ preventScroll: true });
}

byId("problems").append(...problems.map(problemCard));
openWhatFits();

const all = [...solutions.values()];
const occurs = (verdict) => all.some((solution) => solution.hasRun && solution.tests.some((test) => test[0] === verdict));
filled(byId("legend"), {}, Object.entries(VERDICTS).filter(([verdict]) => occurs(verdict)).map(([verdict, [sign, meaning]]) =>
  element("span", {}, element("span", { class: `cell ${verdict}` }, sign), ` ${verdict}: ${meaning}`)));

if (isFeedback) {
  all.filter((solution) => !["AC", "SKIP"].includes(solution.colour) || testsOf(solution).some(isNotable)).forEach((solution) => unfold(solution));
} else {
  const outcomes = [REJECTED, ...new Set(all.map((solution) => solution.outcome).sort())];
  if (all.some((solution) => solution.asExpected === false)) outcomes.unshift(UNEXPECTED);
  filled(byId("outcome"), {}, outcomes.map((outcome) => element("option", {}, outcome)));
  byId("filters").oninput = applyFilters;
  for (const heading of standings?.tHead.rows[0].cells ?? []) {
    heading.replaceChildren(element("button", {}, heading.textContent));
    heading.onclick = () => sortStandings(heading);
  }
}

// A click on the link that is already in the address changes nothing there.
standings?.addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && reveal(location.hash));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
