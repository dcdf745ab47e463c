//! Decides whose file is used where a solution and its driver both have one of the same name.
//!
//! The driver's is, unless it is a placeholder for the work. Otherwise a solution could replace the
//! code that tests it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::language::{Language, Project, ProjectError};
use crate::syntax::{self, Code, Family, python};

/// The names of files, without their folders and extensions.
pub type Stems = BTreeSet<OsString>;

pub fn stems<'a>(names: impl Iterator<Item = &'a PathBuf>) -> Stems {
    let stems = names.filter_map(|name| name.file_stem());
    stems.map(OsString::from).collect()
}

pub fn remove(solution: &mut Project, name: &Path) -> Option<Vec<u8>> {
    solution.sources.retain(|other| other != name);
    solution.files.remove(name)
}

/// The files of a driver that a solution's may clash with.
pub struct Clashes<'a> {
    driver: &'a Project<'a>,
    language: &'a Language,
    /// Where the solution's files go.
    folder: &'a Path,
}

impl<'a> Clashes<'a> {
    pub fn new(driver: &'a Project<'a>, folder: &'a Path) -> Self {
        Self {
            driver,
            language: driver.languages[0],
            folder,
        }
    }

    /// The solution's files that may replace the driver's, where the problem has no `hand_in`.
    pub fn work(
        &self,
        solution: &Project,
        supplied: &Stems,
        is_imported: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, ProjectError> {
        let mut stems = supplied.clone();
        if stems.is_empty() {
            stems = self.evident_work(solution, is_imported)?;
        }

        let is_work = |name: &&PathBuf| name.file_stem().is_some_and(|stem| stems.contains(stem));
        Ok(solution.files.keys().filter(is_work).cloned().collect())
    }

    /// The names of the work, if they are clear without a trusted solution.
    fn evident_work(
        &self,
        solution: &Project,
        is_imported: impl Fn(&Path) -> bool,
    ) -> Result<Stems, ProjectError> {
        let may_be_called = |name: &&PathBuf| {
            !self.is_main(name) && (self.language.links_sources || is_imported(name))
        };
        let called = Vec::from_iter(solution.sources.iter().filter(may_be_called));
        let is_part = |name: &&PathBuf| self.language.is_source(name) && **name != self.driver.main;
        let parts = self.driver.files.keys().filter(is_part).count();

        // If each side has one source to choose from, that is the work.
        let is_only_choice = called.len() == 1 && parts == 1;
        let is_work = |name: &&PathBuf| is_only_choice || self.drivers_copy(name).is_none();
        let work = stems(called.into_iter().filter(is_work));

        let is_unclear = |name: &&PathBuf| {
            self.language.may_import(name)
                && self
                    .drivers_copy(name)
                    .is_some_and(|copy| !is_same(copy, &solution.files[*name]))
                && name.file_stem().is_none_or(|stem| !work.contains(stem))
        };
        match solution.files.keys().find(is_unclear) {
            Some(name) => Err(ProjectError::Unusable(format!(
                "cannot tell whether its {} may replace the driver's; \
                 `hand_in` or a `reference` in problem.toml would settle it",
                name.display()
            ))),
            None => Ok(work),
        }
    }

    /// Takes the files out of the solution for which the driver's are used. They may be copies of
    /// what the author handed out. One that the rest of the solution needs gets another name.
    pub fn settle(&self, solution: &mut Project, work: &[PathBuf]) -> Result<(), ProjectError> {
        let mut removed = Vec::new();
        for name in Vec::from_iter(solution.files.keys().cloned()) {
            if let Some(copy) = self.drivers_copy(&name)
                && !work.contains(&name)
                && let Some(content) = remove(solution, &name)
                && self.language.may_import(&name)
            {
                removed.push((name, content, copy));
            }
        }

        for (name, content, copy) in removed {
            let own = syntax::defined_names(&self.code(&content));
            let in_copy = self.code(copy);
            if !self.uses_any(solution, &own - &in_copy.names()) {
                continue;
            }

            // Two versions of one module would give the solution other classes than the driver.
            let is_unrelated = own.is_disjoint(&syntax::defined_names(&in_copy));
            if self.language.family != Family::Python || !is_unrelated {
                return Err(ProjectError::Unusable(format!(
                    "it needs its own {}, but the driver has a file of that name",
                    name.display()
                )));
            }
            self.add_as_other_module(solution, &name, content);
        }
        Ok(())
    }

    /// Whether the solution's code has one of these names, and does not define it.
    fn uses_any(&self, solution: &Project, mut names: BTreeSet<String>) -> bool {
        let mut used = BTreeSet::new();
        for (name, content) in &solution.files {
            if self.language.may_import(name) && !self.is_main(name) {
                let code = self.code(content);
                used.extend(code.names());
                names = &names - &syntax::defined_names(&code);
            }
        }
        !names.is_disjoint(&used)
    }

    fn add_as_other_module(&self, solution: &mut Project, name: &Path, content: Vec<u8>) {
        let old = name.file_stem().unwrap_or_default().to_string_lossy();
        let new = format!("own_{old}");
        let path = name.with_file_name(format!("{new}.py"));
        solution.files.insert(path.clone(), content);
        solution.sources.push(path);

        for (name, content) in &mut solution.files {
            if self.language.may_import(name) {
                *content = python::with_module_renamed(&self.code(content), &old, &new);
            }
        }
    }

    /// The driver's file that a solution's would replace. Its main file is never replaced.
    fn drivers_copy(&self, name: &Path) -> Option<&'a Vec<u8>> {
        if self.is_main(name) {
            return None;
        }
        self.driver.files.get(&self.folder.join(name))
    }

    fn is_main(&self, name: &Path) -> bool {
        self.folder.join(name) == self.driver.main
    }

    fn code<'c>(&self, content: &'c [u8]) -> Code<'c> {
        Code::new(content, self.language.family)
    }
}

/// Whether two files differ only in white space, as a copy that was saved on Windows does.
fn is_same(left: &[u8], right: &[u8]) -> bool {
    let is_text = |byte: &&u8| !byte.is_ascii_whitespace();
    left.iter().filter(is_text).eq(right.iter().filter(is_text))
}
