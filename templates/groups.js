// The groups of tests in a solution's row.

// Beyond this many tests, a closed row has a bar for each group in place of its squares.
const MOST_TESTS_WITHOUT_BARS = 30;
// How many squares wide a group is.
const LEAST_ACROSS = 3;
const MOST_ACROSS = 8;

const hasBars = (problem) => problem.groups.length > 0 && problem.tests.length > MOST_TESTS_WITHOUT_BARS;
const groupName = ({ name }) => name.replace(/^secret\//, "");

// The problem's groups, after one for the tests that are in none.
function columnsOf({ groups, tests }) {
  const grouped = new Set(groups.flatMap((group) => group.tests));
  const others = [...tests.keys()].filter((test) => !grouped.has(test));
  return others.length > 0 ? [{ name: "other", most: null, tests: others }, ...groups] : groups;
}

// A group's box is as wide in every row, so that boxes line up however they wrap.
function groupBox(group, ...content) {
  const across = Math.min(MOST_ACROSS, Math.max(LEAST_ACROSS, group.tests.length));
  return element("div", { class: "group", style: `--across: ${across}` }, ...content);
}

function groupPoints(group, solution) {
  const label = (tone, ...content) => element("small", { class: tone, "data-name": groupName(group) }, ...content);
  const points = (score) => showPoints(score) + (group.most === null ? "" : `/${showPoints(group.most)}`);
  const fallsShort = (score) => score < group.most - 1e-6;

  if (solution.bestGroups.length > 0) {
    const best = solution.bestGroups.find(({ name }) => name === group.name);
    if (!best) return label("plain", "\u00a0");
    if (best.score === 0) return label(fallsShort(0) ? "bad" : "plain", points(0));
    return label(fallsShort(best.score) ? "partial" : "good", points(best.score), " ", element("i", {}, `attempt ${best.attempt}`));
  }

  const result = solution.groups.find(({ name }) => name === group.name);
  if (!result || result.verdict === "JE") return label("plain", "\u00a0");
  if (result.verdict === "SKIP") return label("SKIP", "not run");
  return label(result.verdict === "AC" && fallsShort(result.score) ? "partial" : result.verdict, points(result.score));
}

// Shows how many of the tests pass, and opens onto the first that fails.
function groupBar(group, solution, tests) {
  const passed = tests.filter(({ verdict }) => verdict === "AC").length;
  const failed = tests.find(isNotable);
  const isChanged = tests.some(({ changes }) => changes.length > 0);
  const kind = `bar ${failed?.verdict ?? (passed > 0 ? "AC" : "SKIP")}${isChanged ? " changed" : ""}`;
  const label = `${groupName(group)}: ${passed} of ${tests.length} tests pass`;

  const bar = element("button", { class: kind, style: share(passed, tests.length), tabindex: -1, title: label, "aria-label": label },
    `${passed} of ${tests.length}`);
  bar.onclick = () => go(placeOf(solution, (failed ?? tests[0]).index));
  return bar;
}

// A run keeps the tests of one attempt, and another may have earned the group's points.
function isFromAnotherAttempt(group, solution) {
  const best = solution.bestGroups.find(({ name }) => name === group.name);
  return Boolean(best) && best.score > 0 && !solution.attempts[best.attempt - 1].counted;
}

function groupBoxes(solution) {
  const tests = testsOf(solution);
  return solution.problem.columns.map((group) => {
    const bar = hasBars(solution.problem) && groupBar(group, solution, group.tests.map((test) => tests[test]));
    const box = groupBox(group, groupPoints(group, solution), bar, group.tests.map((test) => solution.cells[test]));
    box.classList.toggle("superseded", isFromAnotherAttempt(group, solution));
    return box;
  });
}
