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
  const facts = [VERDICTS[verdict][1]];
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

function groupTable(groups) {
  const heading = element("tr", {}, ["Group", "Verdict", "Score"].map((text) => element("th", { scope: "col" }, text)));
  const rows = groups.map(({ name, verdict, score, max_score: most }) =>
    element("tr", {},
      element("td", {}, name),
      element("td", {}, badge(verdict, verdict)),
      element("td", {}, ["SKIP", "JE"].includes(verdict) ? "–" : showPoints(score), most !== null && ` of ${showPoints(most)}`)));
  return element("div", { class: "scroll" }, element("table", {}, element("thead", {}, heading), element("tbody", {}, rows)));
}

function attemptTable(attempts) {
  const heading = element("tr", {}, ["Attempt", "Verdict", "Points"].map((text) => element("th", { scope: "col" }, text)));
  const rows = attempts.map(([name, verdict, points, counted]) =>
    element("tr", {},
      element("td", {}, name),
      element("td", {}, badge(verdict, verdict === "SKIP" ? "not judged" : verdict)),
      element("td", {}, String(points ?? "–"), counted && element("b", {}, " counts"))));
  return element("div", { class: "scroll" }, element("table", {}, element("thead", {}, heading), element("tbody", {}, rows)));
}

function sourceView({ name, text }, isOpen) {
  const lines = text.split("\n").map((content, index) => line("", index + 1, content));
  const view = element("details", { class: "source" }, element("summary", {}, `source: ${name}`), element("pre", {}, lines));
  view.open = isOpen;
  return view;
}

function panel(solution) {
  const { problem, message, groups, source, toolchain, hosts, remarks, attempts } = solution;
  const tests = testsOf(solution);
  const isRejected = solution.verdict === "CE";
  return element("div", { class: "panel" },
    element("header", {},
      element("b", {}, `${problem.title ?? problem.name}: ${titleOf(solution)}`),
      !isFeedback && Object.assign(element("button", { class: "close" }, "Close"), { onclick: closePanel })),
    solution.changes.filter(([test]) => test === null).map(changeNote),
    remarks.length > 0 && element("p", { class: "note remarks" }, `${solution.name}: ${remarks.join("; ")}`),
    isRejected ? diagnostics("compiler message", message) : excerpt(solution.outcome, message),
    diagnostics("compiler warnings", solution.warnings),
    element("div", { class: "tests", "aria-live": "polite" }),
    groups.length > 0 && groupTable(groups),
    attempts.length > 0 && attemptTable(attempts),
    solution.isMeasured && element("div", { class: "beside" },
      chart("CPU time by test", tests, "time", problem.timeLimit, showTime),
      chart("memory by test", tests, "memory", problem.memoryLimit, showMemory)),
    source.map((file, index) => sourceView(file, isRejected && index === 0)),
    element("p", { class: "note" }, [solution.name, toolchain, hosts && `judged on ${hosts}`].filter(Boolean).join(" · ")));
}
