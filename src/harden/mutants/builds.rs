//! Compiles mutants with as few builds as the compiler allows.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::{iter, thread};

use regex::Regex;

use super::subject::{Candidate, Subject};
use crate::build::{BuildError, Builder, FoundProgram, WORTHWHILE_BUILDS};
use crate::harden::Clock;
use crate::language::Project;
use crate::launch::Executable;
use crate::syntax::Family;
use crate::syntax::mutation::{Combined, VARIABLE, combine};

/// The most builds that are spent on getting combined programs past the compiler.
const MAX_COMBINED_BUILDS: usize = 16;

/// The file and line of an error of GCC, Clang or javac.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(.+?):(\d+):(?:\d+:)? +(?:error|required from here)")
        .expect("the pattern is valid")
});

#[derive(Default)]
pub struct Results {
    /// By the candidate's index.
    pub built: BTreeMap<usize, Arc<Executable>>,
    pub unviable: usize,
    /// How many were not built because time ran out.
    pub late: usize,
}

impl Results {
    fn add(&mut self, more: Self) {
        self.built.extend(more.built);
        self.unviable += more.unviable;
        self.late += more.late;
    }
}

pub fn build_all(
    builder: &Builder,
    subject: &Subject,
    candidates: &[Candidate],
    clock: &Clock,
) -> Result<Results, BuildError> {
    let (separate, together): (Vec<_>, Vec<_>) =
        (0..candidates.len()).partition(|&index| candidates[index].mutation.needs_own_build());

    let taken = AtomicUsize::new(0);
    let build_the_rest = || {
        if separate.len() >= WORTHWHILE_BUILDS && !clock.must_stop() {
            builder.precompile_for_variants(&subject.project);
        }
        let untaken = iter::from_fn(|| separate.get(taken.fetch_add(1, Ordering::Relaxed)));
        build_each(builder, subject, candidates, untaken.copied(), clock)
    };

    thread::scope(|scope| {
        let other_thread = scope.spawn(build_the_rest);
        let mut results = build_together(builder, subject, candidates, together, clock)?;
        results.add(build_the_rest()?);
        results.add(other_thread.join().expect("no thread panics")?);
        Ok(results)
    })
}

fn build_each(
    builder: &Builder,
    subject: &Subject,
    candidates: &[Candidate],
    indices: impl Iterator<Item = usize>,
    clock: &Clock,
) -> Result<Results, BuildError> {
    let mut results = Results::default();
    for index in indices {
        if clock.must_stop() {
            results.late += 1;
            continue;
        }

        let Candidate { file, mutation, .. } = &candidates[index];
        let mut project = subject.project.clone();
        let changed = mutation.applied(&project.files[file]);
        project.files.insert(file.clone(), changed);

        match compile(builder, subject, project)? {
            Ok(executable) => {
                results.built.insert(index, Arc::new(executable));
            }
            Err(_) => results.unviable += 1,
        }
    }
    Ok(results)
}

/// A rejected batch loses the mutants that the errors point to. If there are none, it is halved.
fn build_together(
    builder: &Builder,
    subject: &Subject,
    candidates: &[Candidate],
    indices: Vec<usize>,
    clock: &Clock,
) -> Result<Results, BuildError> {
    let mut results = Results::default();
    let mut batches = VecDeque::from([indices]);
    for _ in 0..MAX_COMBINED_BUILDS {
        if clock.must_stop() {
            results.late = batches.iter().map(Vec::len).sum();
            break;
        }

        batches.retain(|batch| !batch.is_empty());
        let Some(mut batch) = batches.pop_front() else {
            break;
        };

        let files = combined_files(subject, candidates, &batch);
        let message = match compile(builder, subject, project_with(subject, &files))? {
            Ok(executable) => {
                let mutants = batch.iter().map(|&it| (it, choosing(&executable, it)));
                results.built.extend(mutants);
                continue;
            }
            Err(message) => message,
        };

        let blamed = blamed(&message, &files);
        tracing::debug!(?blamed, message, "mutants were rejected");
        if !blamed.is_empty() {
            results.unviable += blamed.len();
            batch.retain(|&index| !blamed.contains(&number_of(index)));
            batches.push_front(batch);
        } else if batch.len() == 1 {
            results.unviable += 1;
        } else {
            batches.push_back(batch.split_off(batch.len() / 2));
            batches.push_back(batch);
        }
    }
    Ok(results)
}

fn number_of(index: usize) -> usize {
    index + 1
}

fn combined_files<'c>(
    subject: &Subject,
    candidates: &'c [Candidate],
    batch: &[usize],
) -> BTreeMap<&'c Path, Combined> {
    let mut by_file: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for &index in batch {
        let Candidate { file, mutation, .. } = &candidates[index];
        let mutations = by_file.entry(file).or_default();
        mutations.push((number_of(index), mutation));
    }

    let files = by_file.into_iter().map(|(file, mutations)| {
        let source = &subject.project.files[file];
        (file, combine(source, subject.family(), &mutations))
    });
    files.collect()
}

fn project_with<'a>(subject: &Subject<'a>, files: &BTreeMap<&Path, Combined>) -> Project<'a> {
    let mut project = subject.project.clone();
    for (&file, combined) in files {
        project.files.insert(file.into(), combined.source.clone());
    }

    match subject.family() {
        // Warnings would crowd the errors out of the compiler's message.
        Family::C | Family::Cpp => project.flags.words.push("-w".into()),
        // The copies may make a method so long that it would only be interpreted.
        Family::Java => project
            .runtime_options
            .push("-XX:-DontCompileHugeMethods".into()),
        _ => {}
    }
    project
}

/// The program, or the message with which the compiler rejects it.
fn compile(
    builder: &Builder,
    subject: &Subject,
    project: Project,
) -> Result<Result<Executable, String>, BuildError> {
    match builder.finish(FoundProgram::Project(project, subject.options, None)) {
        Ok(executable) => Ok(Ok(Executable {
            driver_files: subject.driver_files.clone(),
            ..Arc::unwrap_or_clone(executable)
        })),
        // The original builds on this host, so the mutation is the cause of both.
        Err(BuildError::Rejected(message) | BuildError::Unavailable(message)) => Ok(Err(message)),
        Err(error) => Err(error),
    }
}

fn choosing(combined: &Executable, index: usize) -> Arc<Executable> {
    let mut mutant = combined.clone();
    let number = number_of(index).to_string();
    mutant.environment.insert(VARIABLE.into(), number.into());
    Arc::new(mutant)
}

/// The numbers of the mutants that a compiler's errors point to.
fn blamed(message: &str, files: &BTreeMap<&Path, Combined>) -> BTreeSet<usize> {
    let suspects = ERROR.captures_iter(message).filter_map(|error| {
        let file = Path::new(error[1].trim_start_matches("./"));
        Some(files.get(file)?.suspects_at(error[2].parse().ok()?))
    });
    suspects.flatten().copied().collect()
}
