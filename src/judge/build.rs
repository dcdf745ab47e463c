//! From a program to something that runs: compiled in a sandbox of its own, and cached.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::executable::replace;
use super::station::{Room, retrying};
use super::{Executable, Judge, verdict};
use crate::cache::Key;
use crate::language::{Language, Project, ProjectError, Tool};
use crate::model::{Isolation, Limits, MIB, Problem, Program, Source};
use crate::sandbox::{Fault, Input, Step};
use crate::text;

const ROOM: Room = Room { scratch_bytes: 1024 * MIB, tasks: 512 };
/// Compilers start many threads, and each reserves this much.
const STACK: u64 = 64 * MIB;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The program's fault, with the compiler's message.
    Rejected(String),
    /// This host cannot run it.
    Unavailable(String),
    Fault(String),
    Cancelled,
}

impl From<Fault> for BuildError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cancelled => Self::Cancelled,
            fault => Self::Fault(fault.to_string()),
        }
    }
}

/// One way to build and run a language, with its tools found.
struct Recipe<'a> {
    language: &'a Language,
    /// Which of the language's build commands.
    index: usize,
    compiler: Option<Tool>,
    runtime: Option<Tool>,
}

impl Judge<'_> {
    pub fn build(&self, program: &Program) -> Result<Arc<Executable>, BuildError> {
        let build = || match program {
            Program::Builtin(name) => self.builtin(name),
            Program::Command(words) => self.command_line(words),
            Program::Source(source) => self.build_source(source),
        };
        self.builds.get(program.clone(), || build().map(Arc::new))
    }

    /// A solution, with what the problem adds to it.
    pub fn build_solution(&self, program: &Program, problem: &Problem) -> Result<Arc<Executable>, BuildError> {
        match program {
            Program::Source(source) => {
                self.build(&Program::Source(Source { overlay: Box::new(problem.overlay.clone()), ..source.clone() }))
            }
            other => self.build(other),
        }
    }

    /// A checker or the like. Whatever goes wrong is the package's fault, or the host's.
    pub fn build_jurys(&self, role: &str, source: &Source) -> Result<Arc<Executable>, BuildError> {
        self.build(&Program::Source(source.clone())).map_err(|error| match error {
            BuildError::Rejected(why) | BuildError::Unavailable(why) | BuildError::Fault(why) => {
                BuildError::Fault(format!("cannot build the {role} {}:\n{why}", source.file_name()))
            }
            BuildError::Cancelled => BuildError::Cancelled,
        })
    }

    /// Builds the least program in a language. Gives its toolchain.
    pub fn try_language(&self, language: &Language) -> Result<String, BuildError> {
        let mut first_error = None;
        for index in 0..language.build.len().max(1) {
            match self.recipe(language, index).and_then(|recipe| self.check_toolchain(&recipe).and(Ok(recipe))) {
                Ok(recipe) => return Ok(self.describe_recipe(&recipe)),
                Err(error) => drop(first_error.get_or_insert(error)),
            }
        }
        Err(first_error.expect("there is at least one recipe"))
    }

    fn build_source(&self, source: &Source) -> Result<Executable, BuildError> {
        if source.path.canonicalize().is_ok_and(|real| !source.may_use(&real)) {
            return Err(BuildError::Unavailable("it is a link to a file outside the submission".into()));
        }
        let project = match Project::read(source, self.languages, &|path| self.hidden.contains(path)) {
            Ok(project) => project,
            Err(ProjectError::UnknownLanguage) if source.path.is_file() => return self.executable(source),
            Err(ProjectError::Forbidden(rule)) => return Err(BuildError::Rejected(rule)),
            Err(error) => return Err(BuildError::Unavailable(error.to_string())),
        };
        let limits = Limits {
            time: source.overlay.build_time.unwrap_or(Limits::JURY.time),
            memory: source.overlay.build_memory.unwrap_or(Limits::JURY.memory),
            ..Limits::JURY
        };
        let mut reason = None;
        for &language in &project.languages {
            let recipes: Vec<_> = (0..language.build.len().max(1)).map(|index| self.recipe(language, index)).collect();
            for recipe in recipes.iter().flatten() {
                if let Some(folder) = self.cache.build(&self.key(&project, recipe)) {
                    return Ok(self.runner(&project, recipe, folder));
                }
            }
            for recipe in recipes {
                match recipe.and_then(|recipe| self.build_with(&project, &recipe, limits)) {
                    Err(BuildError::Unavailable(why)) => drop(reason.get_or_insert(why)),
                    result => return result,
                }
            }
        }
        Err(BuildError::Unavailable(reason.expect("a project has a language")))
    }

    fn recipe<'a>(&self, language: &'a Language, index: usize) -> Result<Recipe<'a>, BuildError> {
        let compiler = language.build.get(index).map(|words| self.tool(&words.0[0])).transpose()?;
        let runtime =
            Some(&language.run.0[0]).filter(|word| !word.contains('{')).map(|name| self.tool(name)).transpose()?;
        Ok(Recipe { language, index, compiler, runtime })
    }

    fn build_with(&self, project: &Project, recipe: &Recipe, limits: Limits) -> Result<Executable, BuildError> {
        match self.compile(project, recipe, limits) {
            Ok(folder) => Ok(self.runner(project, recipe, folder)),
            // The program is blamed only if the toolchain can build another.
            Err(rejected @ BuildError::Rejected(_)) => self.check_toolchain(recipe).and(Err(rejected)),
            Err(error) => Err(error),
        }
    }

    fn check_toolchain(&self, recipe: &Recipe) -> Result<(), BuildError> {
        let check = || match Project::empty(recipe.language).map(|empty| self.compile(&empty, recipe, Limits::JURY)) {
            Some(Err(BuildError::Rejected(message))) => {
                let (name, start) = (&recipe.language.name, text::excerpt(message.as_bytes(), 3, 0, 200));
                Err(BuildError::Unavailable(format!(
                    "the {name} toolchain cannot build even an empty program: {}",
                    start.replace('\n', " ")
                )))
            }
            Some(Err(error)) => Err(error),
            Some(Ok(_)) | None => Ok(()),
        };
        self.toolchain_checks.get((recipe.language.id.clone(), recipe.index), check)
    }

    fn compile(&self, project: &Project, recipe: &Recipe, limits: Limits) -> Result<PathBuf, BuildError> {
        let key = self.key(project, recipe);
        let stored = |result: Result<_, _>| result.map_err(|error| BuildError::Fault(format!("{error}")));
        let Some(tool) = &recipe.compiler else {
            return stored(
                self.cache.store_build(&key, project.files.iter().map(|(name, bytes)| (name.clone(), &bytes[..]))),
            );
        };
        let mut compiler = recipe.prepare(&recipe.language.build[recipe.index].0, Some(tool), project, Path::new("."));
        recipe.runtime.iter().for_each(|runtime| compiler.use_tool(runtime));
        retrying(|| {
            let sandbox = self.sandbox_for(&compiler, ROOM)?;
            let scratch = sandbox.scratch();
            for (name, content) in &project.files {
                scratch.create(name).and_then(|mut file| file.write_all(content)).step("copy the program's files")?;
            }
            let mut command = compiler.command(limits, sandbox.working_folder());
            command.stack = STACK;
            let mut running = sandbox.start(command, &Input::empty()?, self.cancel)?;
            let mut message = Vec::new();
            running.by_ref().take(16 << 10).read_to_end(&mut message).step("read the compiler's message")?;
            let finished = running.finish()?;
            if let Some((_, why)) = verdict::of_run(&finished, &compiler, limits) {
                message.extend(&finished.stderr);
                let mut message = text::excerpt(&message, 40, 5, 200);
                if finished.facts.stopped.is_some() || message.is_empty() {
                    message.insert_str(0, &format!("the compiler failed: {why}\n"));
                }
                return Ok(Err(BuildError::Rejected(message)));
            }
            // Toolchains keep their own caches in the home folder, which is the scratch folder.
            let products = scratch
                .files()
                .into_iter()
                .filter(|name| project.files.contains_key(name) || !name.to_string_lossy().starts_with('.'));
            let open = |name: PathBuf| scratch.open(&name).map(|file| (name, io::BufReader::new(file)));
            Ok(stored(self.cache.store_build(&key, products.filter_map(open))))
        })?
    }

    fn runner(&self, project: &Project, recipe: &Recipe, folder: PathBuf) -> Executable {
        let mut executable = recipe.prepare(&recipe.language.run.0, recipe.runtime.as_ref(), project, &folder);
        executable.files.push(folder.clone());
        executable.folder = Some(folder);
        executable.toolchain = Some(self.describe_recipe(recipe));
        executable
    }

    fn key(&self, project: &Project, recipe: &Recipe) -> Key {
        let mut key = Key::new();
        let language = recipe.language;
        let compiler = recipe.compiler.as_ref().map(Tool::identity);
        key.add(format!(
            "{:?}",
            (language.build.get(recipe.index), &language.environment, compiler, &project.sources, &project.main)
        ));
        // Without isolation a compiler can read the answers, so what it built then must not be trusted later.
        key.add([u8::from(self.isolation == Isolation::Off)]);
        for (name, content) in &project.files {
            key.add(name.as_os_str().as_encoded_bytes()).add(content);
        }
        key
    }

    fn describe_recipe(&self, recipe: &Recipe) -> String {
        let tool = recipe.compiler.as_ref().or(recipe.runtime.as_ref());
        tool.map_or(recipe.language.name.clone(), |tool| self.describe(recipe.language, tool))
    }

    pub(super) fn describe(&self, language: &Language, tool: &Tool) -> String {
        match self.cache.note(Key::new().add(tool.identity()), || tool.version(language)) {
            Some(version) => format!("{}: {version}", language.name),
            None => language.name.clone(),
        }
    }
}

impl Recipe<'_> {
    /// Fills in a command of the language table, for a project whose files lie in `folder`.
    fn prepare(&self, template: &[String], tool: Option<&Tool>, project: &Project, folder: &Path) -> Executable {
        let mut executable = Executable::default();
        for word in template {
            if word == "{sources}" {
                executable.words.extend(project.sources.iter().map(|name| folder.join(name).into_os_string()));
                continue;
            }
            let values: [(_, OsString); 3] = [
                ("{class}", project.class.clone().into()),
                ("{main}", folder.join(&project.main).into()),
                ("{folder}", folder.into()),
            ];
            executable
                .words
                .push(values.iter().fold(word.into(), |word: OsString, (name, value)| replace(&word, name, value)));
        }
        if let Some(tool) = tool {
            executable.words[0] = tool.program.clone().into();
            executable.use_tool(tool);
        }
        executable.use_language(self.language);
        executable
    }
}
