// What a teacher needs to settle work that has no points: its programs, and rows for the overrides.

function rowToCopy(caption, text) {
  const lines = element("pre", {}, text);
  const copy = element("button", { class: "copy" }, "Copy");
  copy.onclick = async () => {
    // Where the clipboard is closed to pages, the reader copies the selection.
    getSelection().selectAllChildren(lines);
    copy.textContent = await navigator.clipboard?.writeText(text).then(() => "Copied", () => null) ?? "Selected";
  };
  return filled(captioned([caption, " ", copy], lines), { class: "override" }, []);
}

function candidateView({ name, source, row }) {
  return element("section", { class: "candidate" },
    element("h3", {}, breakable(name)),
    source.map((file, index) => sourceView(file, index === 0)),
    row && rowToCopy("to judge this file", row));
}

function overridesView({ candidates, pointsRow }) {
  const advice = "To settle this, save a row below with its headings as a CSV file, or add it to the one that you have. Then run again with ";
  return [
    pointsRow && element("p", {}, advice, element("code", {}, "--overrides FILE"), "."),
    element("div", { class: "beside" }, candidates.map(candidateView)),
    pointsRow && rowToCopy("to give the points yourself, in place of POINTS", pointsRow),
  ];
}
