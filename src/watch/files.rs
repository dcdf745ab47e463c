//! Which files decide a run, and in which folders new ones may appear.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::language::{Languages, cargo_manifest, with_imports};
use crate::model::{Package, Program, Source, Test};
use crate::package::{self, Archive};
use crate::text;

/// The files whose change starts a round, and the folders whose change means listing them again.
#[derive(Default)]
pub struct Watched {
    pub(super) files: BTreeSet<PathBuf>,
    pub(super) folders: BTreeSet<PathBuf>,
}

impl Watched {
    /// Adds a program's file or folder, with the sources that it imports or holds.
    fn add_code(&mut self, path: &Path, languages: &Languages) {
        if path.is_dir() {
            let is_code = |file: &Path| {
                languages
                    .all()
                    .iter()
                    .any(|language| language.may_import(file))
            };
            return self.add_tree(path, &|file| is_code(file) || Archive::is_zip(file));
        }

        self.files.insert(path.into());
        if let Some(manifest) = cargo_manifest(&Source::named(path)) {
            let is_code = |file: &Path| text::has_extension(file, &["rs", "toml"]);
            self.add_tree(&Path::new(".").join(manifest.with_file_name("")), &is_code);
        }

        if let (Some(language), Ok(real)) = (languages.for_file(path).first(), path.canonicalize())
        {
            self.files.extend(with_imports(&real, language, None));
            self.folders.extend(real.parent().map(PathBuf::from));
        }
    }

    pub fn add_program(&mut self, program: &Program, languages: &Languages) {
        match program {
            Program::Builtin(_) => {}
            Program::Source(source) => self.add_code(&source.path, languages),
            Program::Command(words) => {
                for path in words.iter().map(Path::new).filter(|path| path.is_file()) {
                    self.add_code(path, languages);
                }
            }
        }
    }

    /// Adds a path in which problems are looked for. Their settings count even while they are
    /// broken.
    pub fn add_place(&mut self, path: &Path) {
        let path = Archive::containing(path).unwrap_or(path);
        self.add_tree(path, &|file| {
            file == path || package::is_settings_file(file)
        });
    }

    pub fn add_problem(&mut self, problem: &Package, with_solutions: bool, languages: &Languages) {
        // Its files are temporary copies, and `add_place` watches the zip itself.
        if Archive::containing(&problem.location).is_some()
            || package::is_built_in(&problem.location)
        {
            return;
        }

        for test in &problem.tests {
            self.add_test(test);
        }

        let jury = problem.spec.task.programs().map(|program| &program.source);
        for source in jury.chain(&problem.group_scorer) {
            self.add_code(&source.path, languages);
        }

        let made_from: BTreeSet<_> = problem
            .tests
            .iter()
            .flat_map(|test| &test.recipe)
            .flat_map(|recipe| recipe.sources())
            .collect();
        for path in &made_from {
            self.add_code(path, languages);
        }
        if let Some(program) = problem.trusted().next()
            && problem.tests.iter().any(|test| test.needs_its_recipe())
        {
            self.add_program(program, languages);
        }

        for solution in &problem.requested {
            self.add_program(&solution.program, languages);
            self.files.insert(problem.root.join("problem.toml"));
        }
        for folder in &problem.overlay.include_folders {
            self.add_code(folder, languages);
        }
        if let Some(suite) = &problem.overlay.suite {
            self.add_code(&suite.path, languages);
            self.files.extend(suite.extras.iter().cloned());
        }
        if let Some(driver) = &problem.overlay.driver {
            self.add_code(&driver.path, languages);
        }

        if with_solutions {
            for solution in &problem.solutions {
                self.add_program(&solution.program, languages);
            }
            if let Some(set) = package::set_folder(&problem.root) {
                let beside = set.join("solutions").join(&problem.name);
                self.add_tree(&beside, &|_| false);
                self.folders.insert(beside);
            }
        }
    }

    fn add_test(&mut self, test: &Test) {
        let input = test.embedded_in.as_ref().unwrap_or(&test.input);
        self.files.insert(input.clone());
        self.folders.extend(input.parent().map(PathBuf::from));
        if test.embedded_in.is_none() {
            self.files.extend(test.answer.clone());
        }

        for path in test.files.iter().chain(test.expected.paths()) {
            self.add_tree(path, &|_| true);
        }
        if let Some(command) = &test.command {
            self.files.extend(command.files.values().cloned());
        }
    }

    fn add_tree(&mut self, root: &Path, counts: &dyn Fn(&Path) -> bool) {
        let is_wanted = |entry: &walkdir::DirEntry| {
            let is_of_a_tool =
                || entry.file_type().is_dir() && package::is_made_by_a_tool(entry.path());
            entry.depth() == 0
                || package::is_hidden_settings_file(entry.file_name())
                || !(package::is_junk(entry.file_name()) || is_of_a_tool())
        };

        // Links can lead to one folder by many paths, so each folder is entered only once.
        let mut seen = BTreeSet::new();
        let is_new = |entry: &walkdir::DirEntry| {
            is_wanted(entry)
                && (!entry.file_type().is_dir() || seen.insert(entry.path().canonicalize().ok()))
        };

        let walk = WalkDir::new(root).follow_links(true).into_iter();
        for entry in walk.filter_entry(is_new).flatten() {
            if entry.file_type().is_dir() {
                self.folders.insert(entry.into_path());
            } else if counts(entry.path()) {
                self.files.insert(entry.into_path());
            }
        }
    }
}
