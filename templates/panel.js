// What a solution's row opens onto.

const excerpt = (caption, text) => text && captioned(caption, element("pre", {}, text));

// Quoted source and its carets must not wrap, but a compiler's sentences may.
function diagnostics(caption, text) {
  const row = (content) => element("span", { class: /^\S.*(error|warning|note)/i.test(content) ? "sentence" : "" }, `${content}\n`);
  return text && captioned(caption, element("pre", { class: "aligned" }, text.split("\n").map(row)));
}

const changeNote = ([, tone, text]) => element("p", { class: `change ${tone}` }, `Since the baseline: ${text}`);
const line = (kind, gutter, content) => element("span", { class: `line ${kind}`, "data-gutter": gutter }, content);

function difference(rows) {
  const signs = { Both: "\u00a0", Expected: "−", Actual: "+" };
  const lines = rows.map(({ side, line: number, pieces }) =>
    line(side, `${number} ${signs[side]}`, pieces.map(([changed, text]) => (changed ? element("mark", {}, text) : text))));
  return captioned("first difference: − expected, + output", element("pre", { class: "diff" }, lines));
}

function evidence(failure) {
  const [message, { crash, explanation, command, arguments: words, input, output, dialogue, stderr, trace, hint, advice },
    ...diff] = failure.map((index) => parts[index]);
  return [
    message && element("p", {}, message),
    crash && element("p", {}, element("b", {}, `${crash.file}:${crash.line}: ${crash.cause}`)),
    crash && element("pre", {}, line("Actual", crash.line, crash.code)),
    explanation && element("p", {}, element("b", {}, explanation.summary)),
    element("div", { class: "beside" },
      explanation?.drawings.length > 0 && element("div", { class: "beside boards" }, explanation.drawings.map(board)),
      element("div", { class: "texts" },
        diff.length > 0 && difference(diff),
        element("div", { class: "beside" },
          excerpt("command", command), excerpt("arguments", words),
          excerpt("input", input), excerpt("output", output), excerpt("dialogue: < judge, > solution", dialogue),
          diagnostics("stderr", stderr), diagnostics("trace", trace)))),
    hint && element("p", { class: "note" }, `Hint: ${hint}`),
    advice && element("p", { class: "note" }, `Hint: ${advice}`),
  ];
}

function testView({ name, verdict, time, memory, failure, score, changes }, problem) {
  const facts = [VERDICTS[verdict].meaning];
  if (verdict !== "SKIP" && memory > 0) facts.push(showTime(time), showMemory(memory));
  if (score !== null) facts.push(`score ${showPoints(score)}`);
  const isWithheld = isFeedback && !problem.samples.includes(name) && !["AC", "SKIP", "JE"].includes(verdict);
  return element("section", { class: "test" },
    element("h3", {}, badge(verdict, verdict), ` ${name}`, element("span", { class: "conditions" }, facts.join(", "))),
    changes.map(changeNote),
    failure && evidence(failure),
    isWithheld && element("p", { class: "note" }, "The contents of this test are not shown."));
}

function chart(caption, tests, measure, limit, show) {
  const bars = tests.map((test) =>
    element("span", { class: test.verdict, style: share(test[measure], limit), title: `${test.name}: ${show(test[measure])}` }));
  const plot = { class: "plot", role: "img", "aria-label": `${caption}, against the limit`, "data-limit": `limit ${show(limit)}` };
  return filled(captioned(caption, element("div", plot, bars)), { class: "chart" }, []);
}

const outOf = (most) => most != null && ` of ${showPoints(most)}`;

function groupTable({ groups, bestGroups, attempts }) {
  if (bestGroups.length > 0) {
    const mostOf = (name) => groups.find((group) => group.name === name)?.max_score;
    const origin = (attempt) => `attempt ${attempt}: ${attempts[attempt - 1].name}`;
    return table(["Group", "Best score", "From"], bestGroups.map(({ name, score, attempt }) =>
      [name, [showPoints(score), outOf(mostOf(name))], score > 0 ? origin(attempt) : "–"]));
  }

  return groups.length > 0 && table(["Group", "Verdict", "Score"], groups.map(({ name, verdict, score, max_score: most }) =>
    [name, badge(verdict, verdict), [["SKIP", "JE"].includes(verdict) ? "–" : showPoints(score), outOf(most)]]));
}

function attemptTable({ attempts, bestGroups }) {
  const role = bestGroups.length > 0 ? " tests shown" : " counts";
  return attempts.length > 1 && table(["Attempt", "Verdict", "Points"], attempts.map(({ name, verdict, points, counted }, index) =>
    [`${index + 1}: ${name}`, badge(verdict, verdict === "SKIP" ? "none" : verdict), [String(points ?? "–"), counted && element("b", {}, role)]]));
}

function sourceView({ name, text }, isOpen) {
  const lines = text.split("\n").map((content, index) => line("", index + 1, content));
  const view = element("details", { class: "source" }, element("summary", {}, `source: ${name}`), element("pre", {}, lines));
  view.open = isOpen;
  return view;
}

function panel(solution) {
  const { problem, message, source, toolchain, hosts, remarks } = solution;
  const tests = testsOf(solution);
  const isRejected = solution.verdict === "CE";
  const messageCaption = solution.colour === "overridden" ? "why it has no verdict" : solution.outcome;

  return element("div", { class: "panel" },
    element("header", {},
      element("b", {}, `${problem.name}: ${titleOf(solution)}`),
      !isFeedback && Object.assign(element("button", { class: "close" }, "Close"), { onclick: () => closePanel() })),
    solution.changes.filter(([test]) => test === null).map(changeNote),
    remarks.length > 0 && element("p", { class: "note remarks" }, `${solution.name}: ${remarks.join("; ")}`),
    isRejected ? diagnostics("compiler message", message) : excerpt(messageCaption, message),
    !isFeedback && overridesView(solution),
    diagnostics("compiler warnings", solution.warnings),
    element("div", { class: "tests", "aria-live": "polite" }),
    groupTable(solution),
    attemptTable(solution),
    solution.isMeasured && element("div", { class: "beside" },
      chart("CPU time by test", tests, "time", problem.timeLimit, showTime),
      chart("memory by test", tests, "memory", problem.memoryLimit, showMemory)),
    solution.candidates.length === 0 && source.map((file, index) => sourceView(file, isRejected && index === 0)),
    element("p", { class: "note" }, [solution.name, toolchain, hosts && `judged on ${hosts}`].filter(Boolean).join(" · ")));
}
