// The keyboard. Each table is one stop for the Tab key, and the arrows move within it.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const TABLES = "table, .rows, nav";
const ROWS = "tr, .row, nav";
const CONTROLS = "a[href], button";

const controlsIn = (node) => [...node.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility());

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
  const table = control.closest(TABLES);
  const row = control.closest(ROWS);
  const rows = table === row ? [row] : [...table.querySelectorAll(ROWS)].filter((line) => !line.hidden && line.querySelector(CONTROLS));
  const next = rows[rows.indexOf(row) + down];
  if (!next) return;

  const controls = controlsIn(next);
  controls[Math.min(controlsIn(row).indexOf(control) + right, controls.length - 1)]?.focus();
}

// Moves to the start of the next or the previous group of tests.
function jumpByGroup(control, step) {
  const groups = [...control.closest(ROWS).querySelectorAll(".group")];
  const next = groups[groups.indexOf(control.closest(".group")) + step];
  if (next) controlsIn(next)[0]?.focus();
}

function stepThroughProblems(step) {
  const shown = problems.filter((problem) => !problem.card.hidden);
  const next = shown[shown.findIndex((problem) => problem.card.contains(document.activeElement)) + step];
  if (next) go({ problem: next.name, of: null, test: null });
}

// What a key does, if anything.
function actionOf({ key, shiftKey, target }) {
  if (key === "Escape" && currentView().of) return closePanel;
  if (target.matches?.("input, select")) return null;
  if (/^[np]$/i.test(key)) return () => stepThroughProblems(/n/i.test(key) ? 1 : -1);
  if (key === "/" && !isFeedback) return () => byId("name").focus();

  const row = target.matches?.(CONTROLS) && target.closest(ROWS);
  if (!row) return null;
  if (key === "Home") return () => controlsIn(row)[0].focus();
  if (key === "End") return () => controlsIn(row).at(-1).focus();
  if (shiftKey && ARROWS[key]?.[1]) return () => jumpByGroup(target, ARROWS[key][1]);
  if (ARROWS[key]) return () => moveFocus(target, ARROWS[key]);
  return null;
}

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;

  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
