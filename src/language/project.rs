//! A program's files, under the names that its build needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::imports::{imports_of, with_imports};
use super::{Language, Languages, java};
use crate::model::{MIB, Source};
use crate::text;

const MOST_FILES: usize = 4000;
const MOST_BYTES: u64 = 64 * MIB;

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("no known language has this ending")]
    UnknownLanguage,
    #[error("{0}")]
    Unusable(String),
}

pub struct Project<'a> {
    /// Those that can run it, the preferred one first.
    pub languages: Vec<&'a Language>,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files to compile.
    pub sources: Vec<PathBuf>,
    pub main: PathBuf,
    pub class: String,
}

impl<'a> Project<'a> {
    /// Files for which `is_hidden` holds are left out, even from a folder that is the program.
    pub fn read(
        source: &Source,
        table: &'a Languages,
        is_hidden: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, ProjectError> {
        let is_folder = source.path.is_dir();
        let path = absolute(&source.path).map_err(|error| unreadable(&source.path, error))?;
        let (languages, mut paths) = if is_folder {
            let paths = files_in(&path, is_hidden)?;
            (main_language(&paths, table), paths)
        } else {
            (table.of_file(&path), BTreeMap::from([(PathBuf::from(source.file_name()), path.clone())]))
        };
        let language = *languages.first().ok_or(ProjectError::UnknownLanguage)?;
        let mut sources: Vec<_> = paths.keys().filter(|name| language.is_source(name)).cloned().collect();
        if !is_folder {
            let mut imported = with_imports(&path, language);
            imported.retain(|file| *file == path || file.canonicalize().is_ok_and(|real| source.may_use(&real)));
            let top = path.ancestors().skip(1).find(|top| imported.iter().all(|file| file.starts_with(top)));
            let relative = |file: &Path| file.strip_prefix(top.unwrap_or(&path)).unwrap_or(file).to_owned();
            sources = vec![relative(&path)];
            paths = imported.iter().map(|file| (relative(file), file.clone())).collect();
        }
        let files = read_files(&paths, language)?;
        let main = main_file(&sources, &paths, &files, language)?;
        let mut project = Self { languages, files, sources, main, class: String::new() };
        if !is_folder && imports_of(&path, path.parent().unwrap_or(&path), language).contains(&path) {
            // A solution in `queue.py` means the library when it imports `queue`.
            project.rename(&project.main.clone(), format!("_{}", source.file_name()));
        }
        project.fix_names(language);
        Ok(project)
    }

    /// The least program in a language, to see whether its toolchain works.
    pub fn empty(language: &'a Language) -> Option<Self> {
        let main = PathBuf::from(format!("main.{}", language.endings[0]));
        let files = BTreeMap::from([(main.clone(), language.empty_program.clone()?.into_bytes())]);
        let mut project =
            Self { languages: vec![language], files, sources: vec![main.clone()], main, class: String::new() };
        project.fix_names(language);
        Some(project)
    }

    fn fix_names(&mut self, language: &Language) {
        let mut main_classes = Vec::new();
        let names_classes = language.needs("{class}");
        for name in self.sources.clone() {
            let mut stem = name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if names_classes {
                let classes = java::classes(&String::from_utf8_lossy(&self.files[&name]));
                stem = classes.public.unwrap_or(stem);
                main_classes.extend(classes.main.map(|class| (name != self.main, class)));
            }
            let ending = language.ending_of(&name).expect("a source has one of the endings");
            let required = language.file_name.clone().filter(|_| self.sources.len() == 1);
            self.rename(&name, required.unwrap_or(format!("{stem}.{ending}")));
        }
        let stem = || self.main.file_stem().unwrap_or_default().to_string_lossy().into();
        self.class = main_classes.into_iter().min().map_or_else(stem, |(_, class)| class);
    }

    fn rename(&mut self, old: &Path, file_name: String) {
        let new = old.with_file_name(file_name);
        if self.files.contains_key(&new) {
            return;
        }
        let content = self.files.remove(old).expect("only the project's files are renamed");
        self.files.insert(new.clone(), content);
        for name in self.sources.iter_mut().chain([&mut self.main]).filter(|name| *name == old) {
            name.clone_from(&new);
        }
    }
}

/// Keeps the file's own name, even if it is a link.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    match (std::path::absolute(path)?.parent(), path.file_name()) {
        (Some(folder), Some(name)) if path.metadata()?.is_file() => Ok(folder.canonicalize()?.join(name)),
        _ => path.canonicalize(),
    }
}

fn unreadable(path: &Path, error: impl std::fmt::Display) -> ProjectError {
    ProjectError::Unusable(format!("cannot read {}: {error}", path.display()))
}

fn files_in(folder: &Path, is_hidden: &dyn Fn(&Path) -> bool) -> Result<BTreeMap<PathBuf, PathBuf>, ProjectError> {
    let is_litter = |entry: &walkdir::DirEntry| {
        let is_made_by_a_tool = ["__MACOSX", "__pycache__", "target"].iter().any(|name| entry.file_name() == *name);
        entry.depth() > 0 && (entry.is_hidden() || is_made_by_a_tool)
    };
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| !is_litter(entry)) {
        let entry = entry.map_err(|error| unreadable(folder, error))?;
        // A link out of the folder could bring any of the user's files into the sandbox.
        let is_inside = entry.path().canonicalize().is_ok_and(|real| real.is_file() && real.starts_with(folder));
        if is_inside && !is_hidden(entry.path()) {
            files.insert(entry.relative_path().to_owned(), entry.into_path());
        }
        if files.len() > MOST_FILES {
            return Err(ProjectError::Unusable(format!("a program may have at most {MOST_FILES} files")));
        }
    }
    Ok(files)
}

/// That of the most files, not counting scripts that merely lie beside a program.
fn main_language<'a>(paths: &BTreeMap<PathBuf, PathBuf>, table: &'a Languages) -> Vec<&'a Language> {
    let files = |language: &Language| paths.values().filter(|path| language.is_source(path)).collect::<Vec<_>>();
    let weight = |language: &&Language| (!language.build.is_empty(), files(language).len());
    let present = table.all().iter().rev().filter(|language| !files(language).is_empty());
    present.max_by_key(weight).map(|language| table.of_file(files(language)[0])).unwrap_or_default()
}

fn read_files(
    paths: &BTreeMap<PathBuf, PathBuf>,
    language: &Language,
) -> Result<BTreeMap<PathBuf, Vec<u8>>, ProjectError> {
    let size: u64 = paths.values().filter_map(|path| Some(path.metadata().ok()?.len())).sum();
    if size > MOST_BYTES {
        return Err(ProjectError::Unusable(format!("a program's files may hold at most {} MiB", MOST_BYTES / MIB)));
    }
    let read = |path: &Path| {
        if !language.may_import(path) {
            return fs::read(path);
        }
        let mut bytes = Vec::new();
        text::clean(File::open(path)?).read_to_end(&mut bytes).and(Ok(bytes))
    };
    paths.iter().map(|(name, path)| Ok((name.clone(), read(path).map_err(|error| unreadable(path, error))?))).collect()
}

fn main_file(
    sources: &[PathBuf],
    paths: &BTreeMap<PathBuf, PathBuf>,
    files: &BTreeMap<PathBuf, Vec<u8>>,
    language: &Language,
) -> Result<PathBuf, ProjectError> {
    if let [only] = sources {
        return Ok(only.clone());
    }
    let imports = |name: &PathBuf| imports_of(&paths[name], paths[name].parent().unwrap_or(name), language);
    let imported: BTreeSet<_> = sources.iter().flat_map(imports).collect();
    let rank = |name: &PathBuf| {
        let stem = name.file_stem().unwrap_or_default();
        let is_named_main = stem.eq_ignore_ascii_case("main") || stem == "__main__";
        let text = String::from_utf8_lossy(&files[name]);
        let has_main = language.has_main.as_ref().is_some_and(|pattern| pattern.0.is_match(&text));
        (!is_named_main, imported.contains(&paths[name]), !has_main, name.components().count())
    };
    let mut ranked: Vec<_> = sources.iter().map(|name| (rank(name), name)).collect();
    ranked.sort();
    let [(best, first), (next, second)] = [ranked[0], ranked[1]];
    if best == next && language.needs("{main}") {
        let (first, second) = (first.display(), second.display());
        return Err(ProjectError::Unusable(format!(
            "cannot tell whether {first} or {second} starts the program; name that file main.{}",
            language.endings[0]
        )));
    }
    Ok(first.clone())
}
