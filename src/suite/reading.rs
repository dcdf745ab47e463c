//! Reads a suite's own files, and works out from the reference what it needs of a solution.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::framework::{recognise, support};
use super::{java, pytest, python};
use crate::language::{
    Files, Language, Languages, Paths, ProjectError, is_unit_test, own_files, read_files,
};
use crate::model::{Framework, InvalidValue, Source, Suite};
use crate::syntax::{Code, Family};
use crate::text::has_extension;

/// What editors and tools put after the name of a file that they keep a copy of.
const BACKUP_ENDINGS: [&str; 7] = ["bak", "backup", "old", "orig", "rej", "save", "swp"];
/// Where Maven and Gradle keep the data files of tests.
const RESOURCES: &str = "src/test/resources";

/// The suite at `path`, in the problem whose folder is `root`.
pub fn read(
    path: PathBuf,
    root: &Path,
    reference: &Source,
    hand_in: Option<String>,
    table: &Languages,
) -> Result<Suite, InvalidValue> {
    let list = |source: &Source| own_files::list(source, table, &|_| false);
    let mut reference_paths = list(reference).map_err(InvalidValue::new)?;
    let languages = own_files::languages_of(reference, &reference_paths, table).unwrap_or_default();
    let language = match languages.first() {
        Some(language) if matches!(language.family, Family::Python | Family::Java) => language,
        _ => {
            return Err(InvalidValue::new(
                "a suite needs a `reference` in Python or Java",
            ));
        }
    };

    reference_paths.retain(|name, path| language.is_source(name) && !is_unit_test(path, language));
    let reference_sources = read_files(&reference_paths, language).map_err(InvalidValue::new)?;

    let mut paths = list(&Source::new(&path)).map_err(InvalidValue::new)?;
    paths.retain(|name, path| language.is_source(name) && !is_within(path, &reference.path));
    let sources = read_files(&paths, language).map_err(InvalidValue::new)?;
    let framework = recognise(language.family, &sources).ok_or_else(|| {
        InvalidValue::new(format!(
            "the suite has no tests in {}, the reference's language; pytest, unittest, JUnit 4 and \
             JUnit 5 are supported",
            language.name
        ))
    })?;

    let is_java = language.family == Family::Java;
    let mut places = Vec::new();
    let mut functions = BTreeSet::new();
    let mut names = if is_java {
        classes_in_use(&sources, &reference_sources)
    } else {
        places = python::places(&sources, &reference_paths);
        functions = python::function_names(&reference_sources);
        places.iter().map(|place| python::name_of(place)).collect()
    };

    let Some(hand_in) = hand_in.or_else(|| names.first().cloned()) else {
        return Err(InvalidValue::new(
            "the suite never names the reference; `hand_in` would give the module or class that \
             it tests",
        ));
    };
    if !names.contains(&hand_in) && !python::top_modules(&places).contains(&hand_in) {
        names.insert(0, hand_in.clone());
        if !is_java {
            places.insert(0, format!("{hand_in}.py").into());
        }
    }

    Ok(Suite {
        extras: extras(&path, root, framework, table),
        package: match language.family {
            Family::Java => java::package_of(&reference_sources, &hand_in),
            _ => None,
        },
        path,
        framework,
        reference: reference.path.clone(),
        hand_in,
        modules: if is_java {
            names
        } else {
            python::top_modules(&places)
        },
        places,
        functions,
        hidden: Vec::new(),
        visible: Vec::new(),
    })
}

/// The reference's Java classes that the suite names. Those with a file of their name come first.
fn classes_in_use(sources: &Files, reference: &Files) -> Vec<String> {
    let mut named = BTreeSet::new();
    for source in sources.values() {
        named.extend(Code::new(source, Family::Java).names());
    }

    let mut modules = Vec::new();
    for (name, source) in reference {
        let classes = crate::syntax::java::classes(source);
        let stem = name.file_stem().unwrap_or_default();
        for class in classes.top_level {
            let is_main = stem == &*class || classes.public.as_ref() == Some(&class);
            modules.push((!is_main, class));
        }
    }

    modules.retain(|(_, name)| named.contains(name));
    modules.sort();
    modules.dedup();
    modules.into_iter().map(|(_, name)| name).collect()
}

/// The jars in the problem's `lib/` and Maven's resources, or pytest's settings beside the suite.
fn extras(path: &Path, root: &Path, framework: Framework, table: &Languages) -> Vec<PathBuf> {
    if support(framework).family == Family::Java {
        let files_in = |folder: PathBuf| -> Vec<_> {
            let found = own_files::list(&Source::new(&folder), table, &|_| false);
            let names = found.unwrap_or_default().into_keys();
            names.map(|name| folder.join(name)).collect()
        };
        let mut jars = files_in(root.join("lib"));
        jars.retain(|path| has_extension(path, &["jar"]));

        let mut resources = resources_of(path).map(files_in).unwrap_or_default();
        resources.retain(|path| !has_extension(path, &["java", "class"]));
        return [jars, resources].concat();
    }

    let beside = pytest::SETTINGS.map(|name| path.with_file_name(name));
    beside.into_iter().filter(|path| path.is_file()).collect()
}

/// The folder of resources that belongs to a suite in or below `test/java`.
fn resources_of(suite: &Path) -> Option<PathBuf> {
    let sources = suite.ancestors().find(|it| it.ends_with("test/java"))?;
    Some(sources.with_file_name("resources")).filter(|folder| folder.is_dir())
}

/// A suite's files as they are laid out in the working folder: under the name of its own file or
/// folder, with the extras beside that.
pub fn suite_files(suite: &Suite, table: &Languages) -> Result<Files, ProjectError> {
    let language = language_of(suite, table)?;
    let source = Source::new(&suite.path);
    let mut paths = Paths::new();
    for (name, path) in own_files::list(&source, table, &|_| false)? {
        let is_stub = language.is_source(&name) && is_stub(&path, suite, language);
        let is_copy = has_extension(&name, &["class", "pyc"]) || is_backup(&name, language);
        if is_stub || is_copy || is_within(&path, &suite.reference) {
            continue;
        }

        if suite.path.is_dir() {
            paths.insert(Path::new(&source.file_name()).join(name), path);
        } else {
            paths.insert(name, path);
        }
    }

    let resources = resources_of(&suite.path);
    for path in &suite.extras {
        let name = match resources.as_ref().map(|folder| path.strip_prefix(folder)) {
            Some(Ok(inner)) => Path::new(RESOURCES).join(inner),
            _ => path.file_name().unwrap_or_default().into(),
        };
        paths.insert(name, path.clone());
    }
    read_files(&paths, language)
}

/// Whether a file is an editor's copy of a source, which may be a hidden case's or the reference.
fn is_backup(name: &Path, language: &Language) -> bool {
    let text = name.to_string_lossy();
    let mut original = PathBuf::from(text.trim_end_matches(['~', '#']));
    if has_extension(&original, &BACKUP_ENDINGS) {
        original.set_extension("");
    }
    original != name && language.is_source(&original)
}

/// Whether a source in the suite's folder stands for the solution. It may even be the author's own.
fn is_stub(path: &Path, suite: &Suite, language: &Language) -> bool {
    let is_called = |name: &String| path.file_stem() == Some(name.as_ref());
    if language.family != Family::Java {
        return is_called(&suite.hand_in) || suite.modules.iter().any(is_called);
    }

    // A class of that name in another package is a helper of the suite's.
    let package = || crate::syntax::java::classes(&std::fs::read(path).unwrap_or_default()).package;
    is_called(&suite.hand_in) && package() == suite.package
}

/// The first language of the table that the suite may be in.
pub fn language_of<'a>(suite: &Suite, table: &'a Languages) -> Result<&'a Language, ProjectError> {
    let family = support(suite.framework).family;
    let mut languages = table.all().iter();
    languages
        .find(|language| language.family == family)
        .ok_or(ProjectError::UnknownLanguage)
}

fn is_within(path: &Path, place: &Path) -> bool {
    match (path.canonicalize(), place.canonicalize()) {
        (Ok(path), Ok(place)) => path.starts_with(place),
        _ => false,
    }
}
