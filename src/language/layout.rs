//! The files that go with a program's main file, and their names in the program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::Paths;
use super::imports::with_imports;
use super::notebook::{self, is_notebook};
use super::{Language, java_siblings};
use crate::model::Source;
use crate::syntax::Family;

/// The files of a program that is named by its main file, below the folder that holds them all.
pub struct Layout {
    pub code: Paths,
    /// The files to compile, the main one first.
    pub sources: Vec<PathBuf>,
    pub data: Paths,
    pub home: Option<PathBuf>,
}

pub fn around_main_file(
    main: &Path,
    source: &Source,
    language: &Language,
    is_hidden: &dyn Fn(&Path) -> bool,
) -> Layout {
    let is_own = |path: &&PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| real.is_file() && source.may_use(&real))
            && !is_hidden(path)
    };
    let companions: Vec<_> = source.companions.iter().filter(is_own).collect();
    let mut compiled = vec![main];
    if language.links_sources {
        compiled.extend(
            companions
                .iter()
                .filter(|path| language.is_source(path))
                .map(|path| path.as_path()),
        );
    }

    let mut all: BTreeSet<_> = companions.iter().copied().cloned().collect();
    all.extend(
        compiled
            .iter()
            .flat_map(|file| with_imports(file, language, source.boundary.as_deref())),
    );
    all.extend(source.made_files.iter().map(|(path, _)| path.clone()));

    let data = source.data.as_ref().map_or(&[][..], |data| &data.paths);
    let home = source.data.as_ref().and_then(|data| data.home.as_ref());
    let holds_all = |top: &&Path| {
        let mut files = all.iter().chain(data).chain(home);
        files.all(|file| file.starts_with(top))
    };
    let top = main.ancestors().skip(1).find(holds_all);

    let relative = |file: &Path| {
        let name = file.strip_prefix(top.unwrap_or(main)).unwrap_or(file);
        if file == main && is_notebook(main) {
            return notebook::source_name(name, main);
        }
        name.to_owned()
    };
    let mut paths: Paths = all
        .iter()
        .map(|file| (relative(file), file.clone()))
        .collect();

    // An IDE finds headers in any folder of the project.
    let is_header = |path: &&PathBuf| language.may_import(path) && !language.is_source(path);
    for path in companions.into_iter().filter(is_header) {
        let include = path.ancestors().find(|folder| folder.ends_with("include"));
        let folders = [path.parent(), include].into_iter().flatten();
        for name in folders.filter_map(|folder| path.strip_prefix(folder).ok()) {
            paths.entry(name.into()).or_insert(path.clone());
        }
    }

    if source.is_named && language.family == Family::Java && source.overlay.driver.is_none() {
        paths.extend(java_siblings::find(main));
    }

    let data = data.iter().filter(is_own);
    Layout {
        code: paths,
        sources: compiled.into_iter().map(relative).collect(),
        data: data.map(|file| (relative(file), file.clone())).collect(),
        home: home.map(|home| relative(home)),
    }
}
