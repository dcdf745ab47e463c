//! From a program to something that runs.

use std::sync::Arc;

use super::recipe::Recipe;
use super::{Executable, Judge};
use crate::language::{Project, ProjectError};
use crate::model::{Limits, Problem, Program, Source};
use crate::sandbox::Fault;

#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    /// The program's fault, with the compiler's message.
    #[error("it does not build:\n{0}")]
    Rejected(String),
    /// This host cannot run it.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Fault(String),
    #[error("interrupted")]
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
            for recipe in recipes.iter().flatten().filter(|recipe| self.check_runtime(recipe).is_ok()) {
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

    fn build_with(&self, project: &Project, recipe: &Recipe, limits: Limits) -> Result<Executable, BuildError> {
        self.check_runtime(recipe)?;
        match self.compile(project, recipe, limits) {
            Ok(folder) => Ok(self.runner(project, recipe, folder)),
            // The program is blamed only if the toolchain can build another.
            Err(rejected @ BuildError::Rejected(_)) => self.check_toolchain(recipe).and(Err(rejected)),
            Err(error) => Err(error),
        }
    }
}
