//! The two steps of a build: finding a program's files, and making something that runs from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cause::lacks_header;
use super::command::Invocation;
use super::header_use::Demand;
use super::lacking::HEADER_HINT;
use super::rejection::MAY_BE_C;
use super::warnings::warnings_of;
use super::{BuildError, BuildOptions, Builder, cargo, dialects};
use crate::driver::{Control, read_with_driver};
use crate::language::{Project, ProjectError, cargo_manifest, is_makefile, read_make_project};
use crate::launch::Executable;
use crate::model::{Package, Program, Source};
use crate::suite::read_with_suite;
use crate::syntax::Family;

/// The most solutions that are read ahead of their builds.
const MAX_LOOKED_AHEAD: usize = 64;

/// A program whose files have been found. It takes no toolchain to get this far.
pub enum FoundProgram<'a> {
    Builtin(String),
    Project(Project<'a>, BuildOptions, Option<Box<Control<'a>>>),
    Invocation(Invocation),
    /// An executable that Cargo has built, with the folder that it is in.
    Cargo(Invocation, PathBuf),
    Outputs(super::outputs::Outputs),
}

impl Builder<'_> {
    pub fn build(&self, program: &Program) -> Result<Arc<Executable>, BuildError> {
        self.memos.builds.get(program.clone(), || {
            let built = self.find(program).and_then(|found| self.finish(found));
            match (built, program) {
                (Err(BuildError::Rejected(message)), Program::Source(source))
                    if source.is_named && lacks_header(&message) =>
                {
                    Err(BuildError::Rejected(message + HEADER_HINT))
                }
                (built, _) => built,
            }
        })
    }

    pub fn build_solution(
        &self,
        program: &Program,
        problem: &Package,
    ) -> Result<Arc<Executable>, BuildError> {
        self.build(&problem.overlaid(program))
    }

    /// Makes the precompiled header and the archive of classes that these solutions are going to
    /// share. Their own builds would do so too, but later, and while other threads wait.
    pub fn build_shared_parts<'p>(
        &self,
        solutions: impl Iterator<Item = (&'p Program, &'p Package)>,
    ) {
        for (solution, problem) in solutions.take(MAX_LOOKED_AHEAD) {
            let Program::Source(source) = solution else {
                continue;
            };

            let languages = self.languages.for_file(&source.path);
            let may_share = languages
                .iter()
                .any(|language| matches!(language.family, Family::Cpp | Family::Java));
            if may_share
                && let Ok(FoundProgram::Project(project, options, _)) =
                    self.find(&problem.overlaid(solution))
                && let Ok(toolchain) = self.toolchain(project.languages[0], 0, &project.flags.words)
                && let key = self.key(&project, &toolchain, options.limits)
                && self.cache.build(&key).is_none()
            {
                self.class_data(&toolchain);
                self.precompiled_header(&project, &toolchain, Demand::Build(&key));
            }
        }
    }

    /// Makes the header for a project of which many variants are going to be built, or waits for it.
    pub fn precompile_for_variants(&self, project: &Project) {
        if project.languages[0].family == Family::Cpp
            && let Ok(toolchain) = self.toolchain(project.languages[0], 0, &project.flags.words)
        {
            self.precompiled_header(project, &toolchain, Demand::ManyBuilds);
        }
    }

    /// The first step of a build: finds the program's files.
    pub fn find(&self, program: &Program) -> Result<FoundProgram<'_>, BuildError> {
        let source = match program {
            Program::Builtin(name) => return Ok(FoundProgram::Builtin(name.clone())),
            Program::Command(argv) => return self.command_line(argv).map(FoundProgram::Invocation),
            Program::Source(source) => source,
        };

        if source
            .path
            .canonicalize()
            .is_ok_and(|real| !source.may_use(&real))
        {
            return Err(BuildError::Unavailable(
                "it is a link to a file outside the submission".into(),
            ));
        }

        if let Some(names) = &source.overlay.output_names
            && let Some(outputs) = self.find_outputs(source, names)?
        {
            return Ok(FoundProgram::Outputs(outputs));
        }
        if let Some(manifest) = cargo_manifest(source)
            && let Some(folder) = self.build_with_cargo(&manifest, source)?
        {
            return Ok(FoundProgram::Cargo(
                self.executable(&Source::new(folder.join(cargo::PROGRAM)))?,
                folder,
            ));
        }

        let options = BuildOptions::new(source);
        let is_hidden = |path: &Path| self.sandboxes.hidden().contains(path);
        if let Some(suite) = &source.overlay.suite {
            return match read_with_suite(source, suite, self.languages, &is_hidden) {
                Ok(project) => Ok(FoundProgram::Project(project, options, None)),
                Err(ProjectError::Forbidden(rule)) => Err(BuildError::Rejected(rule)),
                Err(error) => Err(BuildError::Unavailable(error.to_string())),
            };
        }

        let read = match &source.overlay.driver {
            Some(driver) => read_with_driver(source, driver, self.languages, &is_hidden)
                .map(|(project, control)| (project, Some(Box::new(control)))),
            None if is_makefile(&source.path) => {
                read_make_project(source, self.languages, &is_hidden).map(|project| (project, None))
            }
            None => {
                Project::read(source, self.languages, &is_hidden).map(|project| (project, None))
            }
        };

        // An executable can neither be built with a driver nor show that it keeps to a language.
        let needs_source = source.overlay.driver.is_some()
            || (source.boundary.is_some() && !source.overlay.languages.is_empty());
        match read {
            Ok((project, control)) => Ok(FoundProgram::Project(project, options, control)),
            Err(ProjectError::UnknownLanguage) if source.path.is_file() && !needs_source => {
                self.executable(source).map(FoundProgram::Invocation)
            }
            Err(ProjectError::Forbidden(_))
                if options.is_contestants && dialects::ends_in_capital_c(&source.path) =>
            {
                Err(BuildError::Unavailable(MAY_BE_C.into()))
            }
            Err(ProjectError::Forbidden(rule)) => Err(BuildError::Rejected(rule)),
            Err(error) => Err(BuildError::Unavailable(error.to_string())),
        }
    }

    /// The second step of a build, which may take place on another host.
    pub fn finish(&self, found: FoundProgram) -> Result<Arc<Executable>, BuildError> {
        Ok(Arc::new(match found {
            FoundProgram::Builtin(name) => self.builtin(&name)?,
            FoundProgram::Project(project, options, control) => {
                let control = control.as_deref();
                // A package's own solutions are not suspected.
                let exit_check = match control {
                    Some(control) if options.is_contestants => {
                        self.exit_check(&project, options, control)
                    }
                    _ => None,
                };
                Executable {
                    exit_check,
                    ..self.finish_project(project, options, control)?
                }
            }
            FoundProgram::Invocation(invocation) => self.invoke(invocation)?,
            FoundProgram::Outputs(outputs) => self.store_outputs(outputs)?,
            FoundProgram::Cargo(invocation, folder) => {
                let mut executable = self.invoke(invocation)?;
                if let Some(rust) = self.languages.with_id("rust") {
                    executable.use_language(rust);
                }

                // A panic in a dependency does not name the caller's line.
                executable
                    .environment
                    .insert("RUST_BACKTRACE".into(), "1".into());
                let toolchain = Some("Rust: Cargo".into());
                Executable {
                    toolchain,
                    warnings: warnings_of(&folder),
                    folder: Some(folder),
                    ..executable
                }
            }
        }))
    }
}
