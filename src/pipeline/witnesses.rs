//! Settles whose fault a crash in a driver is. It is the solution's if the driver gets through that
//! test with another solution in the same language, and otherwise a judge error.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::execute::EntryResult;
use crate::judge::DriverDoubt;
use crate::model::{Problem, Standing, Verdict};
use crate::plan::Entry;

/// A result, with the entry that it is of.
pub struct Judged<'a> {
    pub entry: Entry<'a>,
    pub judged: EntryResult,
}

/// Holds results back, in their order, for as long as the first is in doubt.
#[derive(Default)]
pub struct Witnesses<'a> {
    /// The tests that a driver has got through, by problem and toolchain.
    survived: HashMap<(String, Option<String>), BTreeSet<usize>>,
    held: VecDeque<Judged<'a>>,
}

impl<'a> Witnesses<'a> {
    /// Takes note of what a result shows of its driver.
    pub fn note(&mut self, entry: &Entry, judged: &EntryResult) {
        if entry.problem.overlay.driver.is_none() {
            return;
        }

        let result = &judged.result;
        let key = (result.problem.clone(), result.toolchain.clone());
        let survived = self.survived.entry(key).or_default();
        for (index, test) in result.tests.iter().enumerate() {
            let has_ended = matches!(test.verdict, Verdict::Ac | Verdict::Wa) || test.unchecked;
            if has_ended
                && !judged
                    .driver_doubts
                    .contains(&(index, DriverDoubt::MissingCommand))
            {
                survived.insert(index);
            }
        }
    }

    /// Takes the next result. Gives those that are now settled.
    pub fn add(&mut self, next: Judged<'a>) -> Vec<Judged<'a>> {
        self.note(&next.entry, &next.judged);
        self.held.push_back(next);

        let is_settled = |held: &&Judged| self.doubted_tests(held).is_empty();
        let settled = self.held.iter().take_while(is_settled).count();
        self.held.drain(..settled).collect()
    }

    /// Each problem that still has crashes in doubt, with the names of their tests.
    pub fn tests_in_doubt(&self) -> Vec<(&'a Problem, BTreeSet<&'a str>)> {
        let mut open = HashMap::new();
        for held in &self.held {
            let problem = held.entry.problem;
            for test in self.doubted_tests(held) {
                let (_, names) = open
                    .entry(&problem.name)
                    .or_insert((problem, BTreeSet::new()));
                names.insert(problem.tests[test].name.as_str());
            }
        }
        open.into_values().collect()
    }

    /// The remaining results, with a judge error for each crash that is still in doubt.
    pub fn finish(mut self) -> Vec<Judged<'a>> {
        let mut rest = Vec::from(std::mem::take(&mut self.held));
        for held in &mut rest {
            for test in self.doubted_tests(held) {
                blame_the_driver(&mut held.judged, test);
            }
        }
        rest
    }

    fn doubted_tests(&self, held: &Judged) -> Vec<usize> {
        let result = &held.judged.result;
        if result.as_expected == Some(true) {
            // The package itself says that this solution crashes.
            return Vec::new();
        }

        let mut doubted = Vec::new();
        for &(test, doubt) in &held.judged.driver_doubts {
            let key = (result.problem.clone(), result.toolchain.clone());
            let survived = self.survived.get(&key);
            let is_settled = match doubt {
                DriverDoubt::TracedToDriver | DriverDoubt::MissingCommand => {
                    survived.is_some_and(|tests| tests.contains(&test))
                }
                // Nothing points to the driver, so it is doubted only if it has never worked, and
                // only where a grade is at stake.
                DriverDoubt::Untraced => {
                    result.contestant.is_none() || survived.is_some_and(|tests| !tests.is_empty())
                }
            };
            if !is_settled {
                doubted.push(test);
            }
        }
        doubted
    }
}

fn blame_the_driver(judged: &mut EntryResult, index: usize) {
    let lacks_command = judged
        .driver_doubts
        .contains(&(index, DriverDoubt::MissingCommand));
    let result = &mut judged.result;
    let test = &mut result.tests[index];
    let crash = test.detail.as_ref().and_then(|it| it.crash.as_ref());
    let what = match crash {
        _ if lacks_command => "the driver calls a command that is not found".into(),
        Some(crash) => format!("the driver crashed in {}:{}", crash.file, crash.line),
        None => format!(
            "{}, perhaps in the driver",
            test.message.take().unwrap_or_default()
        ),
    };

    test.verdict = Verdict::Je;
    test.score = None;
    test.message = Some(format!(
        "{what}, and no solution in this language gets further; \
         a `reference` in it would show whose fault that is"
    ));

    if let Standing::Judged(_) = result.standing {
        result.standing = Standing::Judged(Verdict::Je);
    }
    result.score = None;
    result.as_expected = None;
    judged.package_is_at_fault = true;
}
