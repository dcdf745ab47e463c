//! Fits a solution in Java to a suite.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::language::own_files::OwnFiles;
use crate::language::{Files, Project, ProjectError};
use crate::model::Suite;
use crate::syntax::{Code, Family, java};
use crate::text::has_extension;

/// The packages of the frameworks and of our runners, to which a solution may add nothing.
const RESERVED: [&str; 5] = [
    "org/junit",
    "junit",
    "org/hamcrest",
    "org/opentest4j",
    "accolade",
];

pub fn uses_package(sources: &Files, start: &str) -> bool {
    sources.values().any(|source| {
        let names = java::dotted_names(&Code::new(source, Family::Java));
        names.iter().any(|name| name.starts_with(start))
    })
}

/// The package of a class among some sources.
pub fn package_of(sources: &Files, class: &str) -> Option<String> {
    let mut all = sources.values().map(|source| java::classes(source));
    all.find(|classes| classes.top_level.iter().any(|name| name == class))?
        .package
}

/// The files beside a solution's main one that are named after classes under test.
pub fn further_classes(main: &Path, suite: &Suite) -> Vec<PathBuf> {
    let others = suite
        .modules
        .iter()
        .filter(|class| **class != suite.hand_in);
    let paths = others.map(|class| main.with_file_name(format!("{class}.java")));
    paths.filter(|path| path != main).collect()
}

/// The files with each source in the folder of its package, as a trace names it.
pub fn by_package(files: Files) -> Result<Files, ProjectError> {
    let mut placed = Files::new();
    for (mut name, content) in files {
        if is_source(&name) {
            let package = java::package(&Code::new(&content, Family::Java));
            let folder = package.unwrap_or_default().replace('.', "/");
            name = Path::new(&folder).join(name.file_name().unwrap_or_default());
        }
        if placed.get(&name).is_some_and(|other| *other != content) {
            let message = format!("two different files are both {}", name.display());
            return Err(ProjectError::Unusable(message));
        }
        placed.insert(name, content);
    }
    Ok(placed)
}

/// The solution's sources and data as they are built with the suite, and the hand-in's file.
pub fn fit(
    own: OwnFiles,
    suite: &Suite,
    suite_files: &Files,
) -> Result<(Files, PathBuf), ProjectError> {
    let language = own.languages[0];
    let mut solution = Project {
        files: own.files,
        sources: own.sources,
        ..Project::default()
    };
    solution.sources.sort();
    solution.sources.dedup();
    solution.fix_names(language);

    let (mut sources, mut data): (Files, Files) = solution
        .files
        .into_iter()
        .partition(|(name, _)| is_source(name));
    data.retain(|name, _| !has_extension(name, &["class", "jar"]));
    move_to_package(&mut sources, suite);

    let mut sources = by_package(sources)?;
    let is_reserved = |name: &Path| RESERVED.iter().any(|folder| name.starts_with(folder));
    sources.retain(|name, _| !suite_files.contains_key(name) && !is_reserved(name));

    // Otherwise a library's class of that name, such as `Stack`, would be tested.
    let defined = classes_in(&sources);
    let provided = classes_in(suite_files);
    let mut modules = suite.modules.iter();
    if let Some(class) = modules.find(|it| !defined.contains(*it) && !provided.contains(*it)) {
        return Err(ProjectError::Forbidden(format!(
            "it has no class `{class}`, which the problem's tests need"
        )));
    }

    // A class such as `Assert` or `Math` would take the place of the one that the suite means.
    let mut named = BTreeSet::new();
    for (_, source) in suite_files.iter().filter(|(name, _)| is_source(name)) {
        named.extend(Code::new(source, Family::Java).names());
    }
    for class in defined.intersection(&named) {
        if !suite.modules.contains(class) {
            sources = with_class_renamed(sources, class);
        }
    }

    let main = sources.keys().next().cloned().unwrap_or_default();
    sources.extend(data);
    Ok((sources, main))
}

/// Moves the hand-in's package to where the reference has it.
fn move_to_package(sources: &mut Files, suite: &Suite) {
    let own = package_of(sources, &suite.hand_in);
    if own == suite.package {
        return;
    }

    let dropped = Vec::from_iter(own.clone());
    for source in sources.values_mut() {
        let mut package = java::package(&Code::new(source, Family::Java));
        if package == own {
            package.clone_from(&suite.package);
        }
        *source = java::in_package(source, package.as_deref(), &dropped);
    }
}

fn with_class_renamed(sources: Files, class: &str) -> Files {
    let new = format!("{class}_");
    let rename = |(mut name, source): (PathBuf, Vec<u8>)| {
        if name.file_stem() == Some(class.as_ref()) {
            name.set_file_name(format!("{new}.java"));
        }
        (name, java::with_class_renamed(&source, class, &new))
    };
    sources.into_iter().map(rename).collect()
}

fn classes_in(files: &Files) -> BTreeSet<String> {
    let sources = files.iter().filter(|(name, _)| is_source(name));
    sources
        .flat_map(|(_, source)| java::classes(source).top_level)
        .collect()
}

fn is_source(name: &Path) -> bool {
    has_extension(name, &["java"])
}
