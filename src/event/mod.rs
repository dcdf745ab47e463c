//! What a command tells the outside while it works. The pipeline emits events; the terminal shows
//! them, and the recorder makes a `Run` of them.

mod bless;
mod doctor;
mod harden;
mod listen;
mod stress;
mod verify;

use std::path::{Path, PathBuf};

pub use bless::{BlessEvent, BlessTotals, Blessing};
pub use doctor::DoctorEvent;
pub use harden::HardenEvent;
pub use listen::{Arrival, ListenEvent};
pub use stress::{InputSource, StressEvent};
pub use verify::{Finding, Severity, Tally, VerifyEvent};

use crate::model::{
    AccountedFiles, Baseline, ClassSummary, Crash, Diagnostic, Isolation, ListedContestant,
    Package, ProblemSummary, Run, Similarity, Solution, SolutionResult, Stream, TestResult,
};

/// The receiver of events. Any thread may call it.
pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// Things that could not be judged. Any error makes the exit code 2.
    Errors(&'a [Diagnostic]),
    Warnings(&'a [Diagnostic]),
    /// A warning that matters only now, such as a lost connection. No report keeps it.
    Notice(&'a Diagnostic),

    ProgressStarted(Activity),
    /// This many more tests, inputs or seconds have been dealt with.
    Advanced(usize),
    ProgressEnded,

    /// What `list` has found.
    Listed {
        problems: &'a [Package],
        /// The user asked for the name of every test.
        in_full: bool,
    },
    /// Each contestant's attempts go with `problems`.
    ClassListed {
        class: ClassSummary,
        problems: &'a [&'a Package],
        contestants: &'a [ListedContestant<'a>],
        ownerless: &'a AccountedFiles<'a>,
    },
    /// The start-up is over, and programs can run.
    Started,
    /// Generators and trusted solutions have made this many files that the cache lacked.
    TestsMade {
        problem: &'a Package,
        files: usize,
    },
    TestsWritten(TestsWritten<'a>),
    Exported(Exported<'a>),
    TimeLimitInferred(&'a Package),
    /// These solutions are about to be judged.
    Planned(&'a [&'a Solution]),
    /// The files that hold all that a solution read and printed on a test. The solution's `Judged`
    /// follows.
    Streams {
        result: &'a SolutionResult,
        test: &'a TestResult,
        files: &'a [(Stream, PathBuf)],
        /// Nobody asked for them, so the start of each is enough.
        is_brief: bool,
    },
    Judged(&'a ProblemSummary, &'a SolutionResult),
    /// A build with sanitizers has found a fault of a solution that was judged before.
    Explained {
        problem: &'a Package,
        solution: &'a Solution,
        test: &'a str,
        crash: &'a Crash,
    },
    /// `isolation` is the weakest level at which a test ran.
    JudgingEnded {
        is_complete: bool,
        isolation: Isolation,
    },
    Compared(&'a Baseline),
    /// A run is finished, and will not change again.
    Concluded(&'a Run),
    /// A saved run is opened, and its solutions are to be shown if `in_full`.
    Opened {
        run: &'a Run,
        in_full: bool,
    },
    /// The result of `compare`, which has no run of its own to show.
    ComparedSavedRuns(&'a Baseline),
    ReportSaved(&'a Path),
    FeedbackSaved {
        path: &'a Path,
        pages: usize,
    },
    OutputsSaved {
        path: &'a Path,
        tests: usize,
    },

    Watch(WatchEvent<'a>),
    Worker(WorkerEvent<'a>),
    Listen(ListenEvent<'a>),
    Verify(VerifyEvent<'a>),
    Bless(BlessEvent<'a>),
    Stress(StressEvent<'a>),
    Harden(HardenEvent<'a>),
    /// What `similar` has found.
    Similar(&'a Similarity),
    Doctor(DoctorEvent<'a>),
}

/// What `generate` did with a problem's files.
#[derive(Clone, Copy)]
pub struct TestsWritten<'a> {
    pub problem: &'a Package,
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
    /// They differ from what is generated now, or their command is gone.
    pub kept: usize,
}

/// The package that `export` wrote.
#[derive(Clone, Copy)]
pub struct Exported<'a> {
    pub path: &'a Path,
    pub tests: usize,
    /// How many solutions were found to have the same results in it.
    pub solutions: usize,
    /// What the other judge's format cannot hold.
    pub losses: &'a [String],
}

/// The work that progress is counted for.
#[derive(Clone, Copy)]
pub enum Activity {
    Judging { tests: usize },
    Making { tests: usize },
    Shrinking,
    Hardening { seconds: usize },
}

/// The events of `run --watch`.
#[derive(Clone, Copy)]
pub enum WatchEvent<'a> {
    /// A solution's result on only the tests that it failed in the last round.
    Previewed(&'a SolutionResult),
    Waiting,
    FileChanged,
}

/// The events of `worker`.
#[derive(Clone, Copy)]
pub enum WorkerEvent<'a> {
    Ready {
        host: &'a str,
        address: &'a str,
        slots: usize,
        isolation: Isolation,
    },
    TaskEnded {
        label: &'a str,
        tests: usize,
    },
}

/// Emits the start of an activity, and its end when dropped.
pub struct Progress<'a>(Observer<'a>);

impl<'a> Progress<'a> {
    pub fn start(observer: Observer<'a>, activity: Activity) -> Self {
        observer(Event::ProgressStarted(activity));
        Self(observer)
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        (self.0)(Event::ProgressEnded);
    }
}
