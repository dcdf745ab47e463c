//! What the user asked for, as plain values.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::class::grading::AttemptRule;
use crate::model::{Isolation, Program, Ranking, Settings};
use crate::plan::Selection;
use crate::regression::Thresholds;

/// Which problems to load, and what to change in them.
pub struct ProblemConfig {
    pub paths: Vec<PathBuf>,
    /// The globs that choose the tests' inputs, in place of the problem's own rule.
    pub input_patterns: Vec<String>,
    pub settings: Settings,
    /// Where no problem has solutions, the sources that are among the tests are paired with them.
    pub pairs_sources: bool,
    /// The input that the path `-` stands for.
    pub piped_input: Option<Vec<u8>>,
}

impl ProblemConfig {
    /// The problems at these paths, as they are.
    pub fn for_paths(paths: Vec<PathBuf>) -> Self {
        Self {
            paths,
            input_patterns: Vec::new(),
            settings: Settings::default(),
            pairs_sources: false,
            piped_input: None,
        }
    }
}

/// How to use this host.
#[derive(Default)]
pub struct HostConfig {
    /// How many programs run at once, if not one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The level of isolation, if not the strongest that works.
    pub isolation: Option<Isolation>,
    pub exposed: Vec<PathBuf>,
    /// The user's language file, if not the usual one.
    pub languages_file: Option<PathBuf>,
}

/// Which report files to write.
#[derive(Default)]
pub struct ReportConfig {
    pub files: Vec<PathBuf>,
    /// The folder or zip for the contestants' pages.
    pub feedback: Option<PathBuf>,
    /// Those pages show hidden tests too.
    pub reveals_tests: bool,
    /// The terminal, Markdown and HTML have tables of times.
    pub shows_times: bool,
}

/// The teacher's files for a class, and how to rank it.
#[derive(Default)]
pub struct ClassConfig {
    pub roster: Option<PathBuf>,
    /// Where to write a copy of the roster with the grades.
    pub gradebook: Option<PathBuf>,
    /// The heading of the column for the grades.
    pub column: Option<String>,
    /// Those who handed in nothing get 0 in the gradebook.
    pub zeroes_missing: bool,
    pub overrides: Option<PathBuf>,
    pub standings: Option<Ranking>,
}

impl ClassConfig {
    pub fn is_empty(&self) -> bool {
        self.roster.is_none() && self.overrides.is_none() && self.standings.is_none()
    }
}

/// What a run is compared with.
#[derive(Clone)]
pub enum BaselineSource {
    SavedRun(PathBuf),
    /// Its own solutions, as they were in this git revision.
    Revision(String),
}

/// The configuration of `run`.
pub struct RunConfig<'a> {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    pub reports: ReportConfig,
    pub selection: Selection,
    /// The solutions that the user names. With none and no `submissions`, each problem's own are
    /// judged.
    pub solutions: Vec<Program>,
    pub submissions: Option<PathBuf>,
    pub is_debug: bool,
    /// Each test's whole input, output, stderr and dialogue are shown.
    pub shows_streams: bool,
    /// The folder in which the outputs are saved.
    pub keep_in: Option<PathBuf>,
    pub class: ClassConfig,
    pub attempt: AttemptRule,
    pub baseline: Option<BaselineSource>,
    pub thresholds: Thresholds,
    pub reuses_results: bool,
    #[cfg(feature = "queue")]
    pub queue: Option<crate::remote::Address>,
    /// Gives the words of the command line that judges something again on the problem at some paths.
    pub rerun_command: &'a (dyn Fn(&[&Path], RerunTarget) -> Vec<String> + Sync),
}

impl RunConfig<'_> {
    pub fn uses_a_queue(&self) -> bool {
        #[cfg(feature = "queue")]
        return self.queue.is_some();
        #[cfg(not(feature = "queue"))]
        false
    }

    pub fn records_streams(&self) -> bool {
        self.shows_streams || self.keep_in.is_some()
    }
}

/// What a command line must name to judge one solution again.
pub enum RerunTarget<'a> {
    Program(&'a Program),
    /// The whole class, since the solution is in a zip or has several sources.
    Submissions(&'a Path),
}

/// What a solution is compared with.
#[derive(Clone)]
pub enum Reference {
    Program(Program),
    /// The solution itself, as it was in this git revision.
    Revision(String),
}

/// The configuration of `stress`. A program that is not given is the problem's.
pub struct StressConfig {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    /// The solution, unless its file stands for the problem.
    pub solution: Option<Program>,
    pub reference: Option<Reference>,
    /// The name or the input file of a test that is shrunk in place of a search.
    pub from_test: Option<String>,
    pub generator: Option<Program>,
    pub generator_arguments: Vec<String>,
    pub validator: Option<Program>,
    pub first_seed: u64,
    pub runs: usize,
    pub shrink_time: Duration,
    /// The folder in which a failing input becomes a test.
    pub save_in: Option<PathBuf>,
}
