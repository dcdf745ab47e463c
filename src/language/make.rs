//! A program in C or C++ that its own Makefile builds.

use std::path::Path;

use super::entry::MAKE;
use super::own_files::{self, OwnFiles};
use super::{Language, Languages, Project, ProjectError};
use crate::model::Source;
use crate::syntax::Family;
use crate::text;

pub fn is_makefile(path: &Path) -> bool {
    path.file_name().is_some_and(|name| {
        ["makefile", "gnumakefile"]
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known))
    })
}

/// The language that a Makefile's project is in: C++ if any of its sources is, or else C.
pub fn language_of_make_project<'a>(
    project: &Project,
    table: &'a Languages,
) -> Option<&'a Language> {
    [Family::Cpp, Family::C].into_iter().find_map(|family| {
        let mut languages = table
            .all()
            .iter()
            .filter(|language| language.family == family);
        languages.find(|language| project.files.keys().any(|name| language.is_source(name)))
    })
}

/// Reads a Makefile and the files that come with it. The source's `entry` is the name that the
/// executable may have.
pub fn read_make_project<'a>(
    source: &Source,
    table: &'a Languages,
    is_hidden: &dyn Fn(&Path) -> bool,
) -> Result<Project<'a>, ProjectError> {
    let code = source
        .companions
        .iter()
        .map(|path| (path.clone(), path.clone()))
        .collect();
    let languages = own_files::languages_of(&Source::default(), &code, table)?;

    let paths = own_files::list(source, table, is_hidden)?;
    let OwnFiles {
        mut files, sources, ..
    } = OwnFiles::read(source, paths, languages, is_hidden)?;
    let content = files
        .remove(&sources[0])
        .expect("the main file is among the files");

    // `make` takes a carriage return for a part of a name.
    files.insert("Makefile".into(), text::cleaned(&content));

    Ok(Project {
        languages: vec![&MAKE],
        files,
        main: "Makefile".into(),
        entry: source.entry.clone(),
        ..Project::default()
    })
}
