//! One contestant's attempts at one problem.

use std::path::PathBuf;

use super::candidates::{Programs, Search, is_unit_test};
use super::file_set::{Delivery, FileSet, MAX_SOURCES};
use super::fit::Target;
use super::kinds::Kind;
use super::names::key;
use super::outputs;
use super::tree::stem;
use super::upload::{HandedFile, first_damage};
use super::versions::{Suffix, Version, join_labels};
use crate::model::{Attempt, Candidate, Likelihood, Stamp};

/// The most programs that are tried on the samples for one attempt.
const MAX_CANDIDATES: usize = 12;

/// The attempts, the oldest first. `chosen_file` is the end of the path of the file that is to be
/// judged.
pub fn find(deliveries: &[Delivery], target: &Target, chosen_file: Option<&str>) -> Vec<Attempt> {
    let mut attempts = Vec::<Attempt>::new();

    let mut earlier_sources = Vec::new();
    let mut earlier_outputs = Vec::new();
    for delivery in deliveries {
        let Delivery {
            uploads,
            all,
            versions,
        } = delivery;
        let first = attempts.len();
        let partial = lacking_source(all, &earlier_sources);
        earlier_sources.extend(names_of_sources(all, target));

        let mut in_earlier_folders = Vec::new();
        for (label, files) in versions {
            // Folders that are dated or numbered may hold the work of different days.
            let is_folder = !files
                .file_names
                .contains(label.rsplit('/').next().unwrap_or(label));
            let mut unrelated = None;
            if is_folder {
                unrelated = lacking_source(files, &in_earlier_folders);
                in_earlier_folders.extend(names_of_sources(files, target));
            }

            let mut stamp = Stamp {
                late: uploads.iter().any(|upload| upload.stamp.late),
                ..uploads[0].stamp.clone()
            };
            stamp.label = join_labels(&stamp.label, label);

            let attempt = if target.problem.is_output_only {
                let upload = files.for_problem(target.index);
                let attempt = outputs::attempt(&upload, &earlier_outputs, target);
                earlier_outputs.push(upload);
                attempt
            } else {
                with_programs(files, target, chosen_file)
            };
            let Some(mut attempt) = attempt else {
                // A report that is handed in after the program does not replace it.
                continue;
            };

            let numbered = further_part(label, &attempt, attempts.len() > first);
            let doubts = [
                attempt.obstacle.clone(),
                partial.clone(),
                unrelated,
                numbered,
                attempt.doubt,
            ];
            attempt.doubt = doubts.into_iter().flatten().next();
            if !attempt.is_overridden {
                let needed = files.usable_for(target.index);
                attempt.damage = first_damage(&needed).or(attempt.damage);
            }
            if let Some(entry_point) = &uploads[0].entry_point {
                keep_entry_point(&mut attempt.candidates, entry_point);
            }

            // A new version of another problem's file is not a new attempt at this one.
            let is_same = |last: &Attempt| {
                last.candidates == attempt.candidates && last.obstacle == attempt.obstacle
            };
            if !attempts[first..].last().is_some_and(is_same) {
                attempts.push(Attempt { stamp, ..attempt });
            }
        }
    }

    attempts
}

/// Why a version may be another part of the task. Only its `label` says that it is an attempt.
fn further_part(label: &str, attempt: &Attempt, follows_another: bool) -> Option<String> {
    let names_problem = attempt.candidates.first().is_some_and(|first| {
        matches!(
            first.likelihood,
            Likelihood::NamedAfterProblem | Likelihood::InProblemFolder
        )
    });
    let may_number_parts = |version: Version| match version.suffix {
        Suffix::Dash => true,
        Suffix::Copy => follows_another && !names_problem,
        Suffix::Counter => version.base.is_empty() && follows_another && !names_problem,
        Suffix::Date => false,
    };

    let mut versions = label.split('/').filter_map(|name| Version::of(stem(name)));
    if !versions.any(may_number_parts) {
        return None;
    }
    Some(format!(
        "{label} may be a further part, and not a new attempt"
    ))
}

fn names_of_sources<'a>(files: &FileSet<'a, '_>, target: &Target) -> Vec<&'a str> {
    let own = files.for_problem(target.index).into_iter();
    own.filter(|file| is_part_of_program(file, target))
        .map(|file| file.file_name.as_str())
        .collect()
}

fn is_part_of_program(file: &HandedFile, target: &Target) -> bool {
    let is_code = matches!(file.kind, Kind::Source(_) | Kind::Header);
    is_code && !file.is_assigned && !target.problem.is_output_only
}

/// Why an upload may only add to earlier ones, which held sources of these names.
fn lacking_source(files: &FileSet, earlier: &[&str]) -> Option<String> {
    let lacking = earlier
        .iter()
        .find(|name| !files.file_names.contains(*name))?;
    Some(format!(
        "this upload lacks {lacking} of an earlier one, and may only add to that"
    ))
}

/// The attempt made of these files, if any of them may be a program for the problem.
fn with_programs(set: &FileSet, target: &Target, chosen_file: Option<&str>) -> Option<Attempt> {
    let chosen: Vec<_> = match chosen_file {
        Some(end) => set
            .all()
            .iter()
            .copied()
            .filter(|file| is_called(&file.name, end))
            .collect(),
        None => Vec::new(),
    };
    let is_overridden = !chosen.is_empty();
    let (own, left_out) = if is_overridden {
        (chosen, Vec::new())
    } else {
        target.split_by_folders(set.for_problem(target.index))
    };

    if set.source_count > MAX_SOURCES {
        let obstacle = format!(
            "more than {MAX_SOURCES} source files were handed in; remove those of libraries"
        );
        return Some(Attempt::blocked(obstacle));
    }

    let search = Search {
        target,
        files: &set.usable_for(target.index),
        has_more_than_shell: set.has_more_than_shell,
    };
    let mains: Vec<_> = own
        .iter()
        .copied()
        .filter(|file| is_overridden || !is_unit_test(file))
        .collect();
    let Programs {
        mut candidates,
        obstacle,
    } = search.programs(&mains);

    if let Some(hand_in) = &target.problem.hand_in
        && !target.problem.overlay.calls_solution()
        && !is_overridden
        && let Err(why) = keep_hand_in(&mut candidates, hand_in)
    {
        return Some(Attempt::blocked(why));
    }

    let unusable = own.iter().filter_map(|file| match &file.kind {
        Kind::Unusable(why) => Some((target.fit(file), format!("{} {why}", file.name))),
        _ => None,
    });
    let obstacle = obstacle.or(unusable.min().map(|(_, why)| why));
    for candidate in &mut candidates {
        // The real program may be in what cannot be judged.
        candidate.needs_sample |=
            obstacle.is_some() && candidate.likelihood > Likelihood::NamedAfterProblem;
        candidate.needs_sample &= !is_overridden;
    }

    for least in [Likelihood::Plain, Likelihood::NamedAfterProblem] {
        if candidates.len() > MAX_CANDIDATES && candidates[0].likelihood <= least {
            candidates.retain(|candidate| candidate.likelihood <= least);
        }
    }

    if candidates.len() > MAX_CANDIDATES {
        let obstacle = format!(
            "{} files could be the program, such as {}",
            candidates.len(),
            candidates[0].name
        );
        return Some(Attempt::blocked(obstacle));
    }

    if candidates.is_empty() && obstacle.is_none() {
        return None;
    }
    Some(Attempt {
        candidates,
        obstacle,
        doubt: left_out
            .first()
            .map(|file| format!("{} is in another folder", file.name)),
        is_overridden,
        ..Attempt::default()
    })
}

/// Whether a path ends in the path that somebody typed.
pub fn is_called(path: &str, typed: &str) -> bool {
    let typed = typed.replace('\\', "/").to_lowercase();
    format!("/{}", path.to_lowercase()).ends_with(&format!("/{}", typed.trim_start_matches("./")))
}

/// Keeps the programs that have the name which the problem asks for. Without one, the only program
/// serves. Gives the reason if there are several.
fn keep_hand_in(candidates: &mut Vec<Candidate>, hand_in: &str) -> Result<(), String> {
    let has_name = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default();
        key(&stem.to_string_lossy()) == key(hand_in)
    };
    let starts_there = |candidate: &Candidate| has_name(&candidate.source.path);
    let is_built_with_it = |candidate: &Candidate| {
        candidate.likelihood <= Likelihood::NamedAfterProblem
            && candidate.source.companions.iter().any(has_name)
    };

    if candidates.iter().any(starts_there) {
        candidates.retain(|candidate| {
            starts_there(candidate) || candidate.likelihood == Likelihood::Makefile
        });
        return Ok(());
    }
    if candidates.iter().any(is_built_with_it) {
        candidates.retain(is_built_with_it);
        return Ok(());
    }

    let mut programs = candidates.iter().filter(|candidate| {
        !candidate.needs_sample
            && !matches!(
                candidate.likelihood,
                Likelihood::Helper | Likelihood::Makefile
            )
    });
    match programs.next().zip(programs.next()) {
        Some((one, other)) => Err(format!(
            "neither {} nor {} is called `{hand_in}`",
            one.name, other.name
        )),
        None => Ok(()),
    }
}

/// Keeps the programs that start in the file or class that the contestant named, if there are any.
fn keep_entry_point(candidates: &mut Vec<Candidate>, entry_point: &str) {
    let is_meant = |candidate: &Candidate| match &candidate.source.entry {
        Some(class) => class == entry_point,
        None => {
            let class = entry_point.rsplit('.').next().unwrap_or(entry_point);
            candidate.source.path.ends_with(entry_point)
                || candidate
                    .source
                    .path
                    .file_stem()
                    .is_some_and(|stem| stem == class)
        }
    };
    if candidates.iter().any(is_meant) {
        candidates.retain(is_meant);
    }
}
