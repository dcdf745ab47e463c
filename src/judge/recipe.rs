//! A language's commands, with their tools found and their blanks filled in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::executable::replace;
use super::{BuildError, Executable, Judge};
use crate::cache::Key;
use crate::language::{Language, Project, Tool};

/// One way to build and run a language, with its tools found.
pub(super) struct Recipe<'a> {
    pub language: &'a Language,
    /// Which of the language's build commands.
    pub index: usize,
    pub compiler: Option<Tool>,
    pub runtime: Option<Tool>,
}

impl Judge<'_> {
    pub(super) fn recipe<'a>(&self, language: &'a Language, index: usize) -> Result<Recipe<'a>, BuildError> {
        let compiler = language.build.get(index).map(|words| self.tool(&words.0[0])).transpose()?;
        let runtime =
            Some(&language.run.0[0]).filter(|word| !word.contains('{')).map(|name| self.tool(name)).transpose()?;
        Ok(Recipe { language, index, compiler, runtime })
    }

    pub(super) fn runner(&self, project: &Project, recipe: &Recipe, folder: PathBuf) -> Executable {
        let mut executable = recipe.prepare(&recipe.language.run.0, recipe.runtime.as_ref(), project, &folder);
        executable.files.push(folder.clone());
        executable.folder = Some(folder);
        executable.toolchain = Some(self.describe_recipe(recipe));
        executable
    }

    pub(super) fn describe_recipe(&self, recipe: &Recipe) -> String {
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
    pub fn compiler_for(&self, template: &[String], project: &Project) -> Executable {
        let mut compiler = self.prepare(template, self.compiler.as_ref(), project, Path::new("."));
        // The Kotlin compiler, for one, needs Java.
        self.runtime.iter().for_each(|runtime| compiler.use_tool(runtime));
        compiler
    }

    /// Fills in a command of the language table, for a project whose files lie in `folder`.
    pub fn prepare(&self, template: &[String], tool: Option<&Tool>, project: &Project, folder: &Path) -> Executable {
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
