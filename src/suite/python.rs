//! Fits a solution in Python to a suite.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::pytest;
use crate::language::own_files::{self, OwnFiles};
use crate::language::{Files, Language, Languages, Paths, ProjectError, with_imports_from};
use crate::model::{Source, Suite};
use crate::syntax::{self, Code, Family};
use crate::text::has_extension;

const PACKAGE_FILE: &str = "__init__.py";

/// The reference's files that the suite imports, as it expects them. They may be in a package that
/// starts above the reference, as with `from src.box import area` and the reference `src/box.py`.
pub fn places(sources: &Files, reference: &Paths) -> Vec<PathBuf> {
    let mut imported = BTreeSet::new();
    for source in sources.values() {
        for module in syntax::python::modules(&Code::new(source, Family::Python)) {
            let path = PathBuf::from_iter(module.split('.'));
            imported.extend([path.with_extension("py"), path.join(PACKAGE_FILE)]);
        }
    }

    let place_of = |(name, path): (&PathBuf, &PathBuf)| {
        let path = path.with_file_name(name.file_name()?);
        let fits = |place: &&PathBuf| path.ends_with(place) && place.ends_with(name);
        imported
            .iter()
            .filter(fits)
            .max_by_key(|place| place.iter().count())
            .cloned()
    };
    let mut places: Vec<_> = reference.iter().filter_map(place_of).collect();
    places.sort_by_key(|place| (place.ends_with(PACKAGE_FILE), place.clone()));
    places
}

/// The name by which a module or package is handed in.
pub fn name_of(place: &Path) -> String {
    let module = match place.parent() {
        Some(package) if place.ends_with(PACKAGE_FILE) => package,
        _ => place,
    };
    module
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The modules and packages at the top of these places.
pub fn top_modules(places: &[PathBuf]) -> Vec<String> {
    let tops = places.iter().filter_map(|place| place.iter().next());
    let names: BTreeSet<_> = tops.map(|top| name_of(top.as_ref())).collect();
    names.into_iter().collect()
}

/// The names of the functions in these sources, without those that any program may have.
pub fn function_names(sources: &Files) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for source in sources.values() {
        let functions = syntax::functions(&Code::new(source, Family::Python));
        names.extend(functions.into_iter().map(|function| function.name));
    }
    names.retain(|name| name != "main" && !name.starts_with("__"));
    names
}

/// The files beside a solution's main one that the suite imports, with all that those import.
pub fn further_modules(
    main: &Path,
    source: &Source,
    suite: &Suite,
    table: &Languages,
    language: &Language,
) -> Vec<PathBuf> {
    let home = suite.home_of(main);
    let mut files = Vec::new();
    for module in &suite.modules {
        let package = home.join(module);
        if package.is_dir() {
            let inner = own_files::list(&Source::new(package), table, &|_| false);
            files.extend(inner.unwrap_or_default().into_values());
        }
    }

    let taken = destination(main, suite);
    for place in suite.places.iter().filter(|place| **place != taken) {
        files.push(home.join(place.file_name().unwrap_or_default()));
    }

    files.retain(|path| {
        language.is_source(path) && path.canonicalize().is_ok_and(|real| source.may_use(&real))
    });
    let boundary = source.boundary.as_deref();
    let imported = |path: &PathBuf| with_imports_from(path, home, language, boundary);
    files.iter().flat_map(imported).collect()
}

/// The solution's files as they go into the working folder, and the name of the hand-in there.
pub fn fit(
    own: OwnFiles,
    suite: &Suite,
    suite_files: &Files,
) -> Result<(Files, PathBuf), ProjectError> {
    let found = hand_in(&own, suite)?;
    let path = own.paths.get(&found).unwrap_or(&found);
    let package = suite.package_around(path);
    let main = destination(path, suite);
    let content = own.files.get(&found).cloned().unwrap_or_default();

    let mut files = seen_from_home(own.files, &found, package);
    let name = package.join(found.file_name().unwrap_or_default());
    if package == Path::new("") {
        if let Some(folder) = main.parent()
            && folder != package
        {
            copy_sources_into(folder, &mut files);
        } else {
            files.remove(&name);
        }
    }

    files.retain(|name, _| !could_affect_the_suite(name, suite_files));
    put(&mut files, &main, content);
    for place in &suite.places {
        fill(place, &mut files);
    }
    Ok((files, main))
}

/// Where the suite expects the file that was chosen as the solution.
fn destination(file: &Path, suite: &Suite) -> PathBuf {
    let hand_in = PathBuf::from(format!("{}.py", suite.hand_in));
    if let Some(place) = suite.place_of(file).or(suite.place_of(&hand_in)) {
        return place.into();
    }

    // The suite imports a whole package, for which one module may stand.
    match suite.package_around(file) {
        package if package == Path::new("") => hand_in,
        package => package.join(file.file_name().unwrap_or_default()),
    }
}

/// The files by their names from the folder above `package`, which holds the file `found`. What is
/// below that folder wins over what is further up.
fn seen_from_home(files: Files, found: &Path, package: &Path) -> Files {
    // A solution that is wholly inside its package has names that start within it.
    let depth = package.iter().count();
    let lacking = (depth + 1).saturating_sub(found.iter().count());
    let start = PathBuf::from_iter(package.iter().take(lacking));
    let found = start.join(found);
    let home = found.ancestors().nth(depth + 1).unwrap_or(&start);

    let mut inside = Files::new();
    let mut outside = Files::new();
    for (name, content) in files {
        match start.join(&name).strip_prefix(home) {
            Ok(inner) => inside.insert(inner.into(), content),
            Err(_) => outside.insert(name, content),
        };
    }
    outside.extend(inside);
    outside
}

/// Makes a package of sources that came without its folder. They may still import each other
/// without its name.
fn copy_sources_into(package: &Path, files: &mut Files) {
    for (name, content) in files.clone() {
        if has_extension(&name, &["py"]) && !name.starts_with(package) {
            files.entry(package.join(name)).or_insert(content);
        }
    }
}

/// Gives an empty place the only file that has its name in another folder or letter case.
fn fill(place: &Path, files: &mut Files) {
    if files.contains_key(place) || place.ends_with(PACKAGE_FILE) {
        return;
    }

    let wanted = place.file_name().unwrap_or_default();
    let has_name = |name: &Path| {
        name.file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
    };
    let named = files.iter().filter(|(name, _)| has_name(name));
    let contents: BTreeSet<_> = named.map(|(_, content)| content.clone()).collect();
    if let Ok([content]) = <[_; 1]>::try_from(Vec::from_iter(contents)) {
        put(files, place, content);
    }
}

/// Some disks cannot hold two names that differ only in letter case.
fn put(files: &mut Files, place: &Path, content: Vec<u8>) {
    files.retain(|name, _| !name.as_os_str().eq_ignore_ascii_case(place));
    files.insert(place.into(), content);
}

/// The source with the hand-in's name, or else one of another module under test, or the only one.
fn hand_in(own: &OwnFiles, suite: &Suite) -> Result<PathBuf, ProjectError> {
    if let [only] = &own.sources[..] {
        return Ok(only.clone());
    }

    let path_of = |name: &PathBuf| own.paths.get(name).unwrap_or(name).clone();
    let home_of = |name: &PathBuf| suite.home_of(&path_of(name)).to_owned();
    let rank = |name: &PathBuf| {
        let stem = name.file_stem().unwrap_or_default();
        let is_in_package = suite.package_around(&path_of(name)) != Path::new("");
        let is_plain = !name.ends_with(PACKAGE_FILE);
        let kind = [
            stem == &*suite.hand_in,
            stem.eq_ignore_ascii_case(&suite.hand_in),
            is_plain && suite.place_of(name).is_some(),
            is_plain && is_in_package,
            is_in_package,
        ];
        let kind = kind.iter().position(|&holds| holds)?;
        Some((kind, home_of(name).iter().count(), !is_in_package))
    };
    let best = own.sources.iter().filter_map(rank).min();
    let mut found = own
        .sources
        .iter()
        .filter(|name| best.is_some() && rank(name) == best);
    match found.next() {
        Some(first) if found.all(|other| home_of(other) == home_of(first)) => Ok(first.clone()),
        _ => Err(ProjectError::Unusable(format!(
            "cannot tell which file is the solution; exactly one must be named `{}`",
            suite.hand_in
        ))),
    }
}

/// Whether a solution's file could be taken for one of the suite's, or for the framework's settings.
fn could_affect_the_suite(name: &Path, suite_files: &Files) -> bool {
    let top = |name: &Path| {
        let top = name.iter().next().unwrap_or_default().to_string_lossy();
        top.split('.').next().unwrap_or_default().to_lowercase()
    };
    pytest::SETTINGS.iter().any(|file| name.ends_with(file))
        || name == Path::new(PACKAGE_FILE)
        || has_extension(name, &["pyc"])
        || suite_files.keys().any(|other| top(other) == top(name))
}
