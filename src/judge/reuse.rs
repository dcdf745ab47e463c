//! Results kept by the content of all that decides them. What cannot be hashed is not kept.

use std::path::Path;

use walkdir::WalkDir;

use super::{Case, Executable, Job, Judge, Outcome, Rerun};
use crate::cache::Key;
use crate::model::{Isolation, Judging, Program, Test, Verdict};
use crate::sandbox::largest_stack;

/// A larger tree would take longer to hash than most tests take to run.
const MAX_FILES: usize = 2000;
const FINGERPRINT_LENGTH: usize = 16;

impl Judge<'_> {
    /// Tells a test from another of the same name in another run.
    pub fn fingerprint(&self, test: &Test) -> Option<String> {
        let mut key = Key::timeless();
        key.add(self.cache.file_digest(&test.input).ok()?);
        key.add(test.answer.as_ref().map(|path| self.cache.file_digest(path)).transpose().ok()?.unwrap_or_default());
        if let Some(folder) = &test.files {
            key.add(self.cache.tree_digest(WalkDir::new(folder).follow_links(true), MAX_FILES, &|_| true).ok()?);
        }
        for argument in &test.solution_arguments {
            key.add(argument);
        }
        Some(key.name()[..FINGERPRINT_LENGTH].into())
    }

    /// Nothing unless results are to be reused, and this one can be.
    pub fn result_key(&self, job: &Job) -> Option<Key> {
        if !self.reuses_results {
            return None;
        }
        let Case { problem, test } = job.case;
        // In full, so that a new field cannot be forgotten.
        let Judging {
            checker: _,
            interactor: _,
            protocol,
            extra_passes,
            jury_limits,
            input_file,
            output_file,
            raw_input,
            shows_submission,
        } = &problem.judging;
        let explainer = problem.reference.as_ref().filter(|reference| matches!(reference, Program::Builtin(_)));
        let mut key = Key::new();
        key.add(self.cache.file_digest(Path::new("/proc/self/exe")).ok()?).add(self.fingerprint(test)?);
        key.add(format!("{:?}", (protocol, extra_passes, jury_limits, input_file, output_file, raw_input, explainer)));
        key.add(format!("{:?}", (job.case.comparison(), &test.checker_arguments, shows_submission)));
        key.add(format!("{:?}", (problem.limits, largest_stack(), self.isolation)));
        for program in [Some(job.solution), job.jury.checker.as_ref(), job.jury.interactor.as_ref()] {
            key.add(program.map_or(Some(String::new()), |program| self.program_digest(program))?);
        }
        for path in &self.exposed {
            key.add(path.as_os_str().as_encoded_bytes()).add(self.visible_digest(path)?);
        }
        Some(key)
    }

    fn program_digest(&self, program: &Executable) -> Option<String> {
        let Executable { argv, environment, files, links, tools, runtime_memory, out_of_memory, crashed, .. } = program;
        let own: Vec<_> = files.iter().filter(|file| tools.iter().all(|tool| !tool.files.contains(file))).collect();
        // Without isolation there is no telling what it reads. A command that names no file, such as
        // `python3 -m solver`, lives somewhere in its toolchain.
        if program.folder.is_none() && (self.isolation == Isolation::Off || own.is_empty()) {
            return None;
        }
        let mut key = Key::new();
        // A build counts by its content, since the same one may be made again under another key.
        let build = program.folder.as_ref().and_then(|folder| folder.file_name()?.to_str());
        let without_build = |text: String| build.map_or(text.clone(), |name| text.replace(name, ""));
        key.add(without_build(format!("{:?}", (argv, environment, links, runtime_memory, out_of_memory, crashed))));
        for tool in tools {
            key.add_value(&tool.identity());
        }
        for path in own {
            key.add(without_build(format!("{path:?}"))).add(self.visible_digest(path)?);
        }
        Some(key.name())
    }

    fn visible_digest(&self, path: &Path) -> Option<String> {
        let walk = WalkDir::new(path.canonicalize().ok()?);
        self.cache.tree_digest(walk, MAX_FILES, &|path| !self.hidden.contains(path)).ok()
    }

    pub fn recall(&self, key: &Key) -> Option<Outcome> {
        let mut outcome: Outcome = serde_json::from_slice(&self.cache.result(key)?).ok()?;
        (outcome.result.reused, outcome.doubt) = (true, Rerun::None);
        Some(outcome)
    }

    /// `key` is from before the run: a file that was saved meanwhile may have been read in either state.
    pub fn keep(&self, job: &Job, key: &Key, outcome: &Outcome) {
        let is_sound = outcome.result.verdict != Verdict::Je && outcome.doubt != Rerun::Always;
        if is_sound
            && self.result_key(job).is_some_and(|now| now.name() == key.name())
            && let Ok(bytes) = serde_json::to_vec(outcome)
        {
            self.cache.store_result(key, &bytes);
        }
    }
}
