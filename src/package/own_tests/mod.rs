//! The problem that a source file is meant for, where a contestant keeps sources and tests side by
//! side.

mod cargo_compete;
mod cph;
mod embedded;
mod given_inputs;
mod lone_test;
mod names;
mod offers;
mod own_outputs;
mod pairs;
mod received;
mod source_files;
mod strays;
mod sublime;

use std::path::{Path, PathBuf};

pub use embedded::Embedded;
pub use given_inputs::GivenInputs;
use names::Names;
pub use offers::add as offer_files;
pub use own_outputs::disown as disown_outputs;
pub use pairs::{Pairs, pair_all};

use super::accounting::{self, Ledger, looks_like_settings};
use super::folder_kinds::{holds_a_tests_files, is_made_by_a_tool, is_test_folder};
use super::formats::is_package;
use super::{Known, folder, load, plain, real, solutions};
use crate::language::{Languages, is_binary};
use crate::model::{Diagnostic, Package};

/// The sources in a folder, or in its Cargo project, that may be solutions.
pub fn sources_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let mut files = folder::entries(folder);
    files.extend(folder::entries(&folder.join("src/bin")));
    files.push(folder.join("src/main.rs"));
    files.retain(|file| {
        !languages.for_file(file).is_empty() && file.is_file() && !names::is_tool(file)
    });
    files
}

/// Whether Competitive Programming Helper keeps the tests of a folder. Each source there is then a
/// problem by itself, and no file beside them is known to be its test.
pub fn has_cph(folder: &Path) -> bool {
    folder.join(".cph").is_dir()
}

/// The problem that is made of the tests that are named after a source, if it has any.
pub fn read(
    source: &Path,
    known: Known,
    embedded: &mut Embedded,
) -> Result<Option<Package>, Diagnostic> {
    let home = home_of(source);
    let siblings = sources_in(&home, known.languages);
    for names in Names::new(source, &siblings).with_shorter() {
        let files = nearby_files(&home, &|folder| names.is_own_folder(folder))?;
        let folders = [&home, &home.join("tests")].map(|parent| folder::child(parent, names.own()));
        let Some(package) = folders.into_iter().flatten().find(|it| is_package(it)) else {
            let problem = read_beside(source, &home, &names, files, known, embedded)?;
            if problem.tests.is_empty() && problem.unmet.is_none() {
                continue;
            }
            return Ok(Some(problem));
        };

        let mut problem = load(&package, None, &[], known, embedded)?;
        if received::is_received(&package) {
            let beside = read_beside(source, &home, &names, files, known, embedded)?;
            return received::join(problem, beside, source, known.languages).map(Some);
        }

        let mut tests = files.iter().filter_map(|file| plain::test_name(file));
        let own_test = tests.find(|test| names.is_own(test));
        problem
            .warnings
            .extend(own_test.map(|test| left_out(source, &test)));
        return Ok(Some(problem));
    }
    Ok(None)
}

/// The tests of one name among the files of a source's home, and in the files of editors.
fn read_beside(
    source: &Path,
    home: &Path,
    names: &Names,
    mut files: Vec<PathBuf>,
    known: Known,
    embedded: &mut Embedded,
) -> Result<Package, Diagnostic> {
    let mut problem = Package::informal(names.shown.clone(), home.into());
    let stray = strays::find(home, &files, names);

    files.retain(|file| plain::test_name(file).is_none_or(|test| names.is_own(&test)));
    let mut ledger = Ledger::default();
    plain::read_files(&mut problem, &mut ledger, &files, known.languages)?;
    own_outputs::disown_with_siblings(&mut problem, source, known.languages);
    problem
        .warnings
        .extend(stray.map(|test| left_out(source, &test)));

    let namesake = source.with_file_name(format!(
        "{}.{}",
        names.shown,
        source.extension().unwrap_or_default().display()
    ));
    let mut tests = cph::read(&namesake, &mut problem, known.languages, embedded)?;
    tests.extend(sublime::read(
        &namesake,
        &mut problem,
        &mut ledger,
        embedded,
    )?);
    tests.extend(cargo_compete::read(
        names.own(),
        &mut problem,
        &mut ledger,
        embedded,
    )?);
    tests.append(&mut problem.tests);
    problem.set_tests(tests);

    files.retain(|file| {
        looks_like_settings(&home.join(file)) || names.is_own(&without_extensions(file))
    });
    accounting::settle(
        &mut problem,
        &ledger,
        &files,
        &plain::FORMAT,
        known.languages,
    );
    Ok(problem)
}

/// A file's path up to the first dot in its name.
fn without_extensions(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default();
    file.with_file_name(stem).to_string_lossy().into()
}

/// The warning for a test that may be meant for a source, and is not among its tests.
fn left_out(source: &Path, test: &str) -> Diagnostic {
    let help = "give the test the source's name, or name its folder: `accolade run FOLDER -s FILE`";
    Diagnostic::new(source, format!("is not judged on the test {test}")).with_help(help)
}

/// The problem around a source that has no tests of its own. It lacks the tests that are named
/// after other sources.
pub fn read_around(
    source: &Path,
    known: Known,
    embedded: &mut Embedded,
) -> Result<Package, Diagnostic> {
    let home = home_of(source);
    if is_package(&home) {
        return load(&home, None, &[], known, embedded);
    }

    let names = Names::new(source, &sources_in(&home, known.languages));
    let problem = read_folder(&home, source, &names, known)?;
    if !problem.tests.is_empty() || has_cph(&home) {
        return Ok(problem);
    }

    let current = Path::new(".");
    let is_below = home != current && real(&home).starts_with(real(current));
    match package_above(&home) {
        Some(package) => load(&package, None, &[], known, embedded),
        None if is_below => read_folder(current, source, &names, known)
            .map(|own| if own.tests.is_empty() { problem } else { own }),
        None => Ok(problem),
    }
}

fn read_folder(
    root: &Path,
    source: &Path,
    names: &Names,
    known: Known,
) -> Result<Package, Diagnostic> {
    let name = real(root)
        .file_name()
        .map_or("problem".into(), |name| name.to_string_lossy().into());
    let mut problem = Package::informal(name, root.into());

    if has_cph(root) {
        return Ok(problem);
    }

    // Where problems share a folder, a test with a name of its own is for the problem of that name.
    let mut files = nearby_files(root, &|_| false)?;
    let tests: Vec<_> = files
        .iter()
        .filter_map(|file| plain::test_name(file))
        .collect();
    let is_shared = tests.iter().any(|test| names.is_of_another(test));
    let is_of_another =
        |test: &str| names.is_of_another(test) || (is_shared && names::has_a_problems_name(test));
    let others = tests.iter().find(|test| is_of_another(test));
    problem
        .warnings
        .extend(others.map(|test| left_out(source, test)));

    files.retain(|file| match plain::test_name(file) {
        Some(test) => !is_of_another(&test),
        None => {
            known.languages.for_file(file).is_empty()
                && !names.is_of_another(&without_extensions(file))
        }
    });
    let mut ledger = Ledger::default();
    plain::read_files(&mut problem, &mut ledger, &files, known.languages)?;
    own_outputs::disown_with_siblings(&mut problem, source, known.languages);

    match lone_test::find(root) {
        Some(test) if problem.tests.is_empty() => {
            let mut sources = vec![source.into()];
            sources.extend(sources_in(root, known.languages));
            lone_test::take(&mut problem, test, &sources, known.languages);
        }
        lone => problem
            .warnings
            .extend(lone.map(|test| left_out(source, &test.name))),
    }
    accounting::settle(
        &mut problem,
        &ledger,
        &files,
        &plain::FORMAT,
        known.languages,
    );
    Ok(problem)
}

/// The folder in which a source's tests are looked for: its own, or the one that has `src/` in it.
fn home_of(source: &Path) -> PathBuf {
    let folder = source.parent().unwrap_or(source);
    let is_sources = |part: &Path| part.ends_with("src") || part.ends_with("src/bin");
    let is_rust = source
        .extension()
        .is_some_and(|extension| extension == "rs");
    let real = real(source);
    let sources_index = real.ancestors().skip(1).take(2).position(is_sources);

    let home = if is_rust && let Some(index) = sources_index {
        let levels = real
            .ancestors()
            .skip(1 + index)
            .take_while(|part| is_sources(part))
            .count();
        (0..index + levels).fold(folder.to_owned(), |folder, _| above(&folder))
    } else {
        folder.into()
    };

    if home.as_os_str().is_empty() {
        ".".into()
    } else {
        home
    }
}

/// The parent of a folder, as the user would write it.
fn above(folder: &Path) -> PathBuf {
    match (folder.parent(), folder.file_name()) {
        (Some(parent), Some(_)) => parent.into(),
        _ => folder.join(".."),
    }
}

/// The package that a folder of solutions is in, or belongs to.
fn package_above(home: &Path) -> Option<PathBuf> {
    let folders =
        std::iter::successors(Some(home.to_owned()), |folder| Some(above(folder))).take(4);
    let as_folder = |path: PathBuf| {
        if path.as_os_str().is_empty() {
            ".".into()
        } else {
            path
        }
    };
    folders.map(as_folder).find_map(|folder| {
        if is_package(&folder) {
            Some(folder)
        } else {
            solutions::problem_beside(&above(&above(&folder)), &folder)
        }
    })
}

/// The files in a folder and in its folders of tests. No other folder is entered, since `root` may
/// be the user's home folder.
fn nearby_files(root: &Path, is_own: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = folder::files(root, |folder| {
        let inner = folder.strip_prefix(root).unwrap_or(folder);
        let has_role = folder
            .file_name()
            .and_then(|name| plain::role_of_folder(name.to_str()?))
            .is_some();
        let is_wanted = is_test_folder(folder)
            || has_role
            || inner == Path::new("t")
            || inner.ancestors().any(is_own);
        is_wanted
            && !is_package(folder)
            && !holds_a_tests_files(folder)
            && !is_made_by_a_tool(folder)
    })?;
    files.retain(|file| !(file.ends_with("a.out") && is_binary(&root.join(file))));
    Ok(files)
}
