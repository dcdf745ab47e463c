// The keyboard. Each table is one stop for the Tab key, and the arrows move within it.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const TABLES = "table, .rows, nav";
const ROWS = "tr, .row, nav";
const CONTROLS = "a[href], button";

function setTabStop(table, control) {
  if (table.tabStop) table.tabStop.tabIndex = -1;
  table.tabStop = control;
  if (control) control.tabIndex = 0;
}

addEventListener("focusin", ({ target }) => {
  const table = target.matches?.(CONTROLS) && !target.closest(".panel") && target.closest(TABLES);
  if (table) setTabStop(table, target);
});

function moveFocus(control, [down, right]) {
  const [table, row] = [control.closest(TABLES), control.closest(ROWS)];
  const controlsIn = (line) => [...line.querySelectorAll(CONTROLS)];
  const rows = table === row ? [row] : [...table.querySelectorAll(ROWS)].filter((line) => !line.hidden && line.querySelector(CONTROLS));
  const next = rows[rows.indexOf(row) + down];
  const controls = next ? controlsIn(next) : [];
  controls[Math.min(controlsIn(row).indexOf(control) + right, controls.length - 1)]?.focus();
}

function stepThroughProblems(step) {
  const shown = problems.filter((problem) => !problem.card.hidden);
  const next = shown[shown.findIndex((problem) => problem.card.contains(document.activeElement)) + step];
  if (next) go({ problem: next.name, of: null, test: null });
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "Escape" && currentView().of) closePanel();
  else if (target.matches?.("input, select")) return;
  else if (ARROWS[key] && target.matches?.(CONTROLS) && target.closest(ROWS)) moveFocus(target, ARROWS[key]);
  else if (/^[np]$/i.test(key)) stepThroughProblems(/n/i.test(key) ? 1 : -1);
  else if (key === "/" && !isFeedback) byId("name").focus();
  else return;
  event.preventDefault();
});
