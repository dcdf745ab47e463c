//! Decides what a test's command finds in its working folder.
//!
//! The solution can read all of that and print it. So it holds no expected result, no settings and
//! none of the problem's programs, and another test's file only if this test names it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::command_words::{STEP_SEPARATORS, file_words, pieces, small_text, tools_of};
use super::companions::{OUTPUT_FOLDER, RESULTS};
use super::models::Models;
use super::naming::is_secret;
use crate::language::{Languages, is_binary};
use crate::model::{Diagnostic, PROGRAM_PLACEHOLDER, Package, Test, TestCommand};
use crate::package::accounting::{looks_like_a_test, looks_like_settings, programs_of};
use crate::package::folder_kinds::is_test_folder;
use crate::package::paths::bare_stem;
use crate::package::{real, stays_within};
use crate::text;

/// Which commands get a file.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// None: it is an expected result, settings or one of the problem's programs.
    Never,
    /// Those that name it.
    Named,
    /// Also those whose tests are in a folder such as `tests/` with it.
    Shared,
}

/// A problem's files, by their names in a command's working folder.
struct Layout<'a> {
    root: &'a Path,
    languages: &'a Languages,
    /// The name of the problem's folder in the working folder. It is empty, unless the problem is
    /// only a folder such as `tests/`.
    prefix: PathBuf,
    files: BTreeMap<PathBuf, (PathBuf, Access)>,
    /// The shared files, by the nearest folder above them that holds tests.
    shared: HashMap<PathBuf, Vec<PathBuf>>,
    program_names: Vec<String>,
    has_hidden_tests: bool,
}

/// Completes the commands of a problem whose settings have been read. `files` start from its folder.
pub fn lay_out(
    problem: &mut Package,
    files: &[PathBuf],
    languages: &Languages,
) -> Result<(), Diagnostic> {
    if problem.tests.iter().all(|test| test.command.is_none()) {
        return Ok(());
    }

    let layout = Layout::new(problem, files, languages);
    let mut commands = Vec::new();
    for test in &problem.tests {
        let command = test.command.as_deref();
        commands.push(command.map(|it| layout.complete(it, test)).transpose()?);
    }

    for (test, command) in problem.tests.iter_mut().zip(commands) {
        test.command = command.map(Box::new);
    }
    Ok(())
}

impl<'a> Layout<'a> {
    fn new(problem: &'a Package, files: &[PathBuf], languages: &'a Languages) -> Self {
        let real_root = real(&problem.root);
        let mut prefix = PathBuf::new();
        let mut program_names = Vec::from_iter(problem.hand_in().map(String::from));
        if is_test_folder(&real_root) {
            prefix.extend(real_root.file_name());
            let above = real_root.parent().and_then(Path::file_name);
            program_names.extend(above.map(|name| name.to_string_lossy().into()));
        }
        program_names.push(problem.name.clone());
        let mut seen = HashSet::new();
        program_names.retain(|name| !name.contains('/') && seen.insert(name.clone()));

        let mut layout = Self {
            root: &problem.root,
            languages,
            prefix,
            files: BTreeMap::new(),
            shared: HashMap::new(),
            program_names,
            has_hidden_tests: problem.tests.iter().any(|test| !test.is_sample),
        };
        layout.add_files(problem, files);
        layout
    }

    fn add_files(&mut self, problem: &Package, files: &[PathBuf]) {
        let answers = problem.tests.iter().flat_map(|test| &test.answer);
        let results = problem
            .tests
            .iter()
            .flat_map(|test| test.expected.files.values());
        let secrets = answers.chain(results).chain(programs_of(problem));
        let secrets: HashSet<_> = secrets.flat_map(|path| path.canonicalize()).collect();
        let inputs = problem.tests.iter();
        let inputs: Vec<_> = inputs
            .filter_map(|test| self.name_of(&test.input))
            .collect();
        let test_stems: HashSet<_> = inputs.iter().map(|name| bare_stem(name)).collect();
        let test_folders: HashSet<_> = inputs.iter().filter_map(|name| name.parent()).collect();

        let models = Models {
            root: self.root,
            files,
            program_names: &self.program_names,
            languages: self.languages,
        };

        for file in files {
            let path = self.root.join(file);
            let name = self.prefix.join(file);
            let real = path.canonicalize().unwrap_or_default();
            let access = if text::has_extension(file, &RESULTS)
                || looks_like_settings(&path)
                || real.ancestors().any(|part| secrets.contains(part))
            {
                Access::Never
            } else if test_stems.contains(&bare_stem(&name))
                || looks_like_a_test(file)
                || is_secret(&file.to_string_lossy())
                || models.is_unused(file)
            {
                Access::Named
            } else {
                Access::Shared
            };

            if access == Access::Shared
                && let Some(folder) = name.ancestors().find(|it| test_folders.contains(it))
                && folder.ancestors().any(is_test_folder)
            {
                let shared = self.shared.entry(folder.into()).or_default();
                shared.push(name.clone());
            }
            self.files.insert(name, (path, access));
        }
    }

    fn name_of(&self, path: &Path) -> Option<PathBuf> {
        Some(self.prefix.join(path.strip_prefix(self.root).ok()?))
    }

    /// The file that a word names, from the working folder or from the test's own `folder`.
    fn find(&self, word: &str, folder: &Path) -> Option<&(PathBuf, Access)> {
        let from_top = self.files.get(Path::new(word));
        from_top.or_else(|| self.files.get(&folder.join(word)))
    }

    fn complete(&self, command: &TestCommand, test: &Test) -> Result<TestCommand, Diagnostic> {
        let mut command = command.clone();
        let origin = command.file.clone().or(test.embedded_in.clone());
        let error = |why: String| {
            let message = format!("the command of test {} {why}", test.name);
            Diagnostic::new(origin.as_deref().unwrap_or(self.root), message)
        };
        let input_name = self.name_of(&test.input);
        let folder = input_name.as_deref().and_then(Path::parent);
        let folder = folder.unwrap_or(&self.prefix);

        command.program_names.clone_from(&self.program_names);
        if !self.calls_program(&command.text, folder) {
            let Some(name) = self.started_name(&command.text, folder) else {
                return Err(error("does not run the solution".into()).with_help(format!(
                    "write {PROGRAM_PLACEHOLDER} for it, or give its name as `hand_in` in \
                     problem.toml"
                )));
            };
            command.program_names.push(name);
        }

        for name in self.shared.get(folder).into_iter().flatten() {
            let path = self.files[name].0.clone();
            command.files.insert(name.to_string_lossy().into(), path);
        }
        if let Some(name) = &input_name
            && !test.lacks_input()
        {
            command.input_names.push(name.to_string_lossy().into());
        }

        self.add_named_files(&mut command, test, folder)
            .map_err(|word| error(format!("names {word}, which solutions must not see")))?;
        command.folder = folder.to_string_lossy().into();

        // An old build of the program must not be judged in its place, in whichever folder it is.
        if !command.text.contains(PROGRAM_PLACEHOLDER) {
            let is_program = |name: &String| {
                self.program_names
                    .iter()
                    .any(|own| name.ends_with(&format!("/{own}")))
            };
            let named = file_words(&command.text)
                .into_iter()
                .filter(|word| stays_within(word.as_ref()) && !word.contains('$'));
            let paths: BTreeSet<_> = named
                .chain(command.files.keys().cloned())
                .filter(is_program)
                .collect();
            command.program_names.extend(paths);
        }
        for name in &command.program_names {
            command.files.remove(name);
        }
        command.tools = tools_of(&command, test, self.languages);
        if test.is_sample && self.has_hidden_tests {
            command.stray_files = self.stray_files(&command, test, folder);
        }
        Ok(command)
    }

    /// The shared files that neither a test's command, nor its input, nor its `files` name.
    fn stray_files(&self, command: &TestCommand, test: &Test, folder: &Path) -> Vec<String> {
        let mut words = file_words(&command.text);
        words.extend(file_words(&small_text(&test.input)));
        let found = words.iter().filter_map(|word| self.find(word, folder));
        let named: Vec<_> = found.map(|(path, _)| path).chain(&test.files).collect();

        let is_stray = |name: &&PathBuf| {
            let path = &self.files[*name].0;
            !named.iter().any(|own| path.starts_with(own))
        };
        let shared = self.shared.get(folder).into_iter().flatten();
        let names = shared.filter(is_stray).map(|name| name.to_string_lossy());
        names.map(String::from).collect()
    }

    /// Adds the files that the command, its setup or the input names. The error is a word that names
    /// a file which cannot be given.
    fn add_named_files(
        &self,
        command: &mut TestCommand,
        test: &Test,
        folder: &Path,
    ) -> Result<(), String> {
        let own_words = file_words(&command.text);
        let mut named = own_words.clone();
        if let Some(setup) = &mut command.setup {
            for word in file_words(&setup.text) {
                let path = self.find(&word, folder).map(|(path, _)| path);
                if path.is_some() && path == test.answer.as_ref() {
                    setup.answer = Some(word);
                } else if path.is_some() && path == test.expected.stderr.as_ref() {
                    setup.stderr = Some(word);
                } else {
                    let is_own =
                        bare_stem(word.as_ref()).file_name() == bare_stem(&test.input).file_name();
                    let is_secret = if is_own {
                        text::has_extension(word.as_ref(), &RESULTS)
                    } else {
                        path.is_some()
                    };
                    if is_secret && !own_words.contains(&word) && !command.files.contains_key(&word)
                    {
                        setup.private.push(word.clone());
                    }
                    named.insert(word);
                }
            }
        }
        named.retain(|word| !command.program_names.contains(word));

        if named
            .iter()
            .any(|word| Path::new(word).starts_with(OUTPUT_FOLDER))
        {
            command.output_folder = Some(OUTPUT_FOLDER.into());
        }

        for word in named {
            match self.find(&word, folder) {
                Some((path, Access::Never)) => self.add_withheld(command, test, word, path)?,
                Some((path, _)) if *path == test.input => {
                    command.names_input |= own_words.contains(&word);
                    if !command.input_names.contains(&word) {
                        command.input_names.push(word);
                    }
                }
                Some((path, _)) => _ = command.files.insert(word, path.clone()),
                None if word.contains(['*', '?']) && word.contains(char::is_alphanumeric) => {
                    self.add_matches(command, &word)
                }
                None if word.contains(char::is_alphanumeric) => {
                    self.add_folder(command, word.as_ref())
                }
                None => {}
            }
        }

        // An input may be a script, but is more often data, so only its own test's files count.
        for word in file_words(&small_text(&test.input)) {
            if let Some((path, Access::Named)) = self.files.get(Path::new(&word))
                && *path != test.input
                && bare_stem(path) == bare_stem(&test.input)
            {
                command.files.insert(word, path.clone());
            }
        }
        Ok(())
    }

    /// Deals with a word that fits a file which no command gets. That is an error, unless the file
    /// is another test's result, and is empty or is not what the word means.
    fn add_withheld(
        &self,
        command: &mut TestCommand,
        test: &Test,
        word: String,
        path: &Path,
    ) -> Result<(), String> {
        let mut own_results = test.answer.iter().chain(test.expected.paths());
        if !text::has_extension(path, &RESULTS) || own_results.any(|own| own == path) {
            return Err(word);
        }

        let changes_folder = pieces(&command.text).any(|piece| piece == "cd");
        let is_new_file = !self.files.contains_key(Path::new(&word)) && !changes_folder;
        if is_new_file {
            return Ok(());
        }

        if !path.metadata().is_ok_and(|file| file.len() == 0) {
            return Err(word);
        }
        command.files.insert(word, path.into());
        Ok(())
    }

    fn add_matches(&self, command: &mut TestCommand, pattern: &str) {
        let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else {
            return;
        };

        let glob = glob.compile_matcher();
        add_shared(
            command,
            self.files.iter().filter(|(name, _)| glob.is_match(name)),
        );
    }

    fn add_folder(&self, command: &mut TestCommand, folder: &Path) {
        let after = self.files.range(folder.to_owned()..);
        add_shared(
            command,
            after.take_while(|(name, _)| name.starts_with(folder)),
        );
    }

    /// Whether a command has one of the solution's names, or a script that it names has.
    fn calls_program(&self, command: &str, folder: &Path) -> bool {
        let has_name = |text: &str| {
            let mut names = pieces(text).filter_map(|word| Some(word.rsplit_once('/')?.1));
            names.any(|name| self.program_names.iter().any(|own| own == name))
        };
        let names_a_caller = |word: &String| {
            let file = self.find(word, folder);
            file.is_some_and(|(path, _)| has_name(&small_text(path)))
        };

        command.contains(PROGRAM_PLACEHOLDER)
            || has_name(command)
            || file_words(command).iter().any(names_a_caller)
    }

    /// The name in the only `./NAME` that a command starts, unless that is a script of the problem.
    fn started_name(&self, command: &str, folder: &Path) -> Option<String> {
        let steps = command.split(STEP_SEPARATORS);
        let mut names: BTreeSet<_> = steps
            .filter_map(|step| pieces(step).next()?.strip_prefix("./"))
            .collect();
        names.retain(|name| {
            let is_plain = !name.is_empty() && (!name.contains(['/', '.']) || *name == "a.out");
            is_plain
                && self
                    .find(name, folder)
                    .is_none_or(|(path, _)| is_binary(path))
        });

        match Vec::from_iter(names)[..] {
            [only] => Some(only.into()),
            _ => None,
        }
    }
}

/// Gives a command those of the files that it need not name.
fn add_shared<'a>(
    command: &mut TestCommand,
    files: impl Iterator<Item = (&'a PathBuf, &'a (PathBuf, Access))>,
) {
    for (name, (path, access)) in files {
        if *access == Access::Shared {
            command
                .files
                .insert(name.to_string_lossy().into(), path.clone());
        }
    }
}
