//! Shows events on stdout and stderr. A reader that goes away early, such as `head`, is not an
//! error.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};

use super::paint::{BAD, BOLD, DIM, PLAIN, WARN, paint};
use super::run::{self, SolutionLines};
use super::{
    bless, changes, class, doctor, failure, harden, list, listen, similar, streams, stress, verify,
    watch,
};
use crate::event::{Activity, Event, WatchEvent, WorkerEvent};
use crate::model::{Diagnostic, Setting, show_time};
use crate::text::counted;

/// How many errors or warnings of one batch are shown. The rest are counted.
const MAX_MESSAGES: usize = 20;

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
            Event::Errors(errors) => self.tell(BAD, "error:", errors),
            Event::Warnings(warnings) => self.tell(WARN, "warning:", warnings),
            Event::Notice(notice) => self.tell(WARN, "warning:", std::slice::from_ref(notice)),
            Event::ProgressStarted(activity) => {
                *self.bar.lock().expect("no thread panics") = Some(new_bar(activity))
            }
            Event::Advanced(count) => {
                if let Some(bar) = self.bar() {
                    bar.inc(count as u64);
                }
            }
            Event::ProgressEnded => {
                if let Some(bar) = self.bar.lock().expect("no thread panics").take() {
                    bar.finish_and_clear();
                }
            }
            Event::Opened { run, in_full } => {
                let errors: Vec<_> = run.errors.iter().map(Diagnostic::general).collect();
                let warnings: Vec<_> = run.warnings.iter().map(Diagnostic::general).collect();
                self.tell(BAD, "error:", &errors);
                self.tell(WARN, "warning:", &warnings);

                if in_full {
                    self.print(&run::solutions(run));
                }
            }
            Event::Started | Event::JudgingEnded { .. } | Event::Compared(_) => {}
            Event::Listed(problems) => self.print(&list::problems(problems)),
            Event::ClassListed {
                problems,
                contestants,
                ownerless,
            } => self.print(&class::listing(problems, contestants, ownerless)),
            Event::TestsMade { problem, files } => {
                self.print_line(
                    DIM,
                    format!(
                        "{}: made {} for its tests",
                        problem.name,
                        counted(files, "file")
                    ),
                );
            }
            Event::Exported {
                path,
                tests,
                solutions,
                losses,
            } => {
                for loss in losses {
                    self.print_line(PLAIN, format!("note: {loss}"));
                }
                let compared = if solutions == 0 {
                    "nothing was compared, as it has no solution".into()
                } else {
                    format!("the same results for {}", counted(solutions, "solution"))
                };
                let tests = counted(tests, "test");
                self.print_line(
                    PLAIN,
                    format!("saved {}: {tests}; {compared}", path.display()),
                );
            }
            Event::TestsWritten {
                problem,
                written,
                unchanged,
                removed,
                kept,
            } => {
                let removed = if removed > 0 {
                    format!(", {removed} removed")
                } else {
                    String::new()
                };
                let kept = if kept > 0 {
                    format!(", {kept} different and kept")
                } else {
                    String::new()
                };
                self.print_line(
                    PLAIN,
                    format!(
                        "{}: {} written, {unchanged} unchanged{removed}{kept}",
                        problem.name,
                        counted(written, "file")
                    ),
                );
            }
            Event::TimeLimitInferred(problem) => {
                let limit = show_time(problem.spec.limits.time);
                let origin = &problem.origins[&Setting::TimeLimit];
                self.print_line(
                    DIM,
                    format!(
                        "{}: the time limit is inferred as {limit}: {origin}",
                        problem.name
                    ),
                );
            }
            Event::Planned(solutions) => {
                let mut state = self.state.lock().expect("no thread panics");
                let user_named_some = solutions
                    .iter()
                    .any(|solution| solution.named && solution.contestant.is_none());
                state.lines = SolutionLines::new(
                    solutions.iter().map(|solution| solution.name.as_str()),
                    user_named_some,
                );

                if std::mem::take(&mut state.is_in_preview) {
                    self.print("\n");
                }
            }
            Event::Streams {
                result,
                test,
                files,
                is_brief,
            } => {
                self.state
                    .lock()
                    .expect("no thread panics")
                    .lines
                    .has_shown_streams |= !is_brief;
                streams::show(result, test, files, is_brief, &|text| self.print(text));
            }
            Event::Explained {
                solution,
                test,
                crash,
                ..
            } => {
                // A contestant's crash is explained in their feedback instead.
                if solution.contestant.is_none() {
                    self.print(&failure::explanation(&solution.name, test, crash));
                }
            }
            Event::OutputsSaved { path, tests } => {
                self.print_line(
                    DIM,
                    format!(
                        "saved the outputs of {} in {}",
                        counted(tests, "test"),
                        without_dot(path)
                    ),
                );
            }
            Event::Judged(problem, result) => {
                self.print(
                    &self
                        .state
                        .lock()
                        .expect("no thread panics")
                        .lines
                        .solution(&problem.into(), result),
                );
            }
            Event::Concluded(run) => self.print(&run::summary(run, window_width())),
            Event::ComparedSavedRuns(baseline) => self.print(&changes::comparison(baseline)),
            Event::ReportSaved(path) => {
                self.print_line(DIM, format!("saved {}", without_dot(path)))
            }
            Event::FeedbackSaved { path, pages } => {
                self.print_line(
                    DIM,
                    format!(
                        "saved {} in {}",
                        counted(pages, "feedback page"),
                        without_dot(path)
                    ),
                );
            }
            Event::Watch(event) => self.show_watch(event),
            Event::Worker(WorkerEvent::Ready {
                host,
                address,
                slots,
                isolation,
            }) => {
                let slots = counted(slots, "slot");
                self.print_line(
                    PLAIN,
                    format!(
                        "{host} is ready for tasks from {address}: {slots}, sandbox: {isolation}"
                    ),
                );
            }
            Event::Worker(WorkerEvent::TaskEnded { label, tests }) => {
                self.print_line(PLAIN, format!("{label}: {}", counted(tests, "test")));
            }
            Event::Listen(event) => self.print(&listen::text(event)),
            Event::Verify(event) => self.print(&verify::text(event)),
            Event::Bless(event) => self.print(&bless::text(event)),
            Event::Stress(event) => self.print(&stress::text(event)),
            Event::Harden(event) => self.print(&harden::text(event)),
            Event::Similar(found) => self.print(&similar::text(found)),
            Event::Doctor(event) => self.print(&doctor::text(event)),
        }
    }

    fn show_watch(&self, event: WatchEvent) {
        match event {
            WatchEvent::Previewed(result) => {
                let Some(line) = watch::preview(result) else {
                    return;
                };

                let was_in_preview = std::mem::replace(
                    &mut self.state.lock().expect("no thread panics").is_in_preview,
                    true,
                );
                if !was_in_preview {
                    self.print_line(BOLD, "earlier failures".into());
                }
                self.print(&line);
            }
            WatchEvent::Waiting => self.print_line(DIM, "watching for changes; Ctrl-C ends".into()),
            WatchEvent::FileChanged => {
                self.print("\n");
                watch::clear_screen();
                self.print_line(DIM, "── a file changed; judging again ──".into());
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

    fn print_line(&self, style: Style, text: String) {
        self.print(&(paint(style, text) + "\n"));
    }

    fn tell(&self, style: Style, label: &str, diagnostics: &[Diagnostic]) {
        let label = paint(style.bold(), label);
        // Later lines are indented, so that none can pass for a message of its own.
        let indented = |text: &str| {
            text.split('\n')
                .map(|line| paint(PLAIN, line))
                .collect::<Vec<_>>()
                .join("\n    ")
        };

        let shown = &diagnostics[..diagnostics.len().min(MAX_MESSAGES)];
        let mut text = String::new();
        for (index, diagnostic) in shown.iter().enumerate() {
            text += &format!("{label} {}\n", indented(&diagnostic.headline()));
            // Several in a row that have the same help share it.
            if let Some(help) = &diagnostic.help
                && shown
                    .get(index + 1)
                    .is_none_or(|next| next.help != diagnostic.help)
            {
                text += &format!("  {} {}\n", paint(BOLD, "help:"), indented(help));
            }
        }
        if diagnostics.len() > shown.len() {
            text += &format!(
                "{label} and {}\n",
                counted(diagnostics.len() - shown.len(), "other")
            );
        }

        if !text.is_empty() {
            self.above_the_bar(|| drop(anstream::stderr().write_all(text.as_bytes())));
        }
    }

    fn bar(&self) -> Option<ProgressBar> {
        self.bar.lock().expect("no thread panics").clone()
    }

    fn above_the_bar(&self, write: impl FnOnce()) {
        match self.bar() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

/// A progress bar on stderr, which is hidden unless that is a terminal.
fn new_bar(activity: Activity) -> ProgressBar {
    let (bar, template) = match activity {
        Activity::Judging { tests } => (
            ProgressBar::new(tests as u64),
            "{spinner} judging [{bar:30}] {pos}/{len} tests, {elapsed}",
        ),
        Activity::Making { tests } => (
            ProgressBar::new(tests as u64),
            "{spinner} making [{bar:30}] {pos}/{len} tests, {elapsed}",
        ),
        Activity::Hardening { seconds } => (
            ProgressBar::new(seconds as u64),
            "{spinner} hardening [{bar:30}] {pos}/{len} s",
        ),
        Activity::Shrinking => (
            ProgressBar::no_length(),
            "{spinner} shrinking: {pos} inputs tried, {elapsed}",
        ),
    };

    let bar = bar.with_style(
        ProgressStyle::with_template(template)
            .expect("the template is valid")
            .progress_chars("=> "),
    );
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

fn without_dot(path: &Path) -> String {
    path.strip_prefix(".")
        .ok()
        .filter(|rest| rest.file_name().is_some())
        .unwrap_or(path)
        .display()
        .to_string()
}

/// The number of columns that stdout has. A file or a pipe has no limit, unless `COLUMNS` sets
/// one.
fn window_width() -> usize {
    let measured =
        terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    measured
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .unwrap_or(usize::MAX)
}
