// Puts the page together, and draws the view that the address names.

const FILTERS = ["name", "show", "sort", "reverse"];
const PLACE = ["problem", "of", "test"];
let drawnFilters = null;
let drawnPlace = null;
// The solution whose panel the address names.
let opened = null;

function bringIntoView(node) {
  const scroll = () => node.scrollIntoView({ block: node.offsetHeight < innerHeight && node.matches(".solution") ? "nearest" : "start" });
  scroll();
  // Rows above it get their true height only when they are first drawn.
  requestAnimationFrame(() => requestAnimationFrame(scroll));
}

function reportAbsence(view) {
  const missing = PLACE.map((key) => view[key]).filter(Boolean).join(", ");
  document.querySelector("main").prepend(element("p", { id: "absent", class: "notices warning" }, `This report lacks what the link names: ${missing}`));
  scrollTo(0, 0);
}

// Opens what the view names. Gives the node to bring into view, if there is one.
function drawPlace(view) {
  const problem = problems.find(({ name }) => name === view.problem);
  const solution = problem?.solutions.find(({ key }) => key === view.of);
  if (opened && opened !== solution && !isFeedback) fold(opened);
  opened = solution;

  byId("absent")?.remove();
  if (!view.problem) return null;
  if (!problem || (view.of && !solution) || (view.test && !problem.tests.includes(view.test))) {
    reportAbsence(view);
    return null;
  }

  const isFilteredOut = solution ? !problem.shown.includes(solution) : problem.card.hidden;
  if (isFilteredOut) {
    drawnPlace = null;
    go({ name: null, show: null }, { replaces: true });
    return null;
  }

  problem.card.open = true;
  drawRows(problem);
  if (!solution) {
    problem.card.querySelector("summary").focus({ preventScroll: true });
    return problem.card;
  }

  const test = problem.tests.indexOf(view.test);
  unfold(solution, test);
  (solution.cells[test] ?? solution.row.querySelector(".name")).focus({ preventScroll: true });
  return solution.row;
}

function draw() {
  const view = currentView();
  const filters = JSON.stringify(FILTERS.map((key) => view[key]));
  const place = JSON.stringify(PLACE.map((key) => view[key]));
  const isOnlyFiltered = filters !== drawnFilters && place === drawnPlace;
  if (filters !== drawnFilters && !isFeedback) applyFilters(view);
  drawnFilters = filters;
  drawnPlace = place;

  // A filter leaves the focus where it is, and closes only a panel that it hides.
  let node = null;
  if (!isOnlyFiltered) node = drawPlace(view);
  else if (opened && !opened.problem.shown.includes(opened)) closePanel({ replaces: true });

  const hasReturned = returnToDeparture();
  if (node && !hasReturned) bringIntoView(node);
}

function setUpLinks() {
  for (const link of document.querySelectorAll("a[data-solution]")) {
    const solution = solutions.get(+link.dataset.solution);
    if (link.closest("table")) link.tabIndex = -1;
    if (solution) linkTo(link, placeOf(solution, link.dataset.test));
  }

  const contents = problems.map(({ name }) => linkTo(element("a", { tabindex: -1 }, name), { problem: name }));
  if (problems.length > 1) byId("contents")?.append(...contents);
  for (const table of document.querySelectorAll("table, nav")) setTabStop(table, table.querySelector(CONTROLS));
}

byId("plain")?.remove();
byId("problems").append(...problems.map(problemCard));
byId("legend").append(...legendEntries());
setUpLinks();
if (byId("changes")) filled(byId("changes").querySelector(".beside"), {}, [timePlot()]);

if (isFeedback) {
  openWhatFits();
  all.filter((solution) => !["AC", "SKIP"].includes(solution.colour) || testsOf(solution).some(isNotable)).forEach((solution) => unfold(solution));
} else {
  setUpFilters();
  setUpSorting();
}
addEventListener("hashchange", draw);
// A reload restores the old scroll position only after the script has run.
addEventListener("load", () => opened && bringIntoView(opened.row));
draw();
