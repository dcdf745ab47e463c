//! Checks of a problem itself. Every check runs, whatever the others find.

mod answers;
mod bounds;
mod bounds_log;
mod checker;
mod damage;
mod damaged_answers;
mod damaged_inputs;
mod data;
mod findings;
mod generated;
pub mod margins;
pub mod solutions;
mod validators;

pub use self::damage::JUNK_TEXT;
use self::findings::Findings;
use crate::event::{Finding, Severity};
use crate::execute::LocalExecutor;
use crate::judge::Case;
use crate::model::{Problem, Test};
use crate::plan::Selection;
use crate::text::counted;

/// What is checked, and where its programs run.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub executor: &'a LocalExecutor<'a>,
    pub problem: &'a Problem,
    pub selection: &'a Selection,
    /// The controls have reported that the checker accepts anything.
    pub checker_accepts_anything: bool,
}

impl<'a> Scope<'a> {
    fn includes(self, test: &Test) -> bool {
        self.selection.includes(&test.name)
    }

    /// The chosen ones among some tests.
    fn chosen(self, tests: &'a [Test]) -> impl Iterator<Item = &'a Test> + Clone {
        tests.iter().filter(move |test| self.includes(test))
    }

    fn tests(self) -> impl Iterator<Item = &'a Test> + Clone {
        self.chosen(&self.problem.tests)
    }

    /// The chosen tests that have an answer, without those that repeat a chosen one.
    fn answered_tests(self) -> Vec<&'a Test> {
        let repeats = |test: &Test| {
            let original = test.same_as.map(|index| &self.problem.tests[index]);
            original.is_some_and(|original| self.includes(original))
        };
        self.tests()
            .filter(|test| !repeats(test) && self.case(test).answer().is_ok())
            .collect()
    }

    fn case(self, test: &'a Test) -> Case<'a> {
        Case {
            spec: &self.problem.spec,
            test,
        }
    }
}

/// Makes all checks that need no solution, and reports the findings of each when it ends.
pub fn tests_and_jury(scope: Scope, report: &dyn Fn(Vec<Finding>)) {
    if scope.problem.overlay.suite.is_some() {
        let cases = scope.tests().filter(|test| test.copy_of.is_none());
        let cases = counted(cases.count(), "case");
        report(Findings::on("tests").or_good(format!("{cases}, which the reference passes")));
        return;
    }

    report(data::check(scope));
    report(generated::check(scope));

    let inputs = validators::check(scope, report);
    report(damaged_inputs::check(scope, &inputs));
    report(bounds::check(scope, &inputs));

    report(answers::check(scope));
    let accepted = checker::check(scope, report);
    report(damaged_answers::check(scope, &accepted));
}
