//! The view of `list --submissions`.

use std::collections::HashSet;

use super::paint::{self, BAD, BOLD, DIM, PLAIN, WARN, padded, paint};
use crate::model::{
    AccountedFiles, Attempt, ClassSummary, FileState, HandedIn, ListedContestant, Package,
};
use crate::report::remarks::beside;
use crate::text::counted;

pub fn listing(
    class: ClassSummary,
    problems: &[&Package],
    contestants: &[ListedContestant],
    ownerless: &AccountedFiles,
) -> String {
    let width = paint::widest(problems.iter().map(|problem| problem.name.as_str()));

    let mut text = String::new();
    for listed in contestants {
        text += &paint::line(BOLD, listed.contestant.person.to_string());
        for (index, problem) in problems.iter().enumerate() {
            let mut label = problem.name.as_str();
            for line in work_lines(listed, index) {
                text += &format!("  {}  {line}\n", padded(label, width));
                label = "";
            }
        }
        text.extend(other_files(listed).map(|(file, state)| file_line(file, *state)));
    }

    if !ownerless.is_empty() {
        text += &paint::line(BOLD, "Files whose owner is unknown");
        text.extend(
            ownerless
                .iter()
                .map(|(file, state)| file_line(file, *state)),
        );
    }
    format!("{text}\n{}\n", summary(class, contestants, ownerless))
}

/// A line for each of a contestant's attempts at a problem.
fn work_lines(listed: &ListedContestant, problem: usize) -> Vec<String> {
    let attempts = &listed.contestant.attempts[problem];
    if attempts.is_empty() {
        return vec![match &listed.obstacles[problem] {
            Some(why) => paint(BAD, format!("not judged: {why}")),
            None => paint(DIM, "missing"),
        }];
    }

    let numbered = attempts.iter().enumerate();
    numbered
        .map(|(index, attempt)| line(attempt, index, attempts.len()))
        .collect()
}

/// The files that the attempts' lines do not name as programs.
fn other_files<'a>(
    listed: &'a ListedContestant,
) -> impl Iterator<Item = &'a (&'a HandedIn, FileState)> {
    let mut named = HashSet::new();
    for attempt in listed.contestant.attempts.iter().flatten() {
        if let Some(first) = attempt.candidates.first() {
            named.insert(&first.source.path);
            named.extend(attempt.rivals_of(first).map(|other| &other.source.path));
        }
    }

    listed
        .files
        .iter()
        .filter(move |(file, _)| !named.contains(&file.path))
}

fn file_line(file: &HandedIn, state: FileState) -> String {
    let HandedIn { name, nature, .. } = file;
    let text = match state {
        FileState::Used => paint(DIM, format!("used: {name}")),
        FileState::Ignored => paint(DIM, format!("ignored: {name} {nature}")),
        FileState::Unexplained => paint(WARN, format!("unexplained: {name} {nature}")),
    };
    format!("    {text}\n")
}

fn summary(
    class: ClassSummary,
    contestants: &[ListedContestant],
    ownerless: &AccountedFiles,
) -> String {
    let work = contestants
        .iter()
        .flat_map(|listed| listed.contestant.attempts.iter().zip(&listed.obstacles));
    let handed_in = work
        .clone()
        .filter(|(attempts, obstacle)| !attempts.is_empty() || obstacle.is_some());
    let mut phrases = vec![
        counted(contestants.len(), class.person_noun()),
        counted(handed_in.count(), "submission"),
    ];

    let doubtful = work
        .filter(|(attempts, _)| attempts.last().is_some_and(is_left_to_samples))
        .count();
    if doubtful > 0 {
        let text = format!("{doubtful} whose program the samples will choose");
        phrases.push(paint(WARN, text));
    }

    let files = contestants.iter().flat_map(other_files).chain(ownerless);
    let unexplained = files
        .filter(|(_, state)| *state == FileState::Unexplained)
        .count();
    if unexplained > 0 {
        phrases.push(paint(WARN, counted(unexplained, "unexplained file")));
    }
    phrases.join(", ")
}

/// The attempt at `index` of `count`.
fn line(attempt: &Attempt, index: usize, count: usize) -> String {
    let mut facts = Vec::new();
    if count > 1 {
        facts.push(format!("attempt {} of {count}", index + 1));
    }
    facts.extend(attempt.stamp.time.clone());
    facts.extend(
        attempt
            .stamp
            .contest_time_ms
            .map(|time| format!("minute {}", time / 60_000)),
    );
    if attempt.stamp.late {
        facts.push("late".into());
    }

    let mut parts = Vec::new();
    if let Some(first) = attempt.candidates.first() {
        parts.push(paint(PLAIN, &first.name));
        let rivals: Vec<_> = attempt
            .rivals_of(first)
            .map(|other| beside(&other.name, &first.name))
            .collect();
        if !rivals.is_empty() {
            parts.push(paint(
                WARN,
                format!("or {}; the samples will decide", rivals.join(" or ")),
            ));
        } else if first.needs_sample {
            parts.push(paint(WARN, "counts only if it passes a sample"));
        }

        if first.has_added_sources {
            let others = first
                .source
                .companions
                .iter()
                .filter(|path| path.extension() == first.source.path.extension());
            let others: Vec<_> = others
                .filter_map(|path| Some(path.file_name()?.to_string_lossy()))
                .collect();
            facts.insert(0, format!("with {}", others.join(" and ")));
        }
        facts.extend(attempt.obstacle.clone());
    } else {
        parts.push(paint(
            BAD,
            format!(
                "not judged: {}",
                attempt.obstacle.as_deref().unwrap_or_default()
            ),
        ));
    }

    if !facts.is_empty() {
        parts.push(paint(DIM, facts.join(", ")));
    }
    parts.join("  ")
}

fn is_left_to_samples(attempt: &Attempt) -> bool {
    attempt
        .candidates
        .first()
        .is_some_and(|first| first.needs_sample || attempt.rivals_of(first).next().is_some())
}
