// Each test's CPU time in the baseline against its time now, on logarithmic axes.

const MOST_POINTS = 2000;
const PLOT_SIDE = 220;

function timePlot() {
  const longest = (point) => Math.max(point[2], point[3]);
  const points = times.filter(([id]) => solutions.has(id)).sort((left, right) => longest(right) - longest(left)).slice(0, MOST_POINTS);
  if (points.length === 0) return null;
  const decades = Math.min(8, Math.max(1, Math.ceil(Math.log10(longest(points[0])))));
  const x = (ms) => (PLOT_SIDE * Math.log10(Math.max(1, ms))) / decades;
  const y = (ms) => PLOT_SIDE - x(ms);
  const ticks = Array.from({ length: decades + 1 }, (_, power) => 10 ** power).flatMap((ms) => [
    shape("path", { d: `M${x(ms)} 0V${PLOT_SIDE}M0 ${y(ms)}H${PLOT_SIDE}`, class: "rule" }),
    shape("text", { x: x(ms), y: PLOT_SIDE + 14 }, String(ms)),
    shape("text", { x: -6, y: y(ms) + 4, class: "end" }, String(ms)),
  ]);
  const dots = points.map(([id, test, before, now]) => {
    const solution = solutions.get(id);
    const change = solution.changes.find(([changed]) => changed === test);
    const label = `${titleOf(solution)}, ${solution.problem.tests[test]}: ${showTime(before)} to ${showTime(now)}`;
    const dot = shape("circle", { cx: x(before), cy: y(now), r: change ? 4.5 : 3 }, shape("title", {}, label));
    return linkTo(shape("a", { class: change ? change[1] : "plain", tabindex: -1 }, dot), placeOf(solution, test));
  });
  const axes = [
    shape("path", { d: `M0 ${PLOT_SIDE}L${PLOT_SIDE} 0`, class: "diagonal" }),
    shape("text", { x: PLOT_SIDE / 2, y: PLOT_SIDE + 30 }, "baseline"),
    shape("text", { transform: `translate(-40 ${PLOT_SIDE / 2}) rotate(-90)` }, "now"),
  ];
  const plot = shape("svg", { viewBox: `-52 -10 ${PLOT_SIDE + 72} ${PLOT_SIDE + 46}` }, ticks, axes, dots);
  return filled(captioned(`CPU time in ms, ${standings ? "where it changed" : "by test"}; above the line is slower`, plot), { class: "times" }, []);
}
