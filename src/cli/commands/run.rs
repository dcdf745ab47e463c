//! `accolade run`.

use std::path::{Path, PathBuf};

use crate::class::grading::AttemptRule;
use crate::cli::options::{
    ClassOptions, HostOptions, ProblemOptions, ReportOptions, SolutionOptions, TestFilter,
    ThresholdOptions, heading,
};
use crate::cli::piped_input;
use crate::event::Observer;
use crate::model::{Diagnostic, Program};
use crate::pipeline::{
    self, BaselineSource, GIT_PREFIX, ProblemConfig, RerunTarget, RunConfig, Status, status_of,
};
use crate::plan::Stopping;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  Test your solution on the tests beside it, such as b1.in and b1.out:
    accolade run b.cpp
  Grade a class:
    accolade run lab --submissions class.zip -r grades.csv -r report.html
  Check that a solver is still right, and no slower than in a saved run:
    accolade run tests -c './solver {input}' --baseline before.json
  Check that each solution in a problem package gets its expected verdict:
    accolade run problems/sum

More examples:
  accolade run b.cpp my.in           print its output for one input
  accolade run b.cpp -               the same for an input that you paste
  accolade run b.cpp --debug --show  look for the line of a bug
  accolade run tests -s a.cpp -t 1s  run it on a folder of .in and .out files")]
#[command(mut_arg("threshold", |argument| argument.requires("baseline")))]
#[command(mut_arg("roster", |argument| argument.requires("submissions")))]
#[command(mut_arg("overrides", |argument| argument.requires("submissions")))]
#[command(mut_arg("standings", |argument| argument.requires("submissions")))]
pub struct Arguments {
    #[command(flatten)]
    solutions: SolutionOptions,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    tests: TestFilter,
    /// Stop each solution at its first failure
    #[arg(long, conflicts_with = "all_tests", help_heading = heading::TESTS)]
    fail_fast: bool,
    /// Run every test, even when a failure has already decided the result
    #[arg(long, help_heading = heading::TESTS)]
    all_tests: bool,
    /// Build with sanitizers, overflow checks, assertions and warnings, and define LOCAL. With
    /// --submissions, this only explains failed samples
    #[arg(long, help_heading = heading::DEBUGGING)]
    debug: bool,
    /// Print each test's whole input, output, stderr and dialogue. Inputs without an answer are run
    /// too
    #[arg(long, conflicts_with = "reuse", help_heading = heading::DEBUGGING)]
    show: bool,
    /// Save each test's output, stderr and dialogue in this folder. Inputs without an answer are
    /// run too
    #[arg(long, value_name = "DIR", conflicts_with = "reuse", help_heading = heading::DEBUGGING)]
    keep: Option<PathBuf>,
    /// Which attempt counts, if somebody handed in several [default: last]
    #[arg(long, value_name = "WHICH", requires = "submissions", help_heading = heading::CLASS)]
    attempt: Option<Attempt>,
    #[command(flatten)]
    class: ClassOptions,
    /// Compare with a run that was saved with -r FILE.json, or with the solutions as they were in a
    /// git revision, and exit with 1 on a regression
    #[arg(long, value_name = "RUN.json|git:REV", help_heading = heading::REGRESSIONS)]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    thresholds: ThresholdOptions,
    /// Remember results, and run only the tests for which something has changed
    #[arg(long, help_heading = heading::REGRESSIONS)]
    reuse: bool,
    /// Judge again whenever a solution or a test is saved
    #[arg(long, help_heading = heading::DEBUGGING)]
    pub watch: bool,
    #[command(flatten)]
    reports: ReportOptions,
    #[command(flatten)]
    host: HostOptions,
    /// Judge on the workers of this NATS server; see `accolade worker --help`
    #[cfg(feature = "queue")]
    #[arg(long, value_name = "URL", conflicts_with_all = ["reuse", "expose", "show", "keep", "include_folders"], help_heading = heading::HOST)]
    queue: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Attempt {
    Last,
    Best,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let rerun_command =
        |paths: &[&Path], target: RerunTarget| arguments.rerun_command(paths, target);
    pipeline::run(&arguments.config(&rerun_command)?, observer)
}

/// `run --watch`. Each round has a status of its own, whatever errors an earlier one had.
pub fn watch(arguments: &Arguments, observer: Observer) -> Status {
    let rerun_command =
        |paths: &[&Path], target: RerunTarget| arguments.rerun_command(paths, target);
    match arguments.config(&rerun_command) {
        Ok(config) => pipeline::watch(&config, observer),
        Err(error) => status_of(observer, |_| Err(error)),
    }
}

fn baseline_source(path: &Path) -> BaselineSource {
    match path.to_str().and_then(|text| text.strip_prefix(GIT_PREFIX)) {
        Some(revision) => BaselineSource::Revision(revision.into()),
        None => BaselineSource::SavedRun(path.into()),
    }
}

impl Arguments {
    fn config<'a>(
        &self,
        rerun_command: &'a (dyn Fn(&[&Path], RerunTarget) -> Vec<String> + Sync),
    ) -> Result<RunConfig<'a>, Diagnostic> {
        let stopping = if self.fail_fast {
            Stopping::AtFirstFailure
        } else if self.all_tests {
            Stopping::Never
        } else {
            Stopping::WhenSettled
        };
        let solutions = self.solutions.programs();
        let pairs_sources = solutions.is_empty() && self.solutions.submissions.is_none();
        let problems = self.problems.config();

        let mut config = RunConfig {
            problems: ProblemConfig {
                pairs_sources,
                piped_input: piped_input::read(&problems.paths)?,
                ..problems
            },
            host: self.host.config(),
            reports: self.reports.config(),
            selection: self.tests.selection(stopping)?,
            solutions,
            is_debug: self.debug,
            shows_streams: self.show,
            keep_in: self.keep.clone(),
            submissions: self.solutions.submissions.clone(),
            class: self.class.config(),
            attempt: match self.attempt {
                Some(Attempt::Best) => AttemptRule::Best,
                Some(Attempt::Last) | None => AttemptRule::Last,
            },
            baseline: self.baseline.as_deref().map(baseline_source),
            thresholds: self.thresholds.resolve(),
            reuses_results: self.reuse,
            #[cfg(feature = "queue")]
            queue: self
                .queue
                .as_deref()
                .map(crate::cli::options::queue_address)
                .transpose()?,
            rerun_command,
        };
        pipeline::pair_library_sources(&mut config)?;
        Ok(config)
    }

    /// The words of a command line that judges the target on one problem, with the options that
    /// affect a verdict.
    fn rerun_command(&self, paths: &[&Path], target: RerunTarget) -> Vec<String> {
        // Use the name that the user typed, since the program may not be on the PATH.
        let own_name: String = std::env::args_os()
            .next()
            .map_or("accolade".into(), |name| name.to_string_lossy().into());
        let mut words = vec![own_name.clone(), "run".into()];
        words.extend(paths.iter().map(|path| path.display().to_string()));

        let named = match target {
            RerunTarget::Program(Program::Source(source)) if source.path == paths[0] => None,
            RerunTarget::Program(Program::Source(source)) => {
                Some(("-s", source.path.display().to_string()))
            }
            RerunTarget::Program(Program::Command(words)) => Some(("-c", shell_words::join(words))),
            RerunTarget::Program(Program::Builtin(name)) => {
                Some(("-c", shell_words::join([&own_name, "solve", name])))
            }
            RerunTarget::Submissions(path) => Some(("--submissions", path.display().to_string())),
        };
        if let Some((flag, value)) = named {
            words.extend([flag.into(), value]);
        }

        words.extend(self.problems.flags().into_iter().chain(self.host.flags()));
        if self.debug && self.solutions.submissions.is_none() {
            words.push("--debug".into());
        }
        words
    }
}
