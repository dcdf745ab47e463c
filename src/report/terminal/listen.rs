//! The view of `listen`.

use super::files::without_dot;
use super::paint::{BOLD, DIM, PLAIN, paint};
use crate::event::{Arrival, ListenEvent};
use crate::text::counted;

pub fn text(event: ListenEvent) -> String {
    match event {
        ListenEvent::Ready { port } => {
            let advice =
                "click Competitive Companion's button on a problem or a contest; Ctrl-C stops";
            format!("listening on port {port}\n{}\n", paint(DIM, advice))
        }
        ListenEvent::Received(arrival) => format!(
            "\n{}\n  {}\n  {}\n",
            heading(arrival),
            paint(PLAIN, contents(arrival)),
            paint(PLAIN, next_step(arrival))
        ),
    }
}

fn heading(arrival: &Arrival) -> String {
    let mut text = paint(BOLD, arrival.title);
    if arrival.batch_size > 1 {
        text += &paint(
            DIM,
            format!("  {} of {}", arrival.number, arrival.batch_size),
        );
    }
    text
}

fn contents(arrival: &Arrival) -> String {
    let folder = without_dot(arrival.folder);
    let mut text = if arrival.is_new {
        format!("{} in {folder}", counted(arrival.tests, "test"))
    } else {
        format!("already in {folder}")
    };

    if let Some(name) = arrival.input_file {
        text += &format!("; reads {name}");
    }
    if let Some(name) = arrival.output_file {
        text += &format!("; writes {name}");
    }
    if arrival.is_interactive {
        text += "; interactive";
    }
    text
}

fn next_step(arrival: &Arrival) -> String {
    let source = without_dot(arrival.source);
    let mut command = format!("accolade run {}", shell_words::quote(&source));
    if arrival.is_interactive {
        command += " --interactor FILE";
    }

    if arrival.has_source {
        format!("run: {command}")
    } else {
        format!("create {source}, then: {command}")
    }
}
