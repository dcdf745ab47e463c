// The run as the page holds it, and its figures in words.

const { problems, parts, times } = JSON.parse(byId("data").textContent);
const isFeedback = document.body.classList.contains("feedback");
const standings = byId("standings");

// Every solution, by its index among the run's results.
const solutions = new Map();
for (const problem of problems) {
  Object.assign(problem, problem.facts, { shown: problem.solutions });
  for (const solution of problem.solutions) {
    const most = (column) => solution.tests.reduce((highest, test) => Math.max(highest, test[column]), 0);
    const hasRun = solution.tests.some(([verdict, , memory]) => verdict !== "SKIP" || memory > 0);
    // Feedback has no time or memory for a hidden test, and the most of the others would mislead.
    const isMeasured = hasRun && (!isFeedback || solution.tests.every(([verdict, , memory]) => verdict === "SKIP" || memory > 0));
    solutions.set(solution.id, Object.assign(solution, { problem, hasRun, isMeasured, time: most(1), memory: most(2) }));
  }
}
const all = [...solutions.values()];

const VERDICTS = {
  AC: { sign: "✓", meaning: "accepted" },
  WA: { sign: "W", meaning: "wrong answer" },
  TLE: { sign: "T", meaning: "time limit exceeded" },
  MLE: { sign: "M", meaning: "memory limit exceeded" },
  OLE: { sign: "O", meaning: "output limit exceeded" },
  RTE: { sign: "R", meaning: "run-time error" },
  CE: { sign: "C", meaning: "compile error" },
  JE: { sign: "J", meaning: "judge error, not the solution's fault" },
  SKIP: { sign: "·", meaning: "not judged" },
};

const titleOf = (solution) => (!isFeedback && solution.contestant) || solution.name;

const showPoints = (points) => String(+points.toFixed(6));
const showTime = (ms) => (ms < 9999.5 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(1)} s`);
const showMemory = (kib) => `${(kib / 1024).toFixed(1)} MiB`;
const share = (value, limit) => `--share: ${Math.min(100, (100 * value) / limit).toFixed(1)}%`;

const testsOf = (solution) =>
  solution.tests.map(([verdict, time, memory, failure, score], index) => ({
    name: solution.problem.tests[index], index, verdict, time, memory, failure: parts[failure], score,
    changes: solution.changes.filter(([test]) => test === index),
  }));
