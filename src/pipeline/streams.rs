//! `--show` and `--keep`: what becomes of the recorded streams.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::RunConfig;
use super::judging::Judging;
use crate::event::{Event, Observer};
use crate::execute::EntryResult;
use crate::model::{Diagnostic, Stream};
use crate::plan::Entry;
use crate::report::OutputFolder;

const LEDGER: &str = ".accolade-outputs";

/// The streams that the solution or its interactor wrote. The others are the problem's own files.
const KEPT: [Stream; 5] = [
    Stream::Output,
    Stream::Stdout,
    Stream::Dialogue,
    Stream::Stderr,
    Stream::InteractorStderr,
];

/// Shows and saves streams as their solutions are judged.
pub struct Streams {
    shows_them: bool,
    folder: Option<OutputFolder>,
    /// Each solution needs a folder of its own.
    has_several_entries: bool,
    tests_saved: usize,
    failure: Option<Diagnostic>,
}

/// The folder of `--keep`, once it has been found writable.
pub fn open_folder(folder: &Path) -> Result<OutputFolder, Diagnostic> {
    let written = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    written.map_err(|error| {
        Diagnostic::general(format!("--keep {}: {}", folder.display(), error.kind()))
    })?;
    OutputFolder::open(folder, LEDGER)
}

impl Streams {
    /// Fails if a file in `folder` is in the way of one that these entries may give.
    pub fn new(
        config: &RunConfig,
        folder: Option<OutputFolder>,
        entries: &[Entry],
    ) -> Result<Self, Diagnostic> {
        let has_several_entries = entries.len() > 1;
        let streams = Self {
            shows_them: config.shows_streams,
            folder,
            has_several_entries,
            tests_saved: 0,
            failure: None,
        };
        let Some(folder) = &streams.folder else {
            return Ok(streams);
        };

        for stem in entries.iter().flat_map(|entry| streams.stems(entry)) {
            KEPT.iter()
                .try_for_each(|&stream| folder.check_free(&file_name(&stem, stream)))?;
        }
        Ok(streams)
    }

    pub fn add(&mut self, entry: &Entry, judged: &EntryResult, judging: Judging) {
        let mut files_by_stem = HashMap::new();
        for (index, recording) in &judged.recordings {
            let result = &judged.result;
            let test = &result.tests[*index];
            let files = recording.files();
            let show = |files: &[(Stream, PathBuf)], is_brief| {
                (judging.observer)(Event::Streams {
                    result,
                    test,
                    files,
                    is_brief,
                });
            };

            if self.shows_them {
                show(&files, false);
            } else if !entry.problem.given_inputs.is_empty() {
                // The user has the input at hand.
                let mut outputs = files.clone();
                outputs.retain(|(stream, _)| *stream != Stream::Input);
                show(&outputs, false);
            } else if test.unchecked && entry.problem.runs_unanswered {
                show(&files, true);
            }
            files_by_stem.insert(self.stem(entry, &test.name), files);
        }

        let stems = self.stems(entry);
        let Some(folder) = &mut self.folder else {
            return;
        };
        for stem in stems {
            // What an earlier run left of a test that did not run would look current. Only an
            // interruption spares it.
            let files = files_by_stem.remove(&stem).unwrap_or_default();
            if files.is_empty() && judging.cancel.is_set() {
                continue;
            }

            match save(folder, &stem, &files) {
                Ok(()) => self.tests_saved += usize::from(!files.is_empty()),
                Err(error) => self.failure = self.failure.take().or(Some(error)),
            }
        }
    }

    /// The [`Self::stem`] of each of an entry's chosen tests.
    fn stems(&self, entry: &Entry) -> Vec<PathBuf> {
        let chosen = entry
            .problem
            .tests
            .iter()
            .filter(|test| entry.selection.includes(&test.name));
        chosen.map(|test| self.stem(entry, &test.name)).collect()
    }

    /// The start of the names of one test's files, within the folder.
    fn stem(&self, entry: &Entry, test: &str) -> PathBuf {
        if !self.has_several_entries {
            return as_path(test);
        }
        [&entry.problem.name, &entry.solution.name, test]
            .map(as_path)
            .iter()
            .collect()
    }

    pub fn finish(self, observer: Observer) {
        observer(Event::Errors(self.failure.as_slice()));
        if let Some(folder) = self.folder {
            observer(Event::OutputsSaved {
                path: &folder.path,
                tests: self.tests_saved,
            });
            observer(Event::Errors(folder.close().err().as_slice()));
        }
    }
}

/// A name as a path that stays within its folder.
fn as_path(name: &str) -> PathBuf {
    name.split('/')
        .map(|part| {
            if part.trim_matches('.').is_empty() {
                "_"
            } else {
                part
            }
        })
        .collect()
}

fn file_name(stem: &Path, stream: Stream) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(format!(".{}", stream.name()));
    name.into()
}

/// Writes each stream under `stem` and its name, and removes what an earlier run left of the
/// others.
fn save(
    folder: &mut OutputFolder,
    stem: &Path,
    files: &[(Stream, PathBuf)],
) -> Result<(), Diagnostic> {
    for stream in KEPT {
        let name = file_name(stem, stream);
        let has_text = |file: &PathBuf| {
            stream == Stream::Output || file.metadata().is_ok_and(|file| file.len() > 0)
        };

        match files
            .iter()
            .find(|(own, file)| *own == stream && has_text(file))
        {
            Some((_, file)) => {
                folder.write(&name, |out| io::copy(&mut File::open(file)?, out).map(drop))?
            }
            None => folder.remove(&name)?,
        }
    }
    Ok(())
}
