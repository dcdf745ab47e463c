//! Outcomes kept by the content of all that decides them. What cannot be hashed is not kept.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::fingerprint::{MAX_FILES, fingerprint};
use super::{Job, Outcome, Rerun};
use crate::build::Programs;
use crate::cache::{Cache, Key};
use crate::launch::{Executable, SandboxFactory, replace};
use crate::model::{ExpectedResults, Isolation, Source, Test, TestPoints, Verdict};
use crate::platform;
use crate::sandbox::{file_size_cap, largest_stack};

/// A test without its paths, whose files count by content, and without what cannot change its
/// outcome. All the rest is hashed, so a new field is part of the key unless it is named here.
fn rules_of(test: &Test) -> Test {
    Test {
        name: String::new(),
        input: PathBuf::new(),
        original_input_name: None,
        answer: None,
        expected: ExpectedResults::default(),
        command: None,
        files: Vec::new(),
        recipe: None,
        embedded_in: None,
        is_generated: false,
        is_outdated: false,
        is_sample: false,
        points: TestPoints::default(),
        same_as: None,
        copy_of: None,
        validator_arguments: BTreeMap::new(),
        validator_calls: None,
        answer_validator_arguments: BTreeMap::new(),
        validator_environment: BTreeMap::new(),
        validator_files: Vec::new(),
        ..test.clone()
    }
}

/// The outcomes of earlier runs, for `--reuse`.
pub struct ResultCache<'a> {
    pub cache: &'a Cache,
    pub sandboxes: &'a SandboxFactory,
}

impl ResultCache<'_> {
    /// The job's outcome from the cache, or else from `run`.
    pub fn get_or_run(&self, job: &Job, run: impl FnOnce() -> Option<Outcome>) -> Option<Outcome> {
        let Some(key) = self.key(job) else {
            return run();
        };
        if let Some(kept) = self
            .cache
            .result(&key)
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        {
            tracing::debug!(test = ?job.case.test.name, key = key.name(), "result found in the cache");
            return Some(Outcome {
                reused: true,
                rerun: Rerun::Never,
                rerun_alone: false,
                ..kept
            });
        }

        let outcome = run()?;
        let is_sound = outcome.verdict() != Verdict::Je && outcome.rerun != Rerun::Always;
        // A file that was saved meanwhile may have been read in either state.
        if is_sound
            && self.key(job).is_some_and(|now| now.name() == key.name())
            && let Ok(bytes) = serde_json::to_vec(&outcome)
        {
            self.cache.store_result(&key, &bytes);
        }
        Some(outcome)
    }

    fn key(&self, job: &Job) -> Option<Key> {
        let test = job.case.test;
        let Programs { solution, jury } = job.programs;
        // No output is kept with an outcome.
        if test.is_shown {
            return None;
        }

        // The jury's programs count by their builds, wherever their sources are.
        let mut spec = job.case.spec.clone();
        for program in spec.task.programs_mut() {
            program.source = Source::default();
        }

        let harness = platform::own_program().ok()?;
        let mut key = Key::new();
        key.add(self.cache.file_digest(&harness).ok()?);
        key.add_value(&platform::package_change_times());
        key.add(fingerprint(self.cache, test)?);
        key.add_value(&(spec, rules_of(test)));
        key.add_value(&(self.sandboxes.isolation, largest_stack(), file_size_cap()));
        if job.case.has_input_placeholder(solution) {
            key.add(test.input_name());
        }
        // Outputs that were handed in are found by the test's name.
        key.add_value(&solution.is_outputs.then_some(&test.name));

        for program in [solution]
            .into_iter()
            .chain(&jury.checker)
            .chain(&jury.interactor)
        {
            key.add(self.program_digest(program)?);
        }
        if let Some(check) = &solution.exit_check {
            for probe in check.probe.iter().chain(&check.trusted_probe) {
                key.add(self.program_digest(probe)?);
            }
        }

        key.add_value(self.sandboxes.search_path());
        for path in self.sandboxes.exposed() {
            key.add_value(&path.as_os_str())
                .add(self.visible_digest(path)?);
        }
        Some(key)
    }

    fn program_digest(&self, program: &Executable) -> Option<String> {
        let Executable {
            argv,
            environment,
            files,
            links,
            own_folder,
            runtime_memory,
            out_of_memory,
            crashed,
            ..
        } = program;
        // Without isolation there is no telling what it reads. A command that names no file, such
        // as `python3 -m solver`, lives somewhere in its toolchain.
        if program.folder.is_none()
            && (self.sandboxes.isolation == Isolation::Off || files.is_empty())
        {
            return None;
        }

        // A build counts by its content, since the same one may be made again under another key.
        let build = program
            .folder
            .as_ref()
            .and_then(|folder| folder.file_name()?.to_str());
        let without_build =
            |text: &OsStr| build.map_or(text.into(), |name| replace(text, name, ""));
        let argv: Vec<_> = argv.iter().map(|word| without_build(word)).collect();
        let links: Vec<_> = links
            .iter()
            .map(|(name, file)| (name.as_os_str(), without_build(file.as_ref())))
            .collect();

        let mut key = Key::new();
        key.add_value(&(
            argv,
            environment,
            links,
            runtime_memory,
            out_of_memory,
            crashed,
        ));
        for place in [&own_folder.start, &own_folder.main_folder] {
            key.add_value(&place.as_os_str());
        }
        key.add(program.tools_digest());
        for path in files {
            key.add_value(&without_build(path.as_ref()))
                .add(self.visible_digest(path)?);
        }
        Some(key.name())
    }

    fn visible_digest(&self, path: &Path) -> Option<String> {
        let walk = WalkDir::new(path.canonicalize().ok()?);
        self.cache
            .tree_digest(walk, MAX_FILES, &|path| {
                !self.sandboxes.hidden().contains(path)
            })
            .ok()
    }
}
