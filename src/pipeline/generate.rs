//! `generate`: writes a package's tests into it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use super::prepare::making;
use super::problems::{Required, chosen};
use super::session::Startup;
use super::{HostConfig, ProblemConfig, Status};
use crate::cache::content_digest;
use crate::event::{Event, Observer, TestsWritten};
use crate::execute::LocalExecutor;
use crate::generate::{MadeTest, MakeError, Maker, Stored};
use crate::model::{Diagnostic, InputOrigin, Package, Provenance, Test, WrittenFile};
use crate::package::{self, Record};
use crate::plan::Selection;

/// The configuration of `generate`.
pub struct GenerateConfig {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    pub selection: Selection,
    /// Files that exist are replaced if they differ, and removed if their command is gone.
    pub overwrites: bool,
}

/// Writes one problem's files, and counts them.
struct Writer {
    overwrites: bool,
    written: usize,
    unchanged: usize,
    removed: usize,
    /// A warning for each file that stays although it should not.
    kept: Vec<Diagnostic>,
    record: Record,
}

pub fn generate(config: &GenerateConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let Some(startup) =
        Startup::with_problems(&config.host, &config.problems, Required::Tests, observer)?
    else {
        return Ok(Status::CouldNotJudge);
    };

    let (session, found) = startup.open()?;
    let mut problems = chosen(&found.problems, &config.selection)?;
    let is_generated = |test: &Test| test.recipe.is_some() || test.missing.is_some();
    problems
        .retain(|problem| problem.tests.iter().any(is_generated) || !problem.orphans.is_empty());
    if problems.is_empty() {
        let help = "a group of problem.toml can have `generate`; `accolade bless` writes answers \
                    for stored inputs";
        return Err(Diagnostic::general("no problem here has generated tests").with_help(help));
    }

    let builder = session.builder();
    let executor = LocalExecutor::new(&builder, session.jobs);
    let mut status = Status::Success;
    for problem in problems {
        let record = Record::read(&problem.root)?;
        let mut writer = Writer {
            overwrites: config.overwrites,
            written: 0,
            unchanged: 0,
            removed: 0,
            kept: Vec::new(),
            record,
        };
        let result = write_problem(&executor, problem, &config.selection, &mut writer, observer);

        let Writer {
            written,
            unchanged,
            removed,
            kept,
            record,
            ..
        } = writer;
        observer(Event::Errors(result.err().as_slice()));
        observer(Event::Errors(record.save().err().as_slice()));
        observer(Event::Warnings(&kept));
        observer(Event::TestsWritten(TestsWritten {
            problem,
            written,
            unchanged,
            removed,
            kept: kept.len(),
        }));

        if session.cancel.is_set() {
            return Err(Diagnostic::general("interrupted"));
        } else if !kept.is_empty() {
            status = Status::ExpectationFailed;
        }
    }
    Ok(status)
}

fn write_problem(
    executor: &LocalExecutor,
    problem: &Package,
    selection: &Selection,
    writer: &mut Writer,
    observer: Observer,
) -> Result<(), Diagnostic> {
    package::check_writable(problem)?;

    let orphans: HashSet<_> = problem.orphans.iter().collect();
    if selection.tests.is_empty() {
        problem
            .orphans
            .iter()
            .try_for_each(|path| writer.orphan(path))?;
    }

    let maker = Maker::new(executor, problem);
    for (tests, must_be_legal) in [
        (&problem.tests, true),
        (&problem.self_checks.declared, false),
    ] {
        let chosen = tests.iter().filter(|test| {
            test.copy_of.is_none()
                && selection.includes(&test.name)
                && !orphans.contains(&test.input)
        });
        let mut unmade = making::Unmade::declared(problem, chosen.clone());
        let tests: Vec<&Test> = chosen.filter(|test| test.recipe.is_some()).collect();
        let request = making::Request {
            tests: &tests,
            stored: Stored::Ignored,
            must_be_legal,
        };
        let results = making::make(executor, problem, request, &mut unmade, observer);
        observer(Event::Errors(&unmade.errors()));

        let mut made: Vec<_> = tests
            .iter()
            .zip(results)
            .filter_map(|(test, made)| Some((*test, made.ok()?)))
            .collect();
        made.sort_by_key(|(test, _)| {
            test.recipe
                .as_ref()
                .is_some_and(|recipe| recipe.link_to.is_some())
        });
        made.iter()
            .try_for_each(|(test, made)| writer.test(test, made, &maker))?;
    }

    if selection.tests.is_empty() {
        write_side_files(executor, problem, writer)?;
    }
    Ok(())
}

fn write_side_files(
    executor: &LocalExecutor,
    problem: &Package,
    writer: &mut Writer,
) -> Result<(), Diagnostic> {
    for (place, origin) in &problem.side_files {
        match origin {
            InputOrigin::File(path) => writer.file(place, path, None)?,
            InputOrigin::Text(text) => {
                let draft = executor.builder.cache.draft_file()?;
                fs::write(draft.path(), text)
                    .map_err(|error| executor.builder.cache.unwritable(error))?;
                writer.file(place, draft.path(), None)?
            }
            InputOrigin::Command(_) => continue,
        };
    }
    Ok(())
}

impl Writer {
    fn test(&mut self, test: &Test, made: &MadeTest, maker: &Maker) -> Result<(), Diagnostic> {
        let recipe = test
            .recipe
            .as_deref()
            .expect("only tests with recipes are made");
        let files = &made.files;
        let target = |index: usize| recipe.link_to.as_ref().map(|places| &*places[index]);

        if let Some(answer) = &files.answer
            && !self.overwrites
            && !recipe.input_place.exists()
            && content_digest(&recipe.answer_place)
                .is_ok_and(|stored| content_digest(answer).is_ok_and(|made| made != stored))
        {
            // Beside the new input, the old answer would count.
            self.kept.push(differs(&recipe.answer_place));
            return Ok(());
        }

        // An answer is for the input that was made, and for no other that stays.
        if !self.file(&recipe.input_place, &files.input, target(0))? {
            return Ok(());
        }
        self.note(
            &recipe.input_place,
            &files.input,
            maker.provenance_of_input(test),
        )?;

        if let Some(settings) = &files.settings {
            self.file(&recipe.input_place.with_extension("yaml"), settings, None)?;
        }
        if let Some(answer) = &files.answer
            && self.file(&recipe.answer_place, answer, target(1))?
        {
            self.note(
                &recipe.answer_place,
                answer,
                maker.provenance_of_answer(made),
            )?;
        }
        Ok(())
    }

    /// Records that `place` has the content of `made`. A file that is its own origin is the user's.
    fn note(
        &mut self,
        place: &Path,
        made: &Path,
        provenance: Result<Provenance, MakeError>,
    ) -> Result<(), Diagnostic> {
        if place != made {
            let hash = content_digest(made).map_err(|error| Diagnostic::new(made, error))?;
            let provenance = provenance.map_err(|error| Diagnostic::new(place, error))?;
            self.record.insert(place, WrittenFile { hash, provenance });
        }
        Ok(())
    }

    /// Deals with a file that was written for a command which is gone.
    fn orphan(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if self.overwrites {
            self.removed += 1;
            return fs::remove_file(path).map_err(|error| {
                Diagnostic::new(path, format!("cannot be removed: {}", error.kind()))
            });
        }
        let warning = Diagnostic::new(path, "was written for a command that is gone, and is kept");
        self.kept.push(warning.with_help("--overwrite removes it"));
        Ok(())
    }

    /// Gives `place` the content of `made`, as a link to `target` if that has it. Says whether it
    /// has that content now.
    fn file(
        &mut self,
        place: &Path,
        made: &Path,
        target: Option<&Path>,
    ) -> Result<bool, Diagnostic> {
        let digest = content_digest(made).map_err(|error| Diagnostic::new(made, error))?;
        let has_content = |path: &Path| content_digest(path).is_ok_and(|own| own == digest);
        if has_content(place) {
            self.unchanged += 1;
            return Ok(true);
        } else if place.exists() && !self.overwrites {
            self.kept.push(differs(place));
            return Ok(false);
        }

        let unwritable = |error: std::io::Error| {
            Diagnostic::new(place, format!("cannot be written: {}", error.kind()))
        };
        // Writing through a link would change another test.
        if place.is_symlink() {
            fs::remove_file(place).map_err(unwritable)?;
        }

        match target.filter(|target| has_content(target) && !place.exists()) {
            Some(target) => {
                fs::create_dir_all(place.with_file_name("")).map_err(unwritable)?;
                std::os::unix::fs::symlink(relative(place, target), place).map_err(unwritable)?;
            }
            None => package::write_test_file(place, File::open(made).map_err(unwritable)?, true)?,
        }
        self.written += 1;
        Ok(true)
    }
}

fn differs(path: &Path) -> Diagnostic {
    Diagnostic::new(path, "differs from the newly generated file, and is kept")
        .with_help("--overwrite replaces it")
}

/// The path that leads from the folder of one file to another.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(one, other)| one == other)
        .count();
    from.components()
        .skip(shared + 1)
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared))
        .collect()
}
