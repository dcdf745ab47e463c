//! Builds a solution with a suite of unit tests, and with the runner for its framework.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{BuildError, Builder, lacking};
use crate::cache::{Key, files_of_build};
use crate::language::{Files, Project};
use crate::launch::{Executable, Quota, SuiteBuild, capture};
use crate::model::{Framework, Limits};
use crate::suite::{Parts, support, without_source};
use crate::syntax::{Family, java};
use crate::text::has_extension;

impl Builder<'_> {
    /// `project` is what [`crate::suite::read_with_suite`] gives.
    pub(super) fn build_with_suite(
        &self,
        project: &Project,
        framework: Framework,
        limits: Limits,
    ) -> Result<Executable, BuildError> {
        let parts = Parts::of(project);
        let build = |suite_files: &Files| {
            let build = Build {
                builder: self,
                project,
                framework,
                limits,
                own: &parts.own,
                suite_files,
            };
            match support(framework).family {
                Family::Java => build.java(),
                _ => build.python(),
            }
        };

        let mut executable = build(&parts.whole)?;
        if let (Some(files), Some(suite)) = (&parts.visible, &mut executable.suite) {
            let visible = build(files).map_err(|error| match error {
                BuildError::Rejected(why) => BuildError::Fault(format!(
                    "the problem's suite does not build without its hidden cases:\n{why}"
                )),
                error => error,
            })?;
            suite.visible = Some(Arc::new(visible));
        }
        if let Some(suite) = &mut executable.suite
            && support(framework).family == Family::Python
        {
            suite.alone = Some(Arc::new(build(&Files::new())?));
        }
        Ok(executable)
    }

    /// Checks that a framework is installed. Gives its version, or where it is.
    pub fn try_framework(&self, framework: Framework) -> Result<String, BuildError> {
        let support = support(framework);
        if support.family == Family::Java {
            self.tool("javac")?;
            let jars = support.installed_jars().ok_or_else(|| absent(framework))?;
            return Ok(jars[0].display().to_string());
        }

        let language = self.languages.with_id("python");
        let language = language.ok_or_else(|| absent(framework))?;
        let text = format!("import {framework} as it\nprint(getattr(it, '__version__', 'works'))");
        let project = Project::from_text(language, "main.py".into(), &text);
        let program = self.build_project(&project, Limits::JURY)?;
        let sandbox = self.sandboxes.create(&program, Quota::JURY)?;
        let nothing = std::io::empty();
        let ran = capture(&sandbox, &program, &[], Limits::JURY, nothing, self.cancel)?;
        match ran.failure {
            None => Ok(crate::text::last_line(&ran.stdout)),
            Some(_) => Err(absent(framework)),
        }
    }
}

fn absent(framework: Framework) -> BuildError {
    let remedy = support(framework).remedy;
    BuildError::Unavailable(format!("{framework} is not installed; {remedy}"))
}

/// The build of a solution with the whole of a suite, or with its visible cases.
struct Build<'a> {
    builder: &'a Builder<'a>,
    project: &'a Project<'a>,
    framework: Framework,
    limits: Limits,
    own: &'a Files,
    suite_files: &'a Files,
}

impl Build<'_> {
    /// The runner starts in a copy of the solution's files and the suite's. Nothing checks their
    /// syntax first, as that would take nearly as long as the run.
    fn python(&self) -> Result<Executable, BuildError> {
        let folder = self.store(self.own)?;
        let suite_folder = self.store(self.suite_files)?;

        let mut executable = self.runner(&Files::new(), &[])?;
        // The working folder is also the home folder, where Python would look for further packages.
        let variable = "PYTHONNOUSERSITE".into();
        executable.environment.insert(variable, "1".into());
        // Parameters are numbered, so a set of them must have one order in every process.
        let variable = "PYTHONHASHSEED".into();
        executable.environment.insert(variable, "0".into());
        executable.own_folder.files = files_of_build(&folder)
            .chain(files_of_build(&suite_folder))
            .collect();

        let suite_sources = sources_in(self.suite_files, "py", &suite_folder);
        let units = suite_sources.keys();
        executable.suite = Some(SuiteBuild {
            units: units.map(|name| name.to_string_lossy().into()).collect(),
            own_sources: sources_in(self.own, "py", &folder),
            suite_sources,
            visible: None,
            alone: None,
        });
        executable.files.extend([folder.clone(), suite_folder]);
        executable.folder = Some(folder);
        Ok(executable)
    }

    /// The suite is compiled anew with each solution, whose constants and signatures it takes in.
    fn java(&self) -> Result<Executable, BuildError> {
        let jars = with_extension(self.suite_files, "jar");
        let has_framework = jars.keys().any(|name| {
            let name = name.file_name().unwrap_or_default();
            name.to_string_lossy().to_lowercase().contains("junit")
        });
        let mut installed = Vec::new();
        if !has_framework {
            let found = support(self.framework).installed_jars();
            installed = found.ok_or_else(|| absent(self.framework))?;
        }
        let runner = self.runner(&jars, &installed)?;
        let runner_folder = runner.folder.expect("a project is built in a folder");

        let mut files = with_extension(self.own, "java");
        let mut data = self.own.clone();
        data.retain(|name, _| !files.contains_key(name));
        for (name, content) in self.suite_files {
            if has_extension(name, &["java", "jar"]) {
                files.insert(name.clone(), content.clone());
            } else {
                files.insert(as_resource(name), content.clone());
                data.insert(name.clone(), content.clone());
            }
        }

        let project = self.project_of(files, &installed);
        let mut executable = self.compile(&project)?;
        let folder = executable.folder.clone();
        let folder = folder.expect("a project is built in a folder");

        // The solution comes last, so that none of its classes can stand in for the framework's.
        let mut class_path = installed.clone();
        class_path.extend(jars.keys().map(|name| runner_folder.join(name)));
        class_path.extend([runner_folder.clone(), folder.clone()]);
        let mut words = executable.argv.iter_mut();
        let Some(word) = words.find(|word| folder == **word) else {
            let why = "a suite needs a `run` command for Java with `-cp {folder}`";
            return Err(BuildError::Unavailable(why.into()));
        };
        *word = joined(&class_path);

        let data_folder = self.store(&data)?;
        executable.own_folder.files = files_of_build(&data_folder).collect();
        executable.files.extend(installed);
        executable.files.extend([runner_folder, data_folder]);

        let mut units = Vec::new();
        for source in with_extension(self.suite_files, "java").values() {
            let classes = java::classes(source);
            units.extend(classes.top_level.iter().map(|name| classes.qualified(name)));
        }
        executable.suite = Some(SuiteBuild {
            units,
            own_sources: sources_in(self.own, "java", &folder),
            suite_sources: sources_in(self.suite_files, "java", &folder),
            visible: None,
            alone: None,
        });
        Ok(executable)
    }

    /// Compiles Java. An error quotes no line of the suite.
    fn compile(&self, project: &Project) -> Result<Executable, BuildError> {
        let suite_names: Vec<_> = self.suite_files.keys().cloned().collect();
        let built = self.builder.build_project(project, self.limits);
        built.map_err(
            |error| match lacking::explain(error, project, &suite_names) {
                BuildError::Rejected(why) => BuildError::Rejected(without_source(&why, self.own)),
                BuildError::Unavailable(why) => {
                    BuildError::Unavailable(match why.split_once('\n') {
                        Some((reason, rest)) => {
                            format!("{reason}\n{}", without_source(rest, self.own))
                        }
                        None => why,
                    })
                }
                error => error,
            },
        )
    }

    fn runner(&self, jars: &Files, installed: &[PathBuf]) -> Result<Executable, BuildError> {
        let support = support(self.framework);
        let mut files = jars.clone();
        files.extend(
            support
                .runner
                .iter()
                .map(|&(name, text)| (name.into(), text.into())),
        );
        let mut project = self.project_of(files, installed);
        // The problem's flags are for solutions.
        project.flags.words.drain(..self.project.flags.words.len());

        let built = self.builder.build_project(&project, Limits::JURY);
        built.map_err(|error| match error {
            BuildError::Rejected(why) => BuildError::Unavailable(format!(
                "{} is incomplete or too old; {}:\n{why}",
                self.framework, support.remedy
            )),
            error => error,
        })
    }

    /// A project of these files, which starts the runner.
    fn project_of(&self, files: Files, installed: &[PathBuf]) -> Project<'_> {
        let support = support(self.framework);
        let language = self.project.languages[0];
        let sources = files.keys().filter(|name| language.is_source(name));
        let mut project = Project {
            languages: self.project.languages.clone(),
            sources: sources.cloned().collect(),
            files,
            main: support.runner[0].0.into(),
            flags: self.project.flags.clone(),
            ..Project::default()
        };
        if support.family != Family::Java {
            return project;
        }

        let mut class_path = installed.to_vec();
        class_path.extend(with_extension(&project.files, "jar").into_keys());
        let class_path = joined(&class_path).to_string_lossy().into();
        project.flags.words.extend(["-cp".into(), class_path]);
        project.flags.include_folders.extend_from_slice(installed);

        let class = project.main.with_extension("");
        project.entry = Some(class.to_string_lossy().replace('/', "."));
        project.runtime_options = vec!["-ea".into()];
        project
    }

    /// A folder in the cache with these files.
    fn store(&self, files: &Files) -> Result<PathBuf, BuildError> {
        let mut key = Key::new();
        key.add("suite");
        for (name, content) in files {
            key.add(name.as_os_str().as_encoded_bytes()).add(content);
        }

        match self.builder.cache.build(&key) {
            Some(folder) => Ok(folder),
            None => self.builder.store_as_build(&key, files),
        }
    }
}

fn with_extension(files: &Files, extension: &str) -> Files {
    let chosen = files
        .iter()
        .filter(|(name, _)| has_extension(name, &[extension]));
    chosen
        .map(|(name, content)| (name.clone(), content.clone()))
        .collect()
}

/// The path of each source, by its name, once the files are in `folder`.
fn sources_in(files: &Files, extension: &str, folder: &Path) -> BTreeMap<PathBuf, PathBuf> {
    let names = files
        .keys()
        .filter(|name| has_extension(name, &[extension]));
    names
        .map(|name| (name.clone(), folder.join(name)))
        .collect()
}

/// The name of a suite's data file on the class path: below `resources`, or the suite's folder.
fn as_resource(name: &Path) -> PathBuf {
    let resources = name.iter().position(|part| part == "resources");
    name.iter().skip(resources.unwrap_or(0) + 1).collect()
}

fn joined(class_path: &[PathBuf]) -> OsString {
    let entries: Vec<_> = class_path.iter().map(|path| path.as_os_str()).collect();
    entries.join(":".as_ref())
}
