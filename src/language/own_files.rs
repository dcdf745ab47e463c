//! A program's own files and language, before a problem adds anything to it.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::files::{Files, Paths, absolute, files_in, read_files, unreadable};
use super::layout::around_main_file;
use super::notebook::{self, is_notebook};
use super::{Language, Languages, ProjectError, encoding, overlay};
use crate::model::Source;
use crate::text::has_extension;

/// What a file or folder holds of a program, with the files that it imports.
pub struct OwnFiles<'a> {
    /// The languages that can run it, the preferred one first.
    pub languages: Vec<&'a Language>,
    pub paths: Paths,
    pub files: Files,
    /// The files to compile. A program that is one file has that one, whatever its extension.
    pub sources: Vec<PathBuf>,
    /// The folder that it is started in, if that is known.
    pub home: Option<PathBuf>,
}

/// The file that a program is, or the files in its folder.
pub fn list(
    source: &Source,
    table: &Languages,
    is_hidden: &dyn Fn(&Path) -> bool,
) -> Result<Paths, ProjectError> {
    let path = absolute(&source.path).map_err(|error| unreadable(&source.path, error))?;
    if path.is_dir() {
        let paths = files_in(&path, source, table, is_hidden)?;
        return Ok(with_notebooks_as_sources(paths, source, table));
    }
    if is_notebook(&path) {
        let name = Path::new(&source.file_name()).with_extension("py");
        return Ok(Paths::from([(name, path)]));
    }
    Ok(Paths::from([(source.file_name().into(), path)]))
}

/// A folder's notebooks are sources if it has no others. Beside those they are documents, except
/// for one that alone has the name which a driver or a suite imports.
fn with_notebooks_as_sources(paths: Paths, source: &Source, table: &Languages) -> Paths {
    let code: Vec<_> = paths.keys().filter(|name| table.is_code(name)).collect();
    let driver = source.overlay.driver.as_ref();
    let hand_in = driver.and_then(|driver| driver.hand_in.as_deref());
    let hand_in = hand_in.or(source.overlay.suite.as_ref().map(|suite| &*suite.hand_in));
    let is_hand_in = |name: &Path| hand_in.is_some_and(|it| name.file_stem() == Some(it.as_ref()));
    let lacks_hand_in = !code.iter().any(|name| is_hand_in(name));

    let renamed = |(name, path): (&PathBuf, &PathBuf)| {
        if is_notebook(name) && (code.is_empty() || (lacks_hand_in && is_hand_in(name))) {
            (notebook::source_name(name, path), path.clone())
        } else {
            (name.clone(), path.clone())
        }
    };
    paths.iter().map(renamed).collect()
}

/// The languages that can run the listed files, the preferred one first.
pub fn languages_of<'a>(
    source: &Source,
    paths: &Paths,
    table: &'a Languages,
) -> Result<Vec<&'a Language>, ProjectError> {
    let mut languages = main_language(paths, table);

    if let Some(code) = &source.language {
        languages = table
            .all()
            .iter()
            .filter(|language| language.code() == code || language.id == *code)
            .filter(|language| paths.keys().any(|name| language.is_source(name)))
            .collect();
        if languages.is_empty() {
            return Err(ProjectError::Unusable(format!(
                "the language `{code}` is not supported, or no file has one of its extensions"
            )));
        }
    }
    languages.sort_by_key(|language| source.overlay.prefers_pypy && language.id != "pypy");
    Ok(languages)
}

impl<'a> OwnFiles<'a> {
    /// Reads the listed files, and checks them against the problem's demands.
    pub fn read(
        source: &Source,
        mut paths: Paths,
        languages: Vec<&'a Language>,
        is_hidden: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, ProjectError> {
        let language = *languages.first().ok_or(ProjectError::UnknownLanguage)?;
        let mut sources: Vec<_> = paths
            .keys()
            .filter(|name| language.is_source(name))
            .cloned()
            .collect();
        let mut data = Paths::new();
        let mut home = None;
        if !source.path.is_dir()
            && let Some(main) = paths.values().next().cloned()
        {
            let layout = around_main_file(&main, source, language, is_hidden);
            paths = layout.code;
            sources = layout.sources;
            data = layout.data;
            home = layout.home;
        }

        let made = take_made_files(&mut paths, source);
        let mut files = read_files(&paths, language)?;
        files.extend(made);

        for (name, content) in &mut files {
            if !language.is_source(name) {
                continue;
            }

            // Such work may build on the contestant's own machine, so it is not a compile error.
            let is_readable = encoding::repair_comments(content, language.family);
            if !is_readable && source.boundary.is_some() && sources.contains(name) {
                let name = name.display();
                return Err(ProjectError::Unusable(format!(
                    "{name} is in an old encoding outside its comments; save it as UTF-8"
                )));
            }
        }

        // Data does not count as code.
        overlay::check_demands(&source.overlay, &languages, &files)?;
        for (name, content) in read_files(&data, language)? {
            let content = as_read_on_windows(&name, content, language);
            files.entry(name).or_insert(content);
        }
        paths.extend(data);

        Ok(Self {
            languages,
            paths,
            files,
            sources,
            home,
        })
    }
}

/// Removes the paths of the headers that the package's own tool would write, and gives their texts.
fn take_made_files(paths: &mut Paths, source: &Source) -> Files {
    let mut made = Files::new();
    for (name, path) in paths.iter() {
        if let Some((_, text)) = source.made_files.iter().find(|(place, _)| place == path) {
            made.insert(name.clone(), text.clone().into());
        }
    }

    paths.retain(|name, _| !made.contains_key(name));
    made
}

/// A data file as the program saw it on Windows, where C and C++ read CRLF in a text as LF.
fn as_read_on_windows(name: &Path, content: Vec<u8>, language: &Language) -> Vec<u8> {
    let is_text = has_extension(name, &["csv", "tsv", "txt"]) && !content.contains(&0);
    if is_text && language.family.is_c_or_cpp() {
        content.replace("\r\n", "\n")
    } else {
        content
    }
}

/// The languages of the commonest kind of source file, not counting scripts that are merely beside
/// a program.
fn main_language<'a>(paths: &Paths, table: &'a Languages) -> Vec<&'a Language> {
    let files = |language: &Language| {
        paths
            .iter()
            .map(|(name, path)| {
                if is_notebook(path) {
                    path.with_file_name(name.file_name().unwrap_or_default())
                } else {
                    path.clone()
                }
            })
            .filter(|path| language.is_source(path))
            .collect::<Vec<_>>()
    };
    let weight = |language: &&Language| (!language.build.is_empty(), files(language).len());
    let present = table
        .all()
        .iter()
        .rev()
        .filter(|language| !files(language).is_empty());
    present
        .max_by_key(weight)
        .map(|language| table.for_file(&files(language)[0]))
        .unwrap_or_default()
}
