//! The table of package formats.

use std::ffi::OsStr;
use std::path::Path;

use super::folder::child;
use super::format::Format;
use super::paths::lower_case_name;
use super::{classroom, kattis, library_checker, olympiad, plain, polygon};

/// All formats. The first that recognises a folder reads it.
const FORMATS: [&Format; 7] = [
    &kattis::FORMAT,
    &polygon::FORMAT,
    &library_checker::FORMAT,
    &olympiad::CMS,
    &olympiad::TPS,
    &classroom::FORMAT,
    &plain::FORMAT,
];

/// The format of a problem's folder. One that none recognises is plain.
pub fn for_folder(root: &Path) -> &'static Format {
    FORMATS
        .into_iter()
        .find(|format| (format.recognises)(root))
        .unwrap_or(&plain::FORMAT)
}

/// Whether some format recognises the folder.
pub fn is_package(folder: &Path) -> bool {
    FORMATS.iter().any(|format| (format.recognises)(folder))
}

pub fn has_marker(folder: &Path) -> bool {
    FORMATS
        .iter()
        .any(|format| child(folder, format.marker).is_some())
}

/// Whether a file has the name that marks a package of some format.
pub fn is_marker(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    let markers = FORMATS.iter().map(|format| format.marker);
    markers
        .chain([kattis::DOMJUDGE_FILE])
        .any(|marker| name.eq_ignore_ascii_case(marker))
}

/// Whether a file may hold settings, in any format.
pub fn is_settings_file(file: &Path) -> bool {
    let name = lower_case_name(file);
    FORMATS
        .iter()
        .flat_map(|format| format.settings_files)
        .any(|end| name.ends_with(end))
}

/// Whether a name that starts with a dot is the full name of a settings file, and so is not junk.
pub fn is_hidden_settings_file(name: &OsStr) -> bool {
    FORMATS
        .iter()
        .flat_map(|format| format.settings_files)
        .any(|known| name.eq_ignore_ascii_case(known))
}
