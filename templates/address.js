// The view, as the address holds it. It names things, so that a link outlasts a regrading.

// name, show, sort and reverse are the filters; problem, of and test say what is open.
const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;

const placeOf = (solution, test) => ({ problem: solution.problem.name, of: solution.key, test: solution.problem.tests[test] });

// The scroll position and the focus with which the reader left each step of the history, by its state.
const departures = new Map();

function noteDeparture() {
  const key = history.state ?? Math.random();
  departures.set(key, { top: scrollY, control: document.activeElement });
  history.replaceState(key, "");
}

// After Back, puts the reader where they were. Tells whether they have been at this step before.
function returnToDeparture() {
  const departure = departures.get(history.state);
  if (!departure) return false;

  departure.control.focus({ preventScroll: true });
  scrollTo(scrollX, departure.top);
  return true;
}

// Changes a part of the view. Assigning an empty fragment would scroll to the top.
function go(changes, { replaces = false } = {}) {
  const address = addressOf({ ...currentView(), ...changes });
  if (replaces || address === addressOf(currentView())) {
    history.replaceState(null, "", address);
  } else {
    noteDeparture();
    history.pushState(null, "", address);
  }
  dispatchEvent(new Event("hashchange"));
}

const closePanel = (options) => go({ problem: null, of: null, test: null }, options);

function linkTo(link, place) {
  link.setAttribute("href", addressOf(place));
  link.place = place;
  return link;
}

// A link keeps the filters, unless it is opened elsewhere.
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link?.place || event.ctrlKey || event.metaKey || event.shiftKey) return;

  event.preventDefault();
  link.focus({ preventScroll: true });
  go({ of: null, test: null, ...link.place });
});
