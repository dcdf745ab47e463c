//! Shows events on stdout and stderr. A reader that goes away early, such as `head`, is not an
//! error.

use std::io::{ErrorKind, Write, stderr, stdout};
use std::sync::{Mutex, MutexGuard, OnceLock};

use indicatif::ProgressBar;

use super::paint::{self, BOLD, DIM};
use super::run::{self, SolutionLines};
use super::window::{width_of, wrap};
use super::{
    bless, changes, class, conclusion, diagnostics, doctor, failure, files, harden, list, listen,
    progress, similar, streams, stress, verify, watch, worker,
};
use crate::event::{Event, WatchEvent};
use crate::model::{Diagnostic, Package, Run, Setting, Solution, show_time};

/// The user's terminal, as an observer.
#[derive(Default)]
pub struct Console {
    bar: Mutex<Option<ProgressBar>>,
    state: Mutex<State>,
    write_failure: OnceLock<Diagnostic>,
}

/// What the text for an event needs to know of earlier ones.
#[derive(Default)]
struct State {
    lines: SolutionLines,
    is_in_preview: bool,
}

impl Console {
    pub fn show(&self, event: Event) {
        match event {
            Event::Errors(errors) => self.tell(diagnostics::errors, errors),
            Event::Warnings(warnings) => self.tell(diagnostics::warnings, warnings),
            Event::Notice(notice) => self.tell(diagnostics::warnings, std::slice::from_ref(notice)),

            Event::ProgressStarted(activity) => *self.bar() = Some(progress::bar(activity)),
            Event::Advanced(count) => {
                if let Some(bar) = &*self.bar() {
                    bar.inc(count as u64);
                }
            }
            Event::ProgressEnded => {
                if let Some(bar) = self.bar().take() {
                    bar.finish_and_clear();
                }
            }

            Event::Started | Event::JudgingEnded { .. } | Event::Compared(_) => {}
            Event::TimeLimitInferred(problem) => self.say(&inferred_time_limit(problem)),
            Event::Planned(solutions) => self.start_solutions(solutions),
            Event::Streams {
                result,
                test,
                files,
                is_brief,
            } => {
                self.state().lines.has_shown_streams |= !is_brief;
                streams::show(result, test, files, is_brief, &|text| self.print(text));
            }
            Event::Judged(problem, result) => {
                self.print(&self.state().lines.solution(problem, result, window()));
            }
            Event::Explained {
                solution,
                test,
                crash,
                ..
            } => {
                // A contestant's crash is explained in their feedback instead.
                if solution.contestant.is_none() {
                    self.print(&failure::explanation(&solution.name, test, crash, window()));
                }
            }
            Event::Concluded(run) => self.print(&conclusion::text(run, window())),
            Event::Opened { run, in_full } => self.show_saved_run(run, in_full),
            Event::ComparedSavedRuns(baseline) => self.say(&changes::comparison(baseline)),

            Event::TestsMade { problem, files } => {
                self.say(&files::tests_made(&problem.name, files));
            }
            Event::TestsWritten(outcome) => self.say(&files::tests_written(outcome)),
            Event::Exported(package) => self.say(&files::exported(package)),
            Event::ReportSaved(path) => self.say(&files::report_saved(path)),
            Event::FeedbackSaved { path, pages } => self.say(&files::feedback_saved(path, pages)),
            Event::OutputsSaved { path, tests } => self.say(&files::outputs_saved(path, tests)),

            Event::Listed { problems, in_full } => self.say(&list::problems(problems, in_full)),
            Event::ClassListed {
                class,
                problems,
                contestants,
                ownerless,
            } => self.say(&class::listing(class, problems, contestants, ownerless)),
            Event::Watch(event) => self.show_watch(event),
            Event::Worker(event) => self.say(&worker::text(event)),
            Event::Listen(event) => self.say(&listen::text(event)),
            Event::Verify(event) => self.say(&verify::text(event)),
            Event::Bless(event) => self.print(&bless::text(event, window())),
            Event::Stress(event) => self.print(&stress::text(event, window())),
            Event::Harden(event) => self.print(&harden::text(event, window())),
            Event::Similar(found) => self.say(&similar::text(found)),
            Event::Doctor(event) => self.say(&doctor::text(event)),
        }
    }

    fn start_solutions(&self, solutions: &[&Solution]) {
        let names = solutions.iter().map(|solution| solution.name.as_str());
        let user_named_some = solutions
            .iter()
            .any(|solution| solution.named && solution.contestant.is_none());

        let mut state = self.state();
        state.lines = SolutionLines::new(names, user_named_some);
        if std::mem::take(&mut state.is_in_preview) {
            self.print("\n");
        }
    }

    fn show_saved_run(&self, run: &Run, in_full: bool) {
        let errors: Vec<_> = run.errors.iter().map(Diagnostic::general).collect();
        let warnings: Vec<_> = run.warnings.iter().map(Diagnostic::general).collect();
        self.tell(diagnostics::errors, &errors);
        self.tell(diagnostics::warnings, &warnings);

        if in_full {
            self.print(&run::solutions(run, window()));
        }
    }

    fn show_watch(&self, event: WatchEvent) {
        match event {
            WatchEvent::Previewed(result) => {
                let Some(line) = watch::preview(result) else {
                    return;
                };

                let mut state = self.state();
                if !state.is_in_preview {
                    state.is_in_preview = true;
                    self.say(&paint::line(BOLD, "earlier failures"));
                }
                self.say(&line);
            }
            WatchEvent::Waiting => {
                self.say(&paint::line(
                    DIM,
                    "watching for changes; press Ctrl-C to stop",
                ));
            }
            WatchEvent::FileChanged => {
                self.print("\n");
                watch::clear_screen();
                self.say(&paint::line(DIM, "── a file changed; judging again ──"));
                self.print("\n");
            }
        }
    }

    /// Writes to stdout. A failure is only noted, so that judging goes on and the report files
    /// still get written.
    pub fn print(&self, text: &str) {
        self.above_the_bar(|| {
            let mut stdout = anstream::stdout().lock();
            if let Err(error) = stdout
                .write_all(text.as_bytes())
                .and_then(|()| stdout.flush())
                && error.kind() != ErrorKind::BrokenPipe
            {
                self.write_failure.get_or_init(|| {
                    Diagnostic::general(format!("cannot write to stdout: {error}"))
                });
            }
        });
    }

    /// The first failure to write to stdout.
    pub fn write_failure(&self) -> Option<&Diagnostic> {
        self.write_failure.get()
    }

    /// Prints a text in which any line may be wrapped. A view that quotes inputs or outputs wraps
    /// its other lines itself.
    fn say(&self, text: &str) {
        self.print(&wrap(text, window()));
    }

    /// Writes errors or warnings to stderr.
    fn tell(&self, view: fn(&[Diagnostic], usize) -> String, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let text = view(diagnostics, width_of(stderr()));
        self.above_the_bar(|| drop(anstream::stderr().write_all(text.as_bytes())));
    }

    fn above_the_bar(&self, write: impl FnOnce()) {
        let bar = self.bar().clone();
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().expect("no thread panics")
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }
}

/// It is measured each time, as the user may resize it.
fn window() -> usize {
    width_of(stdout())
}

fn inferred_time_limit(problem: &Package) -> String {
    let name = &problem.name;
    let limit = show_time(problem.spec.limits.time);
    let origin = &problem.origins[&Setting::TimeLimit];
    let text = format!("{name}: the time limit is inferred as {limit}: {origin}");
    paint::line(DIM, text)
}
