//! A program's files, under the names that its build needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::entry::{BUILD_AND_RUN, RUN};
use super::files::{Files, Paths, absolute, files_in, read_files, unreadable};
use super::imports::ImportSearch;
use super::own_files::{self, OwnFiles};
use super::{BuildFlags, Language, Languages, ProjectError, Shebang, overlay};
use crate::model::Source;
use crate::syntax::{Family, java};

/// A program's files in memory, with its language and entry point.
#[derive(Clone, Default)]
pub struct Project<'a> {
    /// The languages that can run it, the preferred one first.
    pub languages: Vec<&'a Language>,
    pub files: Files,
    /// The files to compile.
    pub sources: Vec<PathBuf>,
    pub main: PathBuf,
    /// The Java class or the Makefile's product that is run, where that is known before the build.
    pub entry: Option<String>,
    /// The folder among its files that it is started in, if that is known.
    pub home: Option<PathBuf>,
    pub cpp_standard: Option<u32>,
    pub rust_edition: Option<String>,
    pub flags: BuildFlags,
    /// The words that follow the runtime's name in the command that runs it.
    pub runtime_options: Vec<String>,
}

impl<'a> Project<'a> {
    /// Reads a program. Files for which `is_hidden` holds are left out, even from a folder that is
    /// the program.
    pub fn read(
        source: &Source,
        table: &'a Languages,
        is_hidden: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, ProjectError> {
        let is_folder = source.path.is_dir();
        let path = absolute(&source.path).map_err(|error| unreadable(&source.path, error))?;
        let paths = own_files::list(source, table, is_hidden)?;

        if is_folder
            && source.is_jury_program
            && let Some(language) = script_language(&paths)
        {
            return Self::from_scripts(source, &paths, language);
        }

        let languages = own_files::languages_of(source, &paths, table)?;
        let OwnFiles {
            languages,
            mut paths,
            mut files,
            mut sources,
            home,
        } = OwnFiles::read(source, paths, languages, is_hidden)?;
        let language = languages[0];
        if source.is_jury_program {
            overlay::fill_constants(files.values_mut(), &source.overlay);
        }

        let mut added = included_files(source, &languages, table, is_hidden)?;
        let included_sources: Vec<_> = added
            .keys()
            .filter(|name| language.is_source(name))
            .cloned()
            .collect();
        for file in &source.overlay.resources {
            if let Some(name) = file.file_name() {
                added.insert(name.into(), file.clone());
            }
        }

        let mut added_files = read_files(&added, language)?;
        overlay::fill_constants(added_files.values_mut(), &source.overlay);
        files.extend(added_files);
        paths.extend(added);

        let main = match included_sources.iter().find(|name| is_named_main(name)) {
            Some(main) => main.clone(),
            None if !is_folder => sources[0].clone(),
            None => main_file(&sources, source, &paths, &files, language)?,
        };
        if is_python_2(&paths[&main]) {
            return Err(ProjectError::Unusable("Python 2 is not supported".into()));
        }

        sources.extend(included_sources.iter().cloned());
        sources.sort();
        sources.dedup();
        let flags = BuildFlags::new(source, &languages);
        let mut project = Self {
            languages,
            files,
            sources,
            main,
            home,
            cpp_standard: source.cpp_standard,
            flags,
            ..Self::default()
        };

        // A solution in `queue.py` means the library when it imports `queue`.
        if !is_folder && paths[&project.main] == path && imports_own_name(&path, source, language) {
            project.rename(&project.main.clone(), format!("_{}", source.file_name()));
        }

        project.turn_assertions_on(&included_sources);
        project.fix_names(language);
        if source.turns_assertions_on || source.overlay.is_debug {
            project.turn_all_assertions_on();
        }
        if let Some(entry) = &source.entry
            && !language.is_source(Path::new(entry))
        {
            project.entry = Some(entry.clone());
        }
        Ok(project)
    }

    /// A jury's program that its own `build` and `run` scripts make and start.
    fn from_scripts(
        source: &Source,
        paths: &Paths,
        language: &'a Language,
    ) -> Result<Self, ProjectError> {
        let mut files = read_files(paths, language)?;
        overlay::fill_constants(files.values_mut(), &source.overlay);
        Ok(Self {
            languages: vec![language],
            files,
            main: "run".into(),
            ..Self::default()
        })
    }

    /// The smallest program in a language, to see whether its toolchain works.
    pub fn empty(language: &'a Language) -> Option<Self> {
        let main = format!("main.{}", language.extensions.first()?).into();
        let mut project = Self::from_text(language, main, language.empty_program.as_ref()?);
        project.fix_names(language);
        Some(project)
    }

    pub fn from_text(language: &'a Language, main: PathBuf, text: &str) -> Self {
        let files = Files::from([(main.clone(), text.into())]);
        Self {
            languages: vec![language],
            files,
            sources: vec![main.clone()],
            main,
            ..Self::default()
        }
    }

    /// Gives the sources the names that their language demands, and finds the class to run.
    pub fn fix_names(&mut self, language: &Language) {
        let mut main_classes = Vec::new();
        for name in self.sources.clone() {
            let mut stem = name
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            if language.family == Family::Java {
                let classes = java::classes(&self.files[&name]);
                stem = classes.public.unwrap_or(stem);
                if classes.is_compact {
                    // Such a name is an identifier, and is neither a keyword nor a class that the
                    // program uses.
                    stem = format!(
                        "_{}",
                        stem.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
                    );
                    main_classes.push((name != self.main, stem.clone()));
                }
                main_classes.extend(classes.main.map(|class| (name != self.main, class)));
            }

            let extension = language
                .listed_extension(&name)
                .expect("a source has one of the extensions");
            let file_name = match &language.file_name {
                Some(required) if self.sources.len() == 1 => required.clone(),
                _ => format!("{stem}.{extension}"),
            };
            self.rename(&name, file_name);
        }

        self.entry = main_classes.into_iter().min().map(|(_, class)| class);
    }

    /// Gives one of its files another name in the same folder, unless that is taken.
    pub fn rename(&mut self, old: &Path, file_name: String) {
        let new = old.with_file_name(file_name);
        if self.files.contains_key(&new) {
            return;
        }

        let content = self
            .files
            .remove(old)
            .expect("only the project's files are renamed");
        self.files.insert(new.clone(), content);
        for name in self
            .sources
            .iter_mut()
            .chain([&mut self.main])
            .filter(|name| *name == old)
        {
            name.clone_from(&new);
        }
    }
}

/// The pseudo-language of a folder that has a `build` or a `run` script.
fn script_language(paths: &Paths) -> Option<&'static Language> {
    if paths.contains_key(Path::new("build")) {
        Some(&BUILD_AND_RUN)
    } else if paths.contains_key(Path::new("run")) {
        Some(&RUN)
    } else {
        None
    }
}

/// The files of the folder that the package adds to programs in these languages.
fn included_files(
    source: &Source,
    languages: &[&Language],
    table: &Languages,
    is_hidden: &dyn Fn(&Path) -> bool,
) -> Result<Paths, ProjectError> {
    let Some(folder) = overlay::included_folder(&source.overlay, languages) else {
        return Ok(Paths::new());
    };
    let folder = absolute(folder).map_err(|error| unreadable(folder, error))?;
    files_in(&folder, &Source::default(), table, is_hidden)
}

fn is_python_2(script: &Path) -> bool {
    Shebang::read(script).is_some_and(|shebang| {
        shebang.name().starts_with("python2") || shebang.name().starts_with("pypy2")
    })
}

/// Whether a file imports a module with its own name, in a language that finds modules by name.
fn imports_own_name(file: &Path, source: &Source, language: &Language) -> bool {
    if !matches!(language.family, Family::Python | Family::Other) {
        return false;
    }

    let mut search = ImportSearch::new(language, source.boundary.as_deref());
    let imported = search.new_imports(file, &[file.parent().unwrap_or(file)]);
    imported.iter().any(|path| path == file)
}

/// The source that starts a program which is a folder.
fn main_file(
    sources: &[PathBuf],
    source: &Source,
    paths: &Paths,
    files: &Files,
    language: &Language,
) -> Result<PathBuf, ProjectError> {
    let entry = source.entry.as_deref();
    if let Some(only) = sources
        .iter()
        .find(|name| sources.len() == 1 || entry.is_some_and(|entry| name.as_os_str() == entry))
    {
        return Ok(only.clone());
    }

    let mut search = ImportSearch::new(language, source.boundary.as_deref());
    let imports =
        |name: &PathBuf| search.new_imports(&paths[name], &[paths[name].parent().unwrap_or(name)]);
    let imported: BTreeSet<_> = sources.iter().flat_map(imports).collect();
    let rank = |name: &PathBuf| {
        let has_main = language.has_main(&files[name]) == Some(true);
        (
            !is_named_main(name),
            imported.contains(&paths[name]),
            !has_main,
            name.components().count(),
        )
    };

    let mut ranked: Vec<_> = sources.iter().map(|name| (rank(name), name)).collect();
    ranked.sort();
    let (best, first) = ranked[0];
    let (next, second) = ranked[1];
    if best == next && !language.links_sources {
        return Err(ProjectError::Unusable(format!(
            "cannot tell whether {} or {} starts the program; name that file main.{}",
            first.display(),
            second.display(),
            language.extensions[0]
        )));
    }
    Ok(first.clone())
}

fn is_named_main(name: &Path) -> bool {
    name.file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}
