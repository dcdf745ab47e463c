//! Finds problems and reads them. Every format gives the same [`Package`].

mod accounting;
mod archive;
mod built_in;
mod classroom;
mod contest;
mod discover;
mod finder;
mod folder;
mod folder_kinds;
mod format;
mod formats;
mod found;
mod kattis;
mod library_checker;
mod library_tests;
mod olympiad;
mod own_tests;
mod paths;
mod plain;
mod points;
mod polygon;
mod received;
mod recipes;
mod record;
mod solutions;
#[cfg(test)]
mod tests;
mod text_file;
mod toml_file;
mod writing;
mod yaml;
mod yaml_tree;

use std::path::Path;

pub use archive::{Archive, entry_name, write_entry};
pub use built_in::is_built_in;
pub use finder::{Search, find};
pub use folder::{is_junk, is_no_program, natural_order};
pub use folder_kinds::is_made_by_a_tool;
pub use formats::{is_hidden_settings_file, is_settings_file};
pub use found::Found;
pub use kattis::apply_generated_settings;
pub use library_tests::{find_checkout, names_a_problem};
pub use own_tests::{is_source_file, offer_files};
pub use paths::{lower_case_name, tell_apart};
pub use received::{ReceivedProblem, ReceivedSettings, ReceivedTest};
pub use record::Record;
pub use solutions::{named_solution, own_solution, set_folder};
pub use writing::{add_test, answer_path, check_writable, result_path, write_test_file};

use self::accounting::Ledger;
use self::paths::{folder_name, matches_name_or_folder, real, scratch_file_name, stays_within};
use crate::language::Languages;
use crate::model::{Diagnostic, Package};

/// What a problem's settings may refer to by name.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// The solvers that a problem may give as its reference.
    pub builtins: &'a [&'a str],
    pub languages: &'a Languages,
}

/// Reads a problem in its format. A `problem.toml` changes the settings of any format. `zip` is the
/// one that the folder was unpacked from, and `input_patterns` are those of the command line.
fn load(
    root: &Path,
    zip: Option<&Path>,
    input_patterns: &[String],
    known: Known,
    embedded: &mut own_tests::Embedded,
) -> Result<Package, Diagnostic> {
    let format = formats::for_folder(root);
    if format.has_scoring_rules && !input_patterns.is_empty() {
        let why = "is a contest package, which has its own tests and takes no --inputs";
        return Err(Diagnostic::new(root, why));
    }

    let mut problem = Package {
        name: folder_name(root),
        input_patterns: input_patterns.into(),
        root: root.into(),
        location: zip.unwrap_or(root).into(),
        is_from_contest: format.has_scoring_rules,
        ..Package::default()
    };

    let mut ledger = Ledger::default();
    (format.read)(&mut problem, &mut ledger, formats::is_package, embedded)?;
    contest::apply_time_limit(&mut problem)?;
    let settings_file = folder::child(root, plain::SETTINGS_FILE);
    if let Some(path) = &settings_file {
        plain::read_settings(
            path,
            &mut problem,
            known,
            format.has_scoring_rules,
            embedded,
        )?;
        ledger.add_file(path);
    }
    solutions::add_reference_and_neighbours(&mut problem);

    // A suite has no groups before its cases are listed.
    if let Some(path) = &settings_file
        && problem.overlay.suite.is_none()
    {
        plain::read_expectations(path, &mut problem)?;
    }

    Record::read(root)?.apply(&mut problem);
    if problem.tests.iter().any(|test| test.command.is_some()) {
        let files = plain::files_of(root, formats::is_package)?;
        plain::lay_out_commands(&mut problem, &files, known.languages)?;
    }

    let files = accounting::files_in(root, format)?;
    accounting::settle(&mut problem, &ledger, &files, format, known.languages);
    Ok(problem)
}
