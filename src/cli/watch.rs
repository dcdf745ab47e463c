//! `run --watch`: a round of judging after every change.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::Context;
use globset::{Glob, GlobSet};

use super::session::Session;
use super::{Exit, output};
use crate::model::{Run, Verdict};
use crate::plan::{Entry, Selection, Stopping};
use crate::report::terminal::paint::{self, BOLD, DIM, PLAIN, paint};
use crate::sandbox::Cancel;
use crate::watch::{Watched, Watcher};

/// The tests that failed, by problem, solution and contestant.
#[derive(Default)]
pub struct Failures(HashMap<(String, String, Option<String>), Vec<String>>);

impl Failures {
    pub fn update(&mut self, run: &Run) {
        // A solution that did not build has mended nothing.
        for result in run.results.iter().filter(|result| !matches!(result.verdict, Verdict::Ce | Verdict::Skip)) {
            let news = result.failures().filter(|_| result.as_expected != Some(true));
            let owner = (result.problem.clone(), result.solution.clone(), result.contestant.clone());
            self.0.insert(owner, news.map(|test| test.name.clone()).collect());
        }
    }

    /// Only a preview: the verdicts come from the whole run, in the tests' own order.
    pub fn try_first(&self, session: &Session, entries: &[Entry]) {
        let mut heading = Some(paint(BOLD, "earlier failures") + "\n");
        for &Entry { problem, solution, .. } in entries {
            let owner = (problem.name.clone(), solution.name.clone(), solution.contestant.clone());
            let Some(names) = self.0.get(&owner).filter(|names| !names.is_empty()) else { continue };
            let Ok(tests) = GlobSet::new(names.iter().flat_map(|name| Glob::new(&globset::escape(name)))) else {
                continue;
            };
            let selection = Selection { tests, stopping: Stopping::AtFirstFailure };
            for judged in session.quietly(&[Entry { problem, solution, selection: &selection }]) {
                let result = judged.result;
                let news = match result.failures().next() {
                    Some(test) => format!("test {}: {}", test.name, test.message.as_deref().unwrap_or_default()),
                    None if result.verdict == Verdict::Ac => "they pass now".into(),
                    None => continue,
                };
                let (verdict, line) =
                    (paint::verdict(result.verdict, 4), format!("{}  {}  {news}", problem.name, solution.name));
                output::print(&format!("{}  {verdict} {}\n", heading.take().unwrap_or_default(), paint(PLAIN, line)));
            }
        }
        output::print(if heading.is_none() { "\n" } else { "" });
    }
}

/// Goes on until Ctrl-C, and then gives the exit code of the last round.
pub fn repeat(
    list: &(dyn Fn() -> Watched + Sync),
    mut round: impl FnMut(Cancel, &mut Failures) -> anyhow::Result<Exit>,
) -> anyhow::Result<Exit> {
    let signals = Cancel::on_signals().context("cannot watch for Ctrl-C")?;
    let (mut watcher, mut failures, mut is_first) = (Watcher::new(list), Failures::default(), true);
    loop {
        let (cancel, switch) = Cancel::with_switch().context("cannot start a round")?;
        let is_over = AtomicBool::new(false);
        let (result, is_outdated) = thread::scope(|scope| {
            let watchdog = scope.spawn(|| {
                let has_changed = watcher.wait(|| signals.is_set() || is_over.load(Ordering::SeqCst));
                switch();
                has_changed
            });
            let result = round(cancel, &mut failures);
            is_over.store(true, Ordering::SeqCst);
            (result, watchdog.join().expect("looking at files does not panic"))
        });
        let exit = match result {
            Ok(exit) => exit,
            Err(_) if is_outdated => Exit::CouldNotJudge,
            // A mistake in the command line will not mend itself.
            Err(error) if is_first => return Err(error),
            Err(error) => {
                output::error(format!("{error:#}"));
                Exit::CouldNotJudge
            }
        };
        is_first = false;
        if !is_outdated && !signals.is_set() {
            output::print(&(paint(DIM, "watching for changes; Ctrl-C ends") + "\n"));
            watcher.wait(|| signals.is_set());
        }
        if signals.is_set() {
            return Ok(exit);
        }
        watcher.settle(|| signals.is_set());
        output::print(&format!("\n{}\n\n", paint(DIM, "── a file changed; judging again ──")));
    }
}
