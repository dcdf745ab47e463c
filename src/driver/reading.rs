//! Reads a solution together with the driver for its language.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::hand_in;
use super::name_clashes::{self, Stems};
use crate::language::own_files::{self, OwnFiles};
use crate::language::{
    BuildFlags, Language, Languages, Paths, Project, ProjectError, assertions, is_unit_test,
    read_files,
};
use crate::model::{Driver, Source};
use crate::syntax::{Family, java};

/// The driver with another solution. If a build fails, this one shows whose fault that is.
pub struct Control<'a> {
    pub project: Project<'a>,
    pub kind: ControlKind,
    /// The files of the first solution's build that are the driver's.
    pub driver_files: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum ControlKind {
    /// The solution is meant to be right.
    Trusted,
    /// The solution is an empty file, under this name.
    Empty { hand_in: Option<String> },
}

type IsHidden<'a> = &'a dyn Fn(&Path) -> bool;

/// Reads a solution together with the driver for its language.
pub fn read_with_driver<'a>(
    source: &Source,
    driver: &Driver,
    table: &'a Languages,
    is_hidden: IsHidden,
) -> Result<(Project<'a>, Control<'a>), ProjectError> {
    let mut own = read_solution(source, driver, table, is_hidden)?;
    assertions::confine_ndebug(&mut own.files, own.languages[0]);
    if let Some(fault) = driver.faults.get(own.languages[0].code()) {
        return Err(ProjectError::Unusable(fault.clone()));
    }

    let alone = read_driver(driver, &own, table, is_hidden)?;
    let alone = Project {
        flags: BuildFlags::new(source, &own.languages),
        ..alone
    };

    let name = driver.hand_in.as_deref();
    let trusted = trusted_builds(driver, &alone, table, is_hidden);
    let supplied = trusted.iter().flat_map(|build| &build.stems);
    let supplied = supplied.cloned().collect();

    let mut project = hand_in::join(hand_in::as_project(own), alone.clone(), name, &supplied)?;
    let mut driver_files = Vec::from_iter(alone.files.keys().cloned());
    driver_files.retain(|name| project.files.get(name) == alone.files.get(name));
    if source.overlay.is_debug {
        project.turn_all_assertions_on();
    }

    let control = match trusted.into_iter().find(|build| *build.path != source.path) {
        Some(TrustedBuild { project, .. }) => Control {
            project,
            kind: ControlKind::Trusted,
            driver_files,
        },
        None => Control {
            project: hand_in::join_empty(alone, name),
            kind: ControlKind::Empty {
                hand_in: driver.hand_in.clone(),
            },
            driver_files,
        },
    };
    Ok((project, control))
}

/// A trusted solution with the driver.
struct TrustedBuild<'a, 'd> {
    path: &'d PathBuf,
    project: Project<'a>,
    /// The names of its own files.
    stems: Stems,
}

/// The trusted solutions that fit the driver in one language, which is `alone`.
fn trusted_builds<'a, 'd>(
    driver: &'d Driver,
    alone: &Project<'a>,
    table: &'a Languages,
    is_hidden: IsHidden,
) -> Vec<TrustedBuild<'a, 'd>> {
    let build = |path: &'d PathBuf| {
        let own = read_solution(&Source::new(path), driver, table, is_hidden).ok()?;
        if own.languages[0].code() != alone.languages[0].code() {
            return None;
        }

        let solution = hand_in::as_project(own);
        let stems = name_clashes::stems(solution.files.keys());
        let name = driver.hand_in.as_deref();
        let project = hand_in::join(solution, alone.clone(), name, &stems).ok()?;
        Some(TrustedBuild {
            path,
            project,
            stems,
        })
    };
    driver.trusted.iter().filter_map(build).collect()
}

/// The languages that a driver is written for, one for each code.
pub fn driver_languages<'a>(driver: &Driver, table: &'a Languages) -> Vec<&'a Language> {
    let paths = own_files::list(&driver.source(), table, &|_| false).unwrap_or_default();
    let mut languages: Vec<&Language> = Vec::new();
    for language in table.all() {
        let is_new = languages
            .iter()
            .all(|other| other.code() != language.code());
        if is_new
            && paths
                .keys()
                .any(|name| language.is_source(name) && !is_stub(name, driver))
        {
            languages.push(language);
        }
    }
    languages
}

/// The language in which a solution meets a driver.
pub fn solution_language<'a>(
    source: &Source,
    driver: &Driver,
    table: &'a Languages,
) -> Option<&'a Language> {
    let own = read_solution(source, driver, table, &|_| false).ok()?;
    own.languages.first().copied()
}

/// The contents of a driver's sources and headers in all its languages, as written and as built.
pub fn driver_code(driver: &Driver, table: &Languages) -> Vec<Vec<u8>> {
    let mut code = Vec::new();
    for language in driver_languages(driver, table) {
        let source = driver.source();
        let paths =
            own_files::list(&source, table, &|path| !language.may_import(path)).unwrap_or_default();
        // A driver that is one file has what it imports, too.
        let paths = OwnFiles::read(&source, paths.clone(), vec![language], &|_| false)
            .map_or(paths, |own| own.paths);
        for content in read_files(&paths, language)
            .unwrap_or_default()
            .into_values()
        {
            code.extend(assertions::rewritten(&content, language));
            code.push(content);
        }
    }
    code
}

/// Whether a source of the driver only stands in for the solution. It may even be the author's own
/// solution.
pub fn is_stub(name: &Path, driver: &Driver) -> bool {
    driver.hand_in.as_deref().is_some_and(|hand_in| {
        name.file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case(hand_in))
    })
}

fn read_solution<'a>(
    source: &Source,
    driver: &Driver,
    table: &'a Languages,
    is_hidden: IsHidden,
) -> Result<OwnFiles<'a>, ProjectError> {
    let mut paths = own_files::list(source, table, is_hidden)?;
    if paths.len() > 1 {
        paths.retain(|_, path| {
            !table
                .for_file(path)
                .first()
                .is_some_and(|language| is_unit_test(path, language))
        });
    }

    // The file with the hand-in's name settles the language, whatever is beside it.
    let named: Paths = paths
        .iter()
        .filter(|(name, _)| is_stub(name, driver))
        .map(|(name, path)| (name.clone(), path.clone()))
        .collect();
    let mut languages = own_files::languages_of(source, &named, table).unwrap_or_default();
    if languages.is_empty() {
        languages = own_files::languages_of(source, &paths, table)?;
    }
    if languages.is_empty() {
        languages = language_of_headers(&paths, driver, table)?;
    }
    OwnFiles::read(source, paths, languages, is_hidden)
}

/// The language of a solution that is only headers, which the driver must settle.
fn language_of_headers<'a>(
    paths: &Paths,
    driver: &Driver,
    table: &'a Languages,
) -> Result<Vec<&'a Language>, ProjectError> {
    let mut languages = driver_languages(driver, table);
    languages.retain(|language| paths.keys().any(|name| language.may_import(name)));
    if let [first, second, ..] = languages[..] {
        return Err(ProjectError::Unusable(format!(
            "cannot tell whether its headers are {} or {}",
            first.name, second.name
        )));
    }
    Ok(languages)
}

/// The driver for a solution's language, without any stub.
fn read_driver<'a>(
    driver: &Driver,
    own: &OwnFiles<'a>,
    table: &'a Languages,
    is_hidden: IsHidden,
) -> Result<Project<'a>, ProjectError> {
    let offered = driver_languages(driver, table);
    let language = own.languages[0];
    if !offered.iter().any(|other| other.code() == language.code()) {
        let names: Vec<_> = offered.iter().map(|other| &*other.name).collect();
        return Err(ProjectError::Forbidden(format!(
            "the problem has a driver only for: {}",
            names.join(", ")
        )));
    }

    let is_left_out = |path: &Path| {
        if language.is_source(path) {
            is_stub(path, driver)
        } else {
            !table.for_file(path).is_empty()
        }
    };
    let source = Source {
        language: Some(language.id.clone()),
        ..driver.source().with_assertions()
    };
    let mut project = Project::read(&source, table, &|path| is_hidden(path) || is_left_out(path))
        .map_err(|why| {
        ProjectError::Unusable(format!("the problem's driver cannot be used: {why}"))
    })?;
    project
        .files
        .retain(|name, _| !(language.is_source(name) && is_stub(name, driver)));

    let has_main = |name| java::classes(&project.files[name]).has_main();
    if language.family == Family::Java && !project.sources.iter().any(has_main) {
        return Err(ProjectError::Unusable(
            "the problem's driver has no `main` method".into(),
        ));
    }
    Ok(Project {
        languages: own.languages.clone(),
        ..project
    })
}
