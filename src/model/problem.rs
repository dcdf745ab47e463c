//! A problem, whatever format it came in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::path::PathBuf;
use std::time::Duration;

use super::{
    Aggregation, ClassObstacle, Credits, Diagnostic, Expectation, ExpectedExit, Group, InputOrigin,
    Item, JobSpec, OfferedFiles, OutputNames, Overlay, ProblemSummary, Program, Protocol, Solution,
    Source, Test, TrustedTrial, Verdict,
};

/// A package that has been prepared for a command, which may judge solutions on it. It can only be
/// read.
#[derive(Debug)]
pub struct Problem(Package);

/// A problem as its files state it: tests, the rules for judging them, and the programs that come
/// with them.
#[derive(Clone, Debug, Default)]
pub struct Package {
    pub name: String,
    pub title: Option<String>,
    pub credits: Credits,
    pub root: PathBuf,
    /// The folder, zip or folder in a zip that the user can name to get this problem again.
    pub location: PathBuf,
    /// The name of its package format, for people to read. No rule depends on it.
    pub format: String,
    pub spec: JobSpec,
    pub timing: Timing,
    /// Where each setting that is not the default came from, for people to read.
    pub origins: BTreeMap<Setting, String>,
    /// The globs that choose its inputs, if their names follow no known layout.
    pub input_patterns: Vec<String>,
    pub tests: Vec<Test>,
    /// The inputs on the command line, if they have taken the place of its tests.
    pub given_inputs: Vec<PathBuf>,
    /// A test without an answer is not an error, but an input whose output the user wants to see.
    pub runs_unanswered: bool,
    /// The names of the tests that a solution which is meant to be right may fail.
    pub known_failures: BTreeSet<String>,
    /// The exit code for a test that states none of its own.
    pub exit_code: ExpectedExit,
    /// The data files that all cases of its suite get.
    pub suite_data: Vec<PathBuf>,
    pub groups: Vec<Group>,
    pub scoring: Option<Scoring>,
    /// It has groups but states no points, so its score only counts the tests that pass.
    pub counts_tests: bool,
    /// The points to which a contest package's own score is scaled. Without `scoring`, a solution
    /// gets all or none.
    pub worth: Option<f64>,
    /// It is a contest's problem, which without `scoring` or `worth` is either solved or not.
    pub is_from_contest: bool,
    /// Each contestant's work holds a copy of it, which they can change.
    pub is_in_each_work: bool,
    /// Contestants hand in outputs. A program that is named, or is the jury's, is still run.
    pub is_output_only: bool,
    /// The name, without an extension, that a contestant's program must have.
    pub hand_in: Option<String>,
    /// A template's main source that may test the other sources, and that a student's would replace.
    pub possible_driver: Option<PathBuf>,
    /// The program that turns the results in a group into its verdict and score. Kattis calls it a
    /// grader.
    pub group_scorer: Option<Source>,
    /// What is added to every solution that is given as source.
    pub overlay: Overlay,
    pub reference: Option<Program>,
    /// Present once it is prepared for a class.
    pub trusted_trial: Option<TrustedTrial>,
    pub class_obstacle: Option<ClassObstacle>,
    /// The program that prints an input for a seed.
    pub generator: Option<Program>,
    /// What a run judges when the user names nothing.
    pub solutions: Vec<Solution>,
    /// The source files that stand for it on the command line. A run judges them in place of
    /// `solutions`.
    pub requested: Vec<Solution>,
    /// Those sources name it by its address, so they do not lead to it without its checkout.
    pub is_from_checkout: bool,
    /// A setting that the command line must give, since the problem's own cannot be used for this
    /// reason.
    pub unmet: Option<(Setting, Diagnostic)>,
    pub self_checks: SelfChecks,
    /// The further files that its own tool writes with the tests, such as groups' settings.
    pub side_files: Vec<(PathBuf, InputOrigin)>,
    /// The files that `generate` wrote for commands that it no longer has.
    pub orphans: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// The files and keys that would change its results and are not applied. With any, it is not
    /// judged.
    pub refusals: Vec<Diagnostic>,
    /// What looks like an oversight that would change grades. With any, no class is graded.
    pub class_refusals: Vec<Diagnostic>,
}

/// A setting of a problem that more than one place can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Checker,
    Interactor,
    Tolerance,
    IgnoreCase,
}

/// The margins that the time limit must keep from the jury's solutions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A solution that is too slow takes at least this many times the limit.
    pub too_slow_margin: f64,
    /// If present, the limit is yet to be inferred, as a multiple of this.
    pub infer_in_steps_of: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Scoring {
    pub best: Option<f64>,
    pub lower_is_better: bool,
}

/// What a problem brings to check itself with.
#[derive(Clone, Debug, Default)]
pub struct SelfChecks {
    pub validators: Vec<Program>,
    pub protocol: Protocol,
    /// Validators that need an interpreter of their own. `verify` and `harden` run them.
    pub scripts: Vec<PathBuf>,
    pub answer_validators: Vec<Program>,
    pub answer_scripts: Vec<PathBuf>,
    pub invalid_answers: Vec<Test>,
    /// Inputs that only show that the validators accept them.
    pub valid_inputs: Vec<Test>,
    pub invalid_inputs: Vec<Test>,
    pub outputs: Vec<KnownOutput>,
    /// The tests of the checker that lack the file with their output.
    pub unwritten_outputs: Vec<Test>,
    /// The names in `[expect]` that no solution has.
    pub absent_solutions: Vec<String>,
    /// The tests with recipes that are not for solutions, which only `generate` writes.
    pub declared: Vec<Test>,
    /// An answer may be mere notes for the checker, and not a right output.
    pub answers_may_be_notes: bool,
}

#[derive(Clone, Debug)]
pub struct KnownOutput {
    pub test: Test,
    pub output: PathBuf,
    /// AC, WA, or JE if the checker must report that the test itself is wrong.
    pub verdict: Verdict,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            infer_in_steps_of: None,
        }
    }
}

impl Timing {
    /// The least multiple of `step` that leaves the margin.
    pub fn limit_for(&self, slowest: Duration, step: Duration) -> Duration {
        let needed = slowest.mul_f64(self.accepted_margin).as_micros();
        step * needed.div_ceil(step.as_micros()).max(1) as u32
    }
}

impl Problem {
    /// For `pipeline::prepare`, and for copies that judge a solution under other conditions.
    pub fn new(package: Package) -> Self {
        Self(package)
    }
}

impl Deref for Problem {
    type Target = Package;

    fn deref(&self) -> &Package {
        &self.0
    }
}

impl Package {
    /// A problem for the tests that are beside a source, where no package states any rules.
    pub fn informal(name: String, root: PathBuf) -> Self {
        let mut problem = Self {
            name,
            root,
            runs_unanswered: true,
            ..Self::default()
        };
        problem.spec.offered_files = Some(OfferedFiles::default());
        problem
    }

    /// The name that a solution must have, for the problem or for its driver.
    pub fn hand_in(&self) -> Option<&str> {
        let for_driver = || self.overlay.driver.as_ref()?.hand_in.as_deref();
        self.hand_in.as_deref().or_else(for_driver)
    }

    /// Puts all tests in one group, in their order.
    pub fn set_tests(&mut self, tests: Vec<Test>) {
        self.groups = vec![Group {
            items: (0..tests.len()).map(Item::Test).collect(),
            ..Group::default()
        }];
        self.tests = tests;
    }

    /// Adds a test, which is yet to be put in a group.
    pub fn add_test(&mut self, test: Test) -> Item {
        self.tests.push(test);
        Item::Test(self.tests.len() - 1)
    }

    /// Adds a group directly below the root.
    pub fn add_group(&mut self, group: Group) {
        let index = self.groups.len();
        self.groups[0].items.push(Item::Group(index));
        self.groups.push(group);
    }

    /// The solutions that a run judges when the user names no others.
    pub fn to_judge(&self) -> &[Solution] {
        if self.requested.is_empty() {
            &self.solutions
        } else {
            &self.requested
        }
    }

    /// A solution, with what the problem adds to it.
    pub fn overlaid(&self, solution: &Program) -> Program {
        let Program::Source(source) = solution else {
            return solution.clone();
        };

        let mut overlay = self.overlay.clone();
        // A solution gets a copy of its files instead.
        overlay.runs_among_its_files = false;
        if matches!(&self.reference, Some(Program::Source(reference)) if reference.path == source.path)
        {
            // The author need not write in the language of the course.
            overlay.languages.clear();
        }
        if self.is_output_only {
            overlay.output_names = Some(self.output_names());
        }
        if let Some(driver) = &mut overlay.driver {
            let paths = self
                .trusted_solutions()
                .filter_map(|other| match &other.program {
                    Program::Source(other) => Some(&other.path),
                    Program::Builtin(_) | Program::Command(_) => None,
                });
            driver.trusted = paths.cloned().collect();
        }

        Program::Source(Source {
            overlay: Box::new(overlay),
            ..source.clone()
        })
    }

    /// The names of its samples.
    pub fn samples(&self) -> impl Iterator<Item = &str> {
        let samples = self.tests.iter().filter(|test| test.is_sample);
        samples.map(|test| test.name.as_str())
    }

    pub fn output_names(&self) -> OutputNames {
        OutputNames::new(
            self.tests
                .iter()
                .filter(|test| test.copy_of.is_none())
                .map(|test| &*test.name),
        )
    }

    /// The programs that are meant to be right, the most trusted first.
    pub fn trusted(&self) -> impl Iterator<Item = &Program> {
        let solutions = self.trusted_solutions().map(|solution| &solution.program);
        self.reference.iter().chain(solutions)
    }

    /// Its solutions that are meant to pass every test.
    pub fn trusted_solutions(&self) -> impl Iterator<Item = &Solution> {
        let best_score = self.unscaled_max_score();
        let is_trusted = move |expected: &Expectation| {
            expected.demands_a_right_solution(self.tests.len(), best_score)
        };

        self.solutions
            .iter()
            .filter(move |solution| solution.expectation.as_ref().is_some_and(is_trusted))
    }

    /// The groups whose scores add up to the problem's, apart from those of tests that are in none
    /// of them.
    pub fn subtasks(&self) -> Vec<usize> {
        let mut subtasks = Vec::new();
        let mut open = vec![0];
        while let Some(index) = open.pop() {
            let group = &self.groups[index];
            let mut inner = Vec::new();
            for &item in &group.items {
                if let Item::Group(child) = item
                    && group.unscored != Some(item)
                {
                    inner.push(child);
                }
            }

            if !inner.is_empty()
                && group.aggregation == Aggregation::Sum
                && group.scorer_arguments.is_none()
            {
                open.extend(inner);
            } else if index > 0 {
                subtasks.push(index);
            }
        }

        subtasks.sort_unstable();
        subtasks
    }

    /// The indices of the tests in a group and in the groups below it.
    pub fn tests_below(&self, group: usize) -> Vec<usize> {
        let items = self.groups[group].items.iter();
        let tests = items.flat_map(|item| match *item {
            Item::Test(test) => vec![test],
            Item::Group(inner) => self.tests_below(inner),
        });
        tests.collect()
    }

    fn group_tests(&self) -> BTreeMap<String, Vec<usize>> {
        if self.scoring.is_none() {
            return BTreeMap::new();
        }

        let own = |group: &Group| (group.name.clone(), group.tests().collect::<Vec<_>>());
        self.groups
            .iter()
            .skip(1)
            .map(own)
            .filter(|(_, tests)| !tests.is_empty())
            .collect()
    }

    fn subtask_names(&self) -> Vec<String> {
        if self.scoring.is_none() {
            return Vec::new();
        }

        let name = |index: usize| self.groups[index].name.clone();
        self.subtasks().into_iter().map(name).collect()
    }

    /// The highest score, if there is a bound and higher is better.
    pub fn max_score(&self) -> Option<f64> {
        self.worth.or(self.unscaled_max_score())
    }

    /// The highest score in the package's own points, before it is scaled to `worth`.
    pub fn unscaled_max_score(&self) -> Option<f64> {
        self.scoring
            .filter(|scoring| !scoring.lower_is_better)?
            .best
    }
}

impl From<&Package> for ProblemSummary {
    fn from(problem: &Package) -> Self {
        Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            test_count: problem.tests.len(),
            time_limit_ms: problem.spec.limits.time.as_millis() as u64,
            memory_limit_kib: problem.spec.limits.memory / 1024,
            output_limit_kib: problem.spec.limits.output / 1024,
            checker: problem.spec.task.to_string(),
            suite: problem.overlay.suite.is_some(),
            interactive: problem.spec.task.interactor().is_some(),
            max_score: problem.max_score(),
            samples: problem.samples().map(String::from).collect(),
            lower_is_better: problem
                .scoring
                .is_some_and(|scoring| scoring.lower_is_better),
            pass_fail: false,
            tests_left_out: Some(0),
            trusted: problem.trusted_trial,
            group_tests: problem.group_tests(),
            subtasks: problem.subtask_names(),
            fingerprints: BTreeMap::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inferred_limit_is_rounded_up_to_a_whole_step() {
        let timing = Timing {
            accepted_margin: 1.5,
            ..Timing::default()
        };
        let limit = |slowest, step| {
            timing
                .limit_for(Duration::from_millis(slowest), Duration::from_millis(step))
                .as_millis()
        };
        assert_eq!(
            [
                limit(940, 1000),
                limit(0, 1000),
                limit(2000, 1000),
                limit(940, 100)
            ],
            [2000, 1000, 3000, 1500]
        );
    }
}
