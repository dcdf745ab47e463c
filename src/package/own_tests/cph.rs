//! The `.prob` files of the editor extension Competitive Programming Helper.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::embedded::Embedded;
use super::offers;
use crate::language::Languages;
use crate::model::{Diagnostic, MIB, NamedFiles, Package, Setting, Settings, Test};
use crate::package::text_file::{parse_json, read_text};
use crate::package::{real, scratch_file_name};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Keys {
    name: Option<String>,
    interactive: bool,
    /// In MiB.
    memory_limit: Option<u32>,
    /// In milliseconds.
    time_limit: Option<u32>,
    tests: Vec<TestKeys>,
    src_path: PathBuf,
    custom_checker_path: Option<String>,
    input: Option<StreamKeys>,
    output: Option<StreamKeys>,
}

/// Where the problem's judge puts the input, or looks for the output.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StreamKeys {
    file_name: Option<String>,
}

#[derive(Deserialize)]
struct TestKeys {
    input: String,
    #[serde(default)]
    output: String,
}

/// Gives the source's tests, and applies their limits to the problem.
pub fn read(
    source: &Path,
    problem: &mut Package,
    languages: &Languages,
    embedded: &mut Embedded,
) -> Result<Vec<Test>, Diagnostic> {
    let mut found = files_of(source)
        .into_iter()
        .map(|path| Ok((parse_json(&path, &read_text(&path)?)?, path)))
        .collect::<Result<Vec<(Keys, _)>, Diagnostic>>()?;

    // The name holds a hash of the source's path, so a folder that was moved has several.
    let is_here = |keys: &Keys| keys.src_path == real(source);
    found.sort_by_key(|(keys, path)| {
        (
            is_here(keys),
            path.metadata().and_then(|file| file.modified()).ok(),
        )
    });
    let Some((keys, path)) = found.pop() else {
        return Ok(Vec::new());
    };
    if !found.is_empty() && !is_here(&keys) {
        problem.warnings.push(Diagnostic::new(
            &path,
            "is the newest of several files for this source, and is used",
        ));
    }

    let settings = Settings {
        time_limit: keys
            .time_limit
            .filter(|&limit| limit > 0)
            .map(|limit| Duration::from_millis(limit.into())),
        memory_limit: keys
            .memory_limit
            .filter(|&limit| limit > 0)
            .map(|limit| u64::from(limit) * MIB),
        ..Settings::default()
    };
    settings
        .apply(problem, "cph")
        .map_err(|why| Diagnostic::new(&path, why))?;

    offers::add_stated(problem, named_files(&keys, &path)?, source, languages);

    problem.format = "cph".into();
    problem.title = keys.name;
    if keys.interactive {
        problem.unmet = Some((
            Setting::Interactor,
            Diagnostic::new(&path, "says that the problem is interactive"),
        ));
    } else if keys
        .custom_checker_path
        .is_some_and(|checker| !checker.is_empty())
    {
        problem.unmet = Some((
            Setting::Checker,
            Diagnostic::new(&path, "names a checker for cph, which cannot be run"),
        ));
    }

    let test = |(test, number): (&TestKeys, usize)| {
        let answer = Some(&*test.output).filter(|answer| !answer.trim().is_empty());
        embedded.test(&path, format!("cph/{number}"), &test.input, answer)
    };
    // The extension starts every problem with a blank test.
    let is_filled =
        |(test, _): &(&TestKeys, usize)| !(test.input.is_empty() && test.output.is_empty());
    keys.tests
        .iter()
        .zip(1..)
        .filter(is_filled)
        .map(test)
        .collect()
}

/// The files that the problem's judge uses.
fn named_files(keys: &Keys, path: &Path) -> Result<NamedFiles, Diagnostic> {
    let name_in = |stream: &Option<StreamKeys>| {
        match stream.as_ref().and_then(|it| it.file_name.as_deref()) {
            // Old problems of Codeforces give their streams as files.
            None | Some("" | "stdin" | "stdout") => Ok(None),
            Some(name) => scratch_file_name(name)
                .map(Some)
                .map_err(|why| Diagnostic::new(path, why)),
        }
    };
    Ok(NamedFiles {
        input: name_in(&keys.input)?,
        output: name_in(&keys.output)?,
    })
}

/// The files `.cph/.NAME_HASH.prob` of a source. Some versions leave out the hash.
fn files_of(source: &Path) -> Vec<PathBuf> {
    let own = source.file_name().unwrap_or_default().to_string_lossy();
    let is_its = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let rest = name
            .trim_start_matches('.')
            .strip_prefix(&*own)
            .and_then(|rest| rest.strip_suffix(".prob"));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    };

    let entries = source
        .with_file_name(".cph")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    entries.map(|entry| entry.path()).filter(is_its).collect()
}
