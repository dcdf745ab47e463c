//! One page that needs no network. The standings are markup; the script draws the rest from data,
//! and only what is looked at, so that a large class opens quickly.

mod data;

use std::io::{self, Write};

use askama::Template;

use super::changes;
use super::summary;
use super::tone::Tone;
use crate::grading::Standings;
use crate::model::Run;
use crate::text::visible;
use data::Data;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    run: &'a Run,
    title: String,
    is_feedback: bool,
    phrases: Vec<(Tone, String)>,
    standings: Standings<'a>,
    data: Data,
}

impl Page<'_> {
    /// It needs the whole window, and smaller cells.
    fn is_dense(&self) -> bool {
        self.standings.problems.len() > 6 || self.standings.problems.iter().any(|problem| problem.test_count > 20)
    }

    fn notices(&self) -> [(&str, &[String]); 2] {
        [("error", &self.run.errors), ("warning", &self.run.warnings)]
    }
}

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let standings = Standings::from_run(run);
    let title = if standings.is_class { "Results" } else { "Judging report" }.into();
    Page { run, title, is_feedback: false, phrases: summary::phrases(run), standings, data: Data::from_run(run) }
        .write_into(out)
}

/// `run` holds nothing but what this contestant may see.
pub fn write_feedback(run: &Run, contestant: &str, out: &mut dyn Write) -> io::Result<()> {
    let title = format!("Feedback for {}", visible(contestant));
    let phrases = (!run.complete).then(|| (Tone::Bad, summary::INTERRUPTED.into())).into_iter().collect();
    Page { run, title, is_feedback: true, phrases, standings: Standings::from_run(run), data: Data::from_run(run) }
        .write_into(out)
}

/// Such as "2026-03-01 14:05 UTC".
fn date(run: &Run) -> String {
    visible(run.started.get(..16).unwrap_or(&run.started).replace('T', " ")) + " UTC"
}
