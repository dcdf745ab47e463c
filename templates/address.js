// The view, as the address holds it. It names things, so that a link outlasts a regrading.

// name, show, sort and reverse are the filters; problem, of and test say what is open.
const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;

const placeOf = (solution, test) => ({ problem: solution.problem.name, of: solution.key, test: solution.problem.tests[test] });

// Changes a part of the view. Assigning an empty fragment would scroll to the top.
function go(changes, { replaces = false } = {}) {
  const address = addressOf({ ...currentView(), ...changes });
  history[replaces || address === addressOf(currentView()) ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("hashchange"));
}

const closePanel = () => go({ problem: null, of: null, test: null });

function linkTo(link, place) {
  link.setAttribute("href", addressOf(place));
  link.place = place;
  return link;
}

// A link keeps the filters, unless it is opened elsewhere.
addEventListener("click", (event) => {
  const place = event.target.closest("a")?.place;
  if (!place || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go({ of: null, test: null, ...place });
});
