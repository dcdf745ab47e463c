//! Notices a program that mixes up its standard streams and named files.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::pass::{MixUp, Pass};
use super::working_folder::place_of;
use crate::cache::files_of_build;
use crate::sandbox::Input;

/// A file of a build that is larger than this is assumed not to be a source.
const MAX_SOURCE_BYTES: u64 = 256 << 10;

static INPUT_FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["']([\w.-]+\.(?:in|txt|inp|dat))["']"#).expect("the pattern is tested")
});

/// The mix-up that may explain a failed run. `has_printed` says whether it wrote to stdout.
pub fn find(pass: &Pass, stdin: &Input, has_printed: bool) -> Option<MixUp> {
    let case = pass.job.case;
    let uses_other_files = case.test.command.is_some()
        || !case.test.expected.files.is_empty()
        || case.names_input(&pass.job.programs.solution);
    if uses_other_files {
        return None;
    }

    let task = &case.spec.task;
    let has_input_file = case.offered_files().is_some_and(|it| !it.inputs.is_empty());
    let of_input = match task.input_file() {
        Some(name) if never_names(pass, name) => Some(MixUp::ReadsStdin(name.into())),
        None if stdin.is_unread() && !has_input_file => {
            absent_input_file(pass).map(MixUp::ReadsFile)
        }
        _ => None,
    };

    of_input.or_else(|| match task.output_file() {
        Some(name) if has_printed && !is_in_scratch(pass, name) => {
            Some(MixUp::WritesStdout(name.into()))
        }
        None if !has_printed => written_file(pass).map(MixUp::WritesFile),
        _ => None,
    })
}

/// The contents of the small files of the solution's build, which include its sources.
fn sources(pass: &Pass) -> Vec<Vec<u8>> {
    let folder = &pass.job.programs.solution.folder;
    let files = folder.iter().flat_map(|folder| files_of_build(folder));
    let is_small = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|found| found.len() <= MAX_SOURCE_BYTES)
    };

    files
        .map(|(_, path)| path)
        .filter(is_small)
        .flat_map(std::fs::read)
        .collect()
}

fn never_names(pass: &Pass, name: &str) -> bool {
    // A program may put the name together from its parts, or get it as an argument.
    let extension = name.rfind('.').map_or(name, |dot| &name[dot..]);
    let names = |source: &Vec<u8>| {
        source.contains_str(name) || source.contains_str(format!("{extension}\""))
    };

    let sources = sources(pass);
    !sources.is_empty() && !sources.iter().any(names) && pass.job.case.arguments().next().is_none()
}

fn absent_input_file(pass: &Pass) -> Option<String> {
    sources(pass).iter().find_map(|source| {
        let text = source.to_str_lossy();
        let mut names = INPUT_FILE_NAME
            .captures_iter(&text)
            .map(|found| found[1].to_owned());
        names.find(|name| !is_in_scratch(pass, name))
    })
}

fn is_in_scratch(pass: &Pass, name: &str) -> bool {
    pass.sandboxes
        .solution
        .scratch()
        .open(&place_of(name, &pass.job.programs.solution, pass.job.case))
        .is_ok_and(|file| file.is_some())
}

/// A file in the working folder that is neither the test's nor the program's own.
fn written_file(pass: &Pass) -> Option<PathBuf> {
    let case = pass.job.case;
    let own = &pass.job.programs.solution.own_folder;
    let input_file = case.spec.task.input_file();
    let is_the_tests = |name: &Path| {
        let holds_it = |given: &PathBuf| given.ends_with(name) || given.join(name).exists();
        let mut offered = case.offered_files().into_iter().flat_map(|it| it.names());
        input_file.is_some_and(|input| name == input)
            || offered.any(|it| name == it)
            || case.test.files.iter().any(holds_it)
    };
    let is_given = |name: &PathBuf| {
        let places = own.places().into_iter();
        let mut within = places.flat_map(|place| name.strip_prefix(place));
        own.files.contains_key(name) || within.any(is_the_tests)
    };

    let files = pass.sandboxes.solution.scratch().files().ok()?;
    files
        .into_iter()
        .find(|name| !name.to_string_lossy().starts_with('.') && !is_given(name))
}
