//! `--show` and `--keep`: what becomes of the recorded streams.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::RunConfig;
use super::problems::lacks_answer;
use crate::event::{Event, Observer};
use crate::execute::EntryResult;
use crate::model::{Diagnostic, Problem, SolutionResult, Stream};
use crate::package;

/// The streams that the solution or its interactor wrote. The others are the problem's own files.
const KEPT: [Stream; 5] = [Stream::Output, Stream::Stdout, Stream::Dialogue, Stream::Stderr, Stream::InteractorStderr];

/// Shows and saves streams as their solutions are judged.
pub struct Streams<'a> {
    config: &'a RunConfig<'a>,
    /// Each solution needs a folder of its own.
    has_several_entries: bool,
    tests_saved: usize,
    failure: Option<Diagnostic>,
}

/// Lets the tests that have no answer run.
pub fn allow_unchecked(problems: &mut [Problem]) {
    for problem in problems {
        for test in &mut problem.tests {
            test.is_unchecked = lacks_answer(&problem.spec, test);
        }
    }
}

/// Checks that outputs can be saved in a folder.
pub fn check_folder(folder: &Path) -> Result<(), Diagnostic> {
    let written = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    written.map(drop).map_err(|error| Diagnostic::general(format!("--keep {}: {}", folder.display(), error.kind())))
}

impl<'a> Streams<'a> {
    pub fn new(config: &'a RunConfig, entries: usize) -> Self {
        Self { config, has_several_entries: entries > 1, tests_saved: 0, failure: None }
    }

    pub fn add(&mut self, EntryResult { result, recordings, .. }: &EntryResult, observer: Observer) {
        for (index, recording) in recordings {
            let (test, files) = (&result.tests[*index], &recording.files());
            if self.config.shows_streams {
                observer(Event::Streams { result, test, files });
            }
            if let Some(folder) = &self.config.keep_in {
                match save(&self.folder_of(folder, result).join(as_path(&test.name)), files) {
                    Ok(()) => self.tests_saved += 1,
                    Err(error) => self.failure = self.failure.take().or(Some(error)),
                }
            }
        }
    }

    fn folder_of(&self, top: &Path, result: &SolutionResult) -> PathBuf {
        if self.has_several_entries {
            top.join(as_path(&result.problem)).join(as_path(&result.solution))
        } else {
            top.into()
        }
    }

    pub fn finish(self, observer: Observer) {
        observer(Event::Errors(self.failure.as_slice()));
        if let Some(path) = &self.config.keep_in {
            observer(Event::OutputsSaved { path, tests: self.tests_saved });
        }
    }
}

/// A name as a path that stays within its folder.
fn as_path(name: &str) -> PathBuf {
    name.split('/').map(|part| if part.trim_matches('.').is_empty() { "_" } else { part }).collect()
}

/// Writes each stream under `stem` and its name, and removes what an earlier run left of the others.
fn save(stem: &Path, files: &[(Stream, PathBuf)]) -> Result<(), Diagnostic> {
    for stream in KEPT {
        let mut path = stem.as_os_str().to_owned();
        path.push(format!(".{}", stream.name()));
        let path = Path::new(&path);
        let has_text = |file: &PathBuf| stream == Stream::Output || file.metadata().is_ok_and(|file| file.len() > 0);
        match files.iter().find(|(own, file)| *own == stream && has_text(file)) {
            Some((_, file)) => {
                package::write_test_file(path, File::open(file).map_err(|error| Diagnostic::new(file, error))?, true)?
            }
            None => match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Diagnostic::new(path, error)),
                _ => {}
            },
        }
    }
    Ok(())
}
