// What a page of feedback opens onto: the failed tests that it can show, and then the hidden ones.

const MOST_FEEDBACK_FAILURES = 5;

// These come from the page's form without script, before that is taken away.
const hiddenFailures = [...document.querySelectorAll("[data-hidden-failure-of]")];

const isShownFailure = (test, problem) => isNotable(test) && problem.samples.includes(test.name);

// The true samples come before the tests that are only revealed.
function feedbackTests(tests, problem) {
  const place = (test) => problem.samples.indexOf(test.name);
  const failures = tests.filter((test) => isShownFailure(test, problem));
  return failures.sort((left, right) => place(left) - place(right)).slice(0, MOST_FEEDBACK_FAILURES);
}

// What follows those tests.
function furtherFailures(solution) {
  const more = testsOf(solution).filter((test) => isShownFailure(test, solution.problem)).length - MOST_FEEDBACK_FAILURES;
  const note = element("p", { class: "note" }, `And ${more} more. Choose a test's square to see it.`);
  const hidden = hiddenFailures.filter((section) => +section.dataset.hiddenFailureOf === solution.id);
  return more > 0 ? [note, ...hidden] : hidden;
}
