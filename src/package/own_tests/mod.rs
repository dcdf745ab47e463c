//! The problem that a source file is meant for, where a contestant keeps sources and tests side by
//! side.

mod cargo_compete;
mod cph;
mod embedded;
mod given_inputs;
mod home;
mod lone_test;
mod names;
mod offers;
mod own_outputs;
mod pairs;
mod received;
mod source_files;
mod sources;
mod strays;
mod sublime;

use std::path::{Path, PathBuf};

pub use embedded::Embedded;
pub use given_inputs::{GivenInputs, take_out_inputs};
use home::{home_of, package_above};
use names::Names;
pub use offers::add as offer_files;
pub use own_outputs::discard as discard_own_outputs;
pub use pairs::{Pairs, pair_all};
pub use sources::{is_source_file, sources_in};

use super::accounting::{self, Ledger, looks_like_settings};
use super::folder_kinds::{holds_a_tests_files, is_made_by_a_tool, is_test_folder};
use super::formats::is_package;
use super::paths::bare_stem;
use super::{Known, folder, folder_name, load, plain, real};
use crate::model::{Diagnostic, Package};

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
    own_outputs::discard_with_siblings(&mut problem, source, known.languages);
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
        looks_like_settings(&home.join(file)) || names.is_own(&bare_stem(file).to_string_lossy())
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
    let mut problem = Package::informal(folder_name(root), root.into());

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
                && !names.is_of_another(&bare_stem(file).to_string_lossy())
        }
    });
    let mut ledger = Ledger::default();
    plain::read_files(&mut problem, &mut ledger, &files, known.languages)?;
    own_outputs::discard_with_siblings(&mut problem, source, known.languages);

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
    files.retain(|file| !folder::is_compiled_a_out(root, file));
    Ok(files)
}
