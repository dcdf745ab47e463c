// A chessboard with a knight's path. One unit is a square.

const SQUARE_PIXELS = 40;
// The room for the letters and numbers.
const EDGE = 0.5;
// No problem has a longer side; a report that was edited by hand might.
const LONGEST_SIDE = 26;

function board({ caption, rows, columns, obstacles, path, bad_step: badStep }) {
  [rows, columns] = [rows, columns].map((side) => Math.min(side, LONGEST_SIDE));
  const squares = Array.from({ length: rows * columns }, (_, index) => {
    const [y, x] = [Math.floor(index / columns), index % columns];
    return shape("rect", { x, y, width: 1, height: 1, class: (x + y) % 2 ? "dark" : "light" });
  });
  const crosses = obstacles.map(([y, x]) =>
    shape("path", { d: `M${x + 0.3} ${y + 0.3}l.4 .4m0 -.4l-.4 .4`, class: "obstacle" }));
  const centres = path.map(([y, x]) => [x + 0.5, y + 0.5]);
  const fault = (step) => (step === badStep ? " fault" : "");
  const moves = centres.slice(1).map(([x2, y2], from) =>
    shape("line", { x1: centres[from][0], y1: centres[from][1], x2, y2, class: `move${fault(from + 1)}` }));
  const steps = centres.map(([x, y], step) =>
    shape("g", { class: `step${fault(step)}`, transform: `translate(${x} ${y})` },
      fault(step) ? shape("rect", { x: -0.38, y: -0.38, width: 0.76, height: 0.76, rx: 0.1 }) : shape("circle", { r: 0.3 }),
      shape("text", { y: 0.11 }, `${step + 1}${fault(step) && "!"}`)));
  // A later visit to the same square must not cover it.
  if (steps[badStep]) steps.push(...steps.splice(badStep, 1));

  const label = `${caption}: ${path.length} squares${badStep === null ? "" : `, step ${badStep + 1} is wrong`}`;
  const edges = [
    ...Array.from({ length: columns }, (_, x) => shape("text", { x: x + 0.5, y: -0.14, class: "edge" }, String.fromCharCode(65 + x))),
    ...Array.from({ length: rows }, (_, y) => shape("text", { x: -EDGE / 2, y: y + 0.6, class: "edge" }, String(y + 1))),
  ];
  const [width, height] = [columns + EDGE, rows + EDGE];
  const size = { viewBox: `${-EDGE} ${-EDGE} ${width} ${height}`, width: width * SQUARE_PIXELS, height: height * SQUARE_PIXELS };
  return captioned(caption, shape("svg", { ...size, role: "img", "aria-label": label }, edges, squares, crosses, moves, steps));
}
