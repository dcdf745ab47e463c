// The order of the standings, which each problem's solutions follow.

const USUAL_SORT = standings ? "points" : "name";
// Each problem is sorted by its own figures for these.
const MEASURES = ["time", "memory"];

const standingsHeadings = [...(standings?.tHead.rows[0].cells ?? [])];
const solutionsIn = (row) => [...row.querySelectorAll("a")].map((link) => solutions.get(+link.dataset.solution));

function markSortedColumn(heading, sign) {
  for (const other of standingsHeadings) other.removeAttribute("aria-sort");
  if (!heading) return;

  const startsWithHighest = "highestFirst" in heading.dataset;
  heading.setAttribute("aria-sort", startsWithHighest === sign > 0 ? "descending" : "ascending");
}

// Sorts the rows, and gives each solution the place of its row. Equal rows go by rank.
function sortStandings(sort, sign) {
  const heading = standingsHeadings.find((cell) => cell.dataset.sort === sort);
  markSortedColumn(heading, sign);

  const keyOf = (row) => {
    if (heading) return +row.cells[heading.cellIndex].dataset.order;
    return -Math.max(...solutionsIn(row).map((solution) => solution[sort]));
  };
  const body = standings.tBodies[0];
  const keyed = [...body.rows].map((row) => ({ row, key: keyOf(row), rank: +row.cells[0].dataset.order }));
  keyed.sort((left, right) => sign * (left.key - right.key) || left.rank - right.rank);

  const rows = keyed.map(({ row }) => row);
  if (rows.some((row, place) => row.sectionRowIndex !== place)) body.append(...rows);
  rows.forEach((row, place) => solutionsIn(row).forEach((solution) => (solution.place = place)));
}

function solutionOrder(sort, sign) {
  if (MEASURES.includes(sort)) return (left, right) => sign * (right[sort] - left[sort]);
  // The jury's solutions have no row, and come first.
  if (standings) return (left, right) => (left.place ?? -1) - (right.place ?? -1);
  if (sort === "name") return (left, right) => sign * (left.id - right.id);
  return (left, right) => sign * ((left.order ?? Infinity) - (right.order ?? Infinity)) || 0;
}

function setUpSorting() {
  const sorts = new Set(["points", "name", ...MEASURES, ...standingsHeadings.map((heading) => heading.dataset.sort)]);
  const labels = standings ? { points: "rank" } : { name: "order of judging" };
  const label = (sort) => labels[sort] ?? sort.replace(/^in /, "points in ");
  byId("sort").append(...[...sorts].map((sort) => element("option", { value: sort }, label(sort))));
  byId("sort").oninput = ({ target }) => go({ sort: target.value, reverse: null });

  for (const heading of standingsHeadings) {
    heading.replaceChildren(element("button", { tabindex: -1 }, heading.textContent));
    heading.onclick = () => {
      const turnsRound = heading.hasAttribute("aria-sort") && !currentView().reverse;
      go({ sort: heading.dataset.sort, reverse: turnsRound ? "1" : null });
    };
  }
}
