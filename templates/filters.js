// Which solutions are shown.

// Beyond this many cells, problems start folded.
const MOST_CELLS_AT_START = 16000;

// What "Show" offers beside the outcomes.
const KINDS = new Map([
  ["not as expected", (solution) => solution.asExpected === false],
  ["all but AC", (solution) => solution.colour !== "AC"],
  ["late", (solution) => solution.isLate],
  ["several attempts", (solution) => solution.attempts.length > 1],
]);

function kindFilter(show) {
  if (!show) return () => true;
  return KINDS.get(show) ?? ((solution) => solution.outcome === show);
}

// A problem's name or title counts only if nobody's name does.
function nameFilter(typed) {
  const wanted = inPlainLetters(typed.trim());
  if (!wanted) return () => true;

  const matches = (text) => inPlainLetters(text).includes(wanted);
  const isOwn = (solution) => matches(titleOf(solution));
  if (all.some(isOwn)) return isOwn;
  return ({ problem }) => matches(problem.name) || matches(problem.title ?? "");
}

function applyFilters(view) {
  // A list drops a value that it does not offer.
  byId("name").value = view.name ?? "";
  byId("show").value = view.show ?? "";
  byId("sort").value = view.sort ?? USUAL_SORT;
  const sort = byId("sort").value || USUAL_SORT;
  const sign = view.reverse ? -1 : 1;
  if (standings) sortStandings(sort, sign);

  const hasKind = kindFilter(byId("show").value);
  const hasName = nameFilter(byId("name").value);
  for (const problem of problems) {
    problem.shown = problem.solutions.filter((solution) => hasKind(solution) && hasName(solution));
    problem.shown.sort(solutionOrder(sort, sign));
    problem.card.hidden = problem.shown.length === 0;
  }

  const shown = new Set(problems.flatMap((problem) => problem.shown));
  const isFiltered = shown.size < solutions.size;
  byId("shown").value = isFiltered ? `${shown.size} of ${solutions.size} shown` : "";
  if (standings) {
    for (const row of standings.tBodies[0].rows) row.hidden = isFiltered && !solutionsIn(row).some((solution) => shown.has(solution));
    setTabStop(standings, standings.querySelector("button"));
  }
  openWhatFits();
}

function openWhatFits() {
  let cells = 0;
  for (const problem of problems) {
    const own = problem.shown.length * problem.tests.length;
    problem.card.open = cells === 0 || cells + own <= MOST_CELLS_AT_START;
    cells += own;
    drawRows(problem);
  }
}

function setUpFilters() {
  const kinds = [...KINDS.keys()].filter((kind) => all.some(KINDS.get(kind)));
  const outcomes = new Set(all.map((solution) => solution.outcome).sort());
  const label = (value) => (VERDICTS[value] ? `${value}: ${VERDICTS[value].meaning}` : value);
  byId("show").append(...[...kinds, ...outcomes].map((value) => element("option", { value }, label(value))));
  byId("show").oninput = ({ target }) => go({ show: target.value });

  // All letters of a name are one step in the history.
  byId("name").oninput = ({ target }) => go({ name: target.value }, { replaces: Boolean(currentView().name) });
}
