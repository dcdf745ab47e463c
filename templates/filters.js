// Which solutions are shown, and in which order.

// Beyond this many cells, problems start folded.
const MOST_CELLS_AT_START = 16000;
const UNEXPECTED = "not as expected";
const REJECTED = "all but AC";
const USUAL_SORT = standings ? "points" : "name";
// Letters that no accent makes.
const SPELLINGS = { ł: "l", ø: "o", ß: "ss", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ħ: "h" };

const collator = new Intl.Collator(undefined, { numeric: true });
const simplified = (text) =>
  text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/[^\0-~]/g, (letter) => SPELLINGS[letter] ?? letter);

// A problem's name counts only if nobody's does.
function nameFilter(typed) {
  const name = simplified(typed.trim());
  if (!name) return () => true;
  const isOwn = (solution) => simplified(titleOf(solution)).includes(name);
  return [...solutions.values()].some(isOwn) ? isOwn : (solution) => simplified(solution.problem.name).includes(name);
}

function solutionOrder(sort) {
  if (sort === "name") return (left, right) => left.id - right.id;
  if (sort === "time" || sort === "memory") return (left, right) => right[sort] - left[sort];
  return (left, right) => (left.order ?? Infinity) - (right.order ?? Infinity) || 0;
}

const solutionsIn = (row) => [...row.querySelectorAll("a")].map((link) => solutions.get(+link.dataset.solution));

function sortStandings(sort, sign) {
  const headings = [...standings.tHead.rows[0].cells];
  const heading = headings.find((cell) => cell.dataset.sort === sort);
  headings.forEach((cell) => cell.removeAttribute("aria-sort"));
  const key = (row) => {
    if (!heading) return -Math.max(...solutionsIn(row).map((solution) => solution[sort]));
    const cell = row.cells[heading.cellIndex];
    return sort === "name" ? cell.textContent : +cell.dataset.order;
  };
  // The most points come first, which is the lowest rank.
  const isFalling = sort.startsWith("in ") && !heading?.dataset.lowerIsBetter;
  heading?.setAttribute("aria-sort", sign > 0 !== isFalling ? "ascending" : "descending");
  const compare = sort === "name" ? collator.compare : (left, right) => left - right || 0;
  const rows = [...standings.tBodies[0].rows].map((row) => [key(row), +row.cells[0].dataset.order, row]);
  rows.sort((left, right) => sign * compare(left[0], right[0]) || left[1] - right[1]);
  if (rows.some(([, , row], place) => row.sectionRowIndex !== place)) standings.tBodies[0].append(...rows.map(([, , row]) => row));
}

function applyFilters({ name = "", show = "", sort = USUAL_SORT, reverse }) {
  [byId("name").value, byId("show").value, byId("sort").value] = [name, show, sort];
  [show, sort] = [byId("show").value, byId("sort").value || USUAL_SORT];
  const hasOutcome = (solution) =>
    ({ "": true, [REJECTED]: solution.colour !== "AC", [UNEXPECTED]: solution.asExpected === false })[show] ??
    solution.outcome === show;
  const [hasName, order, sign] = [nameFilter(name), solutionOrder(sort), reverse ? -1 : 1];
  for (const problem of problems) {
    problem.shown = problem.solutions.filter((solution) => hasOutcome(solution) && hasName(solution)).sort((left, right) => sign * order(left, right));
    problem.card.hidden = problem.shown.length === 0;
  }
  const shown = new Set(problems.flatMap((problem) => problem.shown));
  if (standings) {
    for (const row of standings.tBodies[0].rows) row.hidden = shown.size < solutions.size && !solutionsIn(row).some((solution) => shown.has(solution));
    sortStandings(sort, sign);
    setTabStop(standings, standings.querySelector("button"));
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

function setUpFilters() {
  const all = [...solutions.values()];
  const outcomes = [REJECTED, ...new Set(all.map((solution) => solution.outcome).sort())];
  if (all.some((solution) => solution.asExpected === false)) outcomes.unshift(UNEXPECTED);
  filled(byId("show"), {}, outcomes.map((outcome) => element("option", {}, outcome)));
  const headings = [...(standings?.tHead.rows[0].cells ?? [])];
  const sorts = new Set(["points", "name", "time", "memory", ...headings.map((heading) => heading.dataset.sort)]);
  filled(byId("sort"), {}, [...sorts].map((sort) => element("option", { value: sort }, sort.replace(/^in /, "points in "))));
  // All letters of a name are one step in the history.
  byId("name").oninput = ({ target }) => go({ name: target.value }, { replaces: Boolean(currentView().name) });
  byId("show").oninput = ({ target }) => go({ show: target.value });
  byId("sort").oninput = ({ target }) => go({ sort: target.value, reverse: null });
  for (const heading of headings) {
    const { sort } = heading.dataset;
    heading.replaceChildren(element("button", { tabindex: -1 }, heading.textContent));
    heading.onclick = () => go({ sort, reverse: heading.hasAttribute("aria-sort") && !currentView().reverse ? "1" : null });
  }
}
