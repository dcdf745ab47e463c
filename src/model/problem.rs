//! A problem, whatever format it came in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Checker, Comparison, Diagnostic, Group, Item, Limits, Overlay, ProblemSummary, Program, Protocol, Solution, Source,
    Spacing, TestPoints, Tolerance,
};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    pub root: PathBuf,
    /// The folder, zip or folder in a zip that the user can name to get this problem again.
    pub location: PathBuf,
    /// For people to read: no rule depends on it.
    pub format: String,
    pub limits: Limits,
    pub timing: Timing,
    pub judging: Judging,
    /// Where each setting that is not the default came from, by its key in `problem.toml`.
    pub origins: BTreeMap<&'static str, String>,
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    pub scoring: Option<Scoring>,
    pub group_scorer: Option<Source>,
    /// Applies to every solution given as source.
    pub overlay: Overlay,
    pub reference: Option<Program>,
    /// Prints an input for a seed.
    pub generator: Option<Program>,
    /// What a run judges when the user names nothing.
    pub solutions: Vec<Solution>,
    pub self_checks: SelfChecks,
    pub warnings: Vec<Diagnostic>,
}

/// How a solution meets a test, and who decides on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judging {
    pub checker: Checker,
    /// If present it decides, and then a checker program judges the file that it wrote.
    pub interactor: Option<Source>,
    /// Of the checker and the interactor.
    pub protocol: Protocol,
    /// How many more times they may have the solution run on one test.
    pub extra_passes: u32,
    /// Theirs, if not the usual ones.
    pub jury_limits: Option<Limits>,
    /// Names in the working folder that take the place of stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Tests reach programs byte for byte.
    pub raw_input: bool,
    /// The checker and the interactor find the solution's files in their working folder.
    pub shows_submission: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Why it has no files, if the package declares a test that is not there.
    pub missing: Option<String>,
    pub is_sample: bool,
    pub points: TestPoints,
    /// An earlier test that is the same in all but name and worth.
    pub same_as: Option<usize>,
    /// Takes the place of the problem's.
    pub comparison: Option<Comparison>,
    pub checker_arguments: Vec<String>,
    /// By validator name; the empty name stands for all.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    pub solution_arguments: Vec<String>,
    /// A folder whose files the solution finds in its working folder.
    pub files: Option<PathBuf>,
}

/// The room that the time limit must leave.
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
    /// Validators that need an interpreter of their own.
    pub not_run: Vec<PathBuf>,
    pub invalid_inputs: Vec<Test>,
    pub outputs: Vec<KnownOutput>,
    /// An answer may be mere notes for the checker, and not a right output.
    pub answers_may_be_notes: bool,
}

#[derive(Clone, Debug)]
pub struct KnownOutput {
    pub test: Test,
    pub output: PathBuf,
    pub is_right: bool,
}

/// What a file or the command line says about judging.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub checker: Option<Checker>,
    pub tolerance: Option<Tolerance>,
}

impl Default for Timing {
    fn default() -> Self {
        Self { accepted_margin: 2.0, too_slow_margin: 1.5, infer_in_steps_of: None }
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
    /// Puts all tests in one group, in their order.
    pub fn set_tests(&mut self, tests: Vec<Test>) {
        self.groups = vec![Group { items: (0..tests.len()).map(Item::Test).collect(), ..Group::default() }];
        self.tests = tests;
    }

    pub fn needs_answers(&self) -> bool {
        self.judging.interactor.is_none()
    }

    /// A solution, with what the problem adds to it.
    pub fn overlaid(&self, solution: &Program) -> Program {
        match solution {
            Program::Source(source) => {
                Program::Source(Source { overlay: Box::new(self.overlay.clone()), ..source.clone() })
            }
            other => other.clone(),
        }
    }

    pub fn apply(&mut self, settings: &Settings, origin: &str) -> Result<(), String> {
        let given = [
            ("time_limit", settings.time_limit.is_some()),
            ("memory_limit", settings.memory_limit.is_some()),
            ("output_limit", settings.output_limit.is_some()),
            ("checker", settings.checker.is_some()),
            ("tolerance", settings.tolerance.is_some()),
        ];
        self.origins.extend(given.iter().filter(|(_, is_given)| *is_given).map(|&(key, _)| (key, origin.into())));
        if let Some(time) = settings.time_limit {
            self.limits.time = time;
            self.timing.infer_in_steps_of = None;
        }
        self.limits.memory = settings.memory_limit.unwrap_or(self.limits.memory);
        self.limits.output = settings.output_limit.unwrap_or(self.limits.output);
        if let Some(checker) = &settings.checker {
            self.set_checker(checker)?;
        }
        settings.tolerance.map_or(Ok(()), |tolerance| self.set_tolerance(tolerance))
    }

    fn set_checker(&mut self, checker: &Checker) -> Result<(), String> {
        let judging = &mut self.judging;
        let is_compared = matches!(checker, Checker::Compare(_));
        if judging.extra_passes > 0
            || (judging.interactor.is_some() && (is_compared || judging.protocol != Protocol::Testlib))
        {
            return Err(format!("an interactive or multi-pass problem cannot be judged by the checker `{checker}`"));
        }
        // A tolerance is a setting of its own, so it outlasts a change of spacing.
        let changed = |old: Option<Comparison>| match checker {
            Checker::Compare(new) if new.spacing != Spacing::Exact => {
                Some(Comparison { tolerance: old?.tolerance, ..*new })
            }
            _ => None,
        };
        judging.checker = changed(judging.checker.comparison()).map_or(checker.clone(), Checker::Compare);
        if judging.protocol != Protocol::Testlib {
            self.tests.iter_mut().for_each(|test| test.checker_arguments.clear());
        }
        judging.protocol = Protocol::Testlib;
        self.tests.iter_mut().for_each(|test| test.comparison = changed(test.comparison));
        Ok(())
    }

    fn set_tolerance(&mut self, tolerance: Tolerance) -> Result<(), String> {
        let described = self.judging.describe();
        match &mut self.judging.checker {
            Checker::Compare(comparison)
                if comparison.spacing != Spacing::Exact && self.judging.interactor.is_none() =>
            {
                let of_tests = self.tests.iter_mut().filter_map(|test| test.comparison.as_mut());
                of_tests.chain([comparison]).for_each(|comparison| comparison.tolerance = Some(tolerance));
                Ok(())
            }
            _ => Err(format!("a tolerance needs the checker `tokens` or `lines`, not `{described}`")),
        }
    }
}

impl Judging {
    /// Whether a solution just turns an input into an output, with no referee leading it.
    pub fn is_one_pass(&self) -> bool {
        self.interactor.is_none() && self.extra_passes == 0
    }

    pub fn describe(&self) -> String {
        let passes = if self.extra_passes > 0 { ", multi-pass" } else { "" };
        match &self.interactor {
            Some(interactor) => format!("{} (interactive{passes})", interactor.file_name()),
            None => format!("{}{passes}", self.checker),
        }
    }
}

impl From<&Problem> for ProblemSummary {
    fn from(problem: &Problem) -> Self {
        Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            test_count: problem.tests.len(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_kib: problem.limits.memory / 1024,
            output_limit_kib: problem.limits.output / 1024,
            checker: problem.judging.describe(),
            max_score: problem.scoring.filter(|scoring| !scoring.lower_is_better).and_then(|scoring| scoring.best),
            samples: problem.tests.iter().filter(|test| test.is_sample).map(|test| test.name.clone()).collect(),
            lower_is_better: problem.scoring.is_some_and(|scoring| scoring.lower_is_better),
            fingerprints: BTreeMap::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inferred_limit_is_rounded_up_to_a_whole_step() {
        let timing = Timing { accepted_margin: 1.5, ..Timing::default() };
        let limit =
            |slowest, step| timing.limit_for(Duration::from_millis(slowest), Duration::from_millis(step)).as_millis();
        assert_eq!([limit(940, 1000), limit(0, 1000), limit(2000, 1000), limit(940, 100)], [2000, 1000, 3000, 1500]);
    }
}
