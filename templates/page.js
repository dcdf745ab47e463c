// Puts the page together, and draws the view that the address names.

const FILTERS = ["name", "show", "sort", "reverse"];
const PLACE = ["problem", "of", "test"];
const all = [...solutions.values()];
let [drawnFilters, drawnPlace, opened] = [null, null, null];

function bringIntoView(node) {
  const scroll = () => node.scrollIntoView({ block: node.offsetHeight < innerHeight && node.matches(".solution") ? "nearest" : "start" });
  scroll();
  // Rows above it get their true height only when they are first drawn.
  requestAnimationFrame(() => requestAnimationFrame(scroll));
}

function draw() {
  const view = currentView();
  const [filters, place] = [FILTERS, PLACE].map((keys) => JSON.stringify(keys.map((key) => view[key])));
  const isOnlyFiltered = drawnFilters !== null && filters !== drawnFilters && place === drawnPlace;
  if (filters !== drawnFilters && !isFeedback) applyFilters(view);
  [drawnFilters, drawnPlace] = [filters, place];
  // The panel stays as it is, and the focus in the filter.
  const isFilteredOut = opened && !opened.problem.shown.includes(opened);
  if (isOnlyFiltered) return isFilteredOut && go({ problem: null, of: null, test: null }, { replaces: true });
  const problem = problems.find(({ name }) => name === view.problem);
  const solution = problem?.solutions.find(({ key }) => key === view.of);
  if (opened && opened !== solution && !isFeedback) {
    const hadFocus = opened.row.contains(document.activeElement);
    const control = opened.row.querySelector("[aria-current=true]") ?? opened.row.querySelector(".name");
    fold(opened);
    if (hadFocus && !problem) control.focus({ preventScroll: true });
  }
  opened = solution;
  byId("absent")?.remove();
  if (view.problem && (!problem || (view.of && !solution) || (view.test && !problem.tests.includes(view.test)))) {
    const missing = [view.problem, view.of, view.test].filter(Boolean).join(", ");
    document.querySelector("main").prepend(element("p", { id: "absent", class: "notices warning" }, `This report lacks what the link names: ${missing}`));
    return scrollTo(0, 0);
  }
  if (!problem) return;
  if (solution ? !problem.shown.includes(solution) : problem.card.hidden) {
    drawnPlace = null;
    return go({ name: null, show: null }, { replaces: true });
  }
  problem.card.open = true;
  drawRows(problem);
  const test = problem.tests.indexOf(view.test);
  if (solution) unfold(solution, test);
  const control = solution ? (solution.cells[test] ?? solution.row.querySelector(".name")) : problem.card.querySelector("summary");
  control.focus({ preventScroll: true });
  bringIntoView(solution?.row ?? problem.card);
}

function setUpLinks() {
  for (const link of document.querySelectorAll("a[data-solution]")) {
    const solution = solutions.get(+link.dataset.solution);
    if (link.closest("table")) link.tabIndex = -1;
    if (solution) linkTo(link, placeOf(solution, link.dataset.test));
  }
  const contents = problems.map((problem) => linkTo(element("a", { tabindex: -1 }, problem.title ?? problem.name), { problem: problem.name }));
  if (problems.length > 1) byId("contents")?.append(...contents);
  for (const table of document.querySelectorAll("table, nav")) setTabStop(table, table.querySelector(CONTROLS));
}

byId("plain")?.remove();
byId("problems").append(...problems.map(problemCard));
setUpLinks();
if (byId("changes")) filled(byId("changes").querySelector(".beside"), {}, [timePlot()]);

const occurs = (verdict) => all.some((solution) => solution.hasRun && solution.tests.some((test) => test[0] === verdict));
filled(byId("legend"), {}, [
  Object.entries(VERDICTS).filter(([verdict]) => occurs(verdict)).map(([verdict, [sign, meaning]]) =>
    element("span", {}, element("span", { class: `cell ${verdict}` }, sign), ` ${verdict}: ${meaning}`)),
  all.some(({ changes }) => changes.length > 0) && element("span", {}, element("span", { class: "cell SKIP changed" }, "\u00a0"), " changed since the baseline"),
]);

if (isFeedback) {
  openWhatFits();
  all.filter((solution) => !["AC", "SKIP"].includes(solution.colour) || testsOf(solution).some(isNotable)).forEach((solution) => unfold(solution));
} else {
  setUpFilters();
}
addEventListener("hashchange", draw);
// A reload restores the old scroll position only after the script has run.
addEventListener("load", () => opened && bringIntoView(opened.row));
draw();
