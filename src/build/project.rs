//! Builds a program whose sources have been read.

use super::toolchain::Toolchain;
use super::toolchain_check::check_gnu_headers;
use super::{BuildError, BuildOptions, Builder, dotnet, doubts, java, lacking, make, own_folder};
use crate::cache::files_of_build;
use crate::driver::Control;
use crate::language::Project;
use crate::launch::Executable;
use crate::model::Limits;
use crate::syntax::Family;

impl Builder<'_> {
    /// Builds a solution or a program of the jury, and lays out its working folder.
    pub(super) fn finish_project(
        &self,
        mut project: Project,
        options: BuildOptions,
        control: Option<&Control>,
    ) -> Result<Executable, BuildError> {
        if let Some(framework) = options.suite {
            return self.build_with_suite(&project, framework, options.limits);
        }

        project.follow_conventions();
        let is_make = project.languages[0].is_make();
        let driver_files = control
            .map(|control| control.driver_files.clone())
            .unwrap_or_default();

        let built = match (self.build_in_any_way(&project, options), control) {
            (Err(BuildError::Rejected(why)), Some(control)) => {
                Err(self.blame(why, control, options.limits))
            }
            (Err(BuildError::Rejected(why)), None) if is_make => Err(make::blame(why)),
            (built, _) => built,
        };
        let mut executable =
            built.map_err(|error| lacking::explain(error, &project, &driver_files))?;
        executable.driver_files = driver_files;
        if is_make {
            self.run_product(&project, &mut executable)?;
        }

        let has_several_files = project.files.len() > 1 || project.sources.is_empty();
        if options.runs_among_its_files && has_several_files {
            let folder = executable.folder.iter();
            executable.links = folder.flat_map(|folder| files_of_build(folder)).collect();
        } else {
            executable.own_folder = own_folder::of(&project, &executable, self.languages);
        }
        Ok(executable)
    }

    /// Builds a project as it is, with the first of its toolchains that this host has.
    pub(super) fn build_project(
        &self,
        project: &Project,
        limits: Limits,
    ) -> Result<Executable, BuildError> {
        // What an installed compiler says is of more use than that another is missing.
        let mut of_installed = None;
        let mut of_missing = None;
        for &language in &project.languages {
            let toolchains = (0..language.build.len().max(1))
                .map(|index| self.toolchain(language, index, &project.flags.words));
            for toolchain in toolchains.clone().flatten() {
                if let Some(folder) = self.cache.build(&self.key(project, &toolchain, limits))
                    && self.check_runtime(&toolchain).is_ok()
                {
                    tracing::debug!(main = ?project.main, ?folder, "build found in the cache");
                    return Ok(self.executable_from_build(project, &toolchain, folder));
                }
            }

            for toolchain in toolchains {
                let reason = if toolchain.is_ok() {
                    &mut of_installed
                } else {
                    &mut of_missing
                };
                match toolchain.and_then(|toolchain| self.build_with(project, &toolchain, limits)) {
                    Err(BuildError::Unavailable(why)) => {
                        reason.get_or_insert(why);
                    }
                    result => return result,
                }
            }
        }

        let reason = of_installed.or(of_missing);
        Err(BuildError::Unavailable(
            reason.expect("a project has a language"),
        ))
    }

    fn build_with(
        &self,
        project: &Project,
        toolchain: &Toolchain,
        limits: Limits,
    ) -> Result<Executable, BuildError> {
        self.check_runtime(toolchain)?;
        let message = match self.compile(project, toolchain, limits) {
            Ok(folder) => return Ok(self.executable_from_build(project, toolchain, folder)),
            Err(BuildError::Rejected(message)) => message,
            Err(error) => return Err(error),
        };

        let repaired = java::renamed_as_asked(project, &message)
            .or_else(|| dotnet::without_usings(project, &message));
        if let Some(repaired) = repaired {
            match self.compile(&repaired, toolchain, limits) {
                Ok(folder) => return Ok(self.executable_from_build(&repaired, toolchain, folder)),
                Err(BuildError::Rejected(_)) => {}
                Err(error) => return Err(error),
            }
        }

        // The program is blamed only if the toolchain can build another.
        self.check_toolchain(toolchain)?;
        self.check_build_limits(toolchain, limits)?;
        if toolchain.language.family == Family::Cpp {
            check_gnu_headers(&message)?;
        }

        Err(match doubts::about_age(project, toolchain, &message) {
            Some(doubt) => BuildError::Unavailable(doubt),
            None => BuildError::Rejected(message),
        })
    }
}
