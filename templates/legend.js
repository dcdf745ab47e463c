// Spells out the verdicts and signs that the page has.

function legendEntries() {
  const verdicts = new Set();
  for (const solution of all) {
    if (solution.verdict !== "SKIP") verdicts.add(solution.verdict);
    if (solution.hasRun) solution.tests.forEach(([verdict]) => verdicts.add(verdict));
    solution.attempts.forEach(({ verdict }) => verdict !== "SKIP" && verdicts.add(verdict));
  }

  const entry = (kind, sign, text) => element("span", {}, element("span", { class: `cell ${kind}` }, sign), ` ${text}`);
  const entries = Object.entries(VERDICTS)
    .filter(([verdict]) => verdicts.has(verdict))
    .map(([verdict, { sign, meaning }]) => entry(verdict, sign, `${verdict}: ${meaning}`));
  if (all.some(({ changes }) => changes.length > 0)) entries.push(entry("SKIP changed", "\u00a0", "changed since the baseline"));
  return entries;
}
