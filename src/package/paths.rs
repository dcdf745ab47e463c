//! Rules about paths and names that all readers share.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use crate::model::InvalidValue;

/// The name of a file that takes the place of stdin or stdout.
pub fn scratch_file_name(name: &str) -> Result<String, InvalidValue> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
    if !is_plain {
        return Err(InvalidValue::new(format!(
            "`{name}` must be a file's name, without a folder"
        )));
    }
    Ok(name.into())
}

/// Whether a pattern matches the name of a test or a solution, or a folder that it is in.
pub fn matches_name_or_folder(pattern: &globset::GlobMatcher, name: &str) -> bool {
    Path::new(name)
        .ancestors()
        .any(|part| !part.as_os_str().is_empty() && pattern.is_match(part))
}

/// Whether a relative path leads to something below the folder that it starts from.
pub fn stays_within(path: &Path) -> bool {
    path.file_name().is_some()
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// An absolute path that has a last part. A folder keeps the name that the user sees, even if it is
/// a link.
pub fn real(path: &Path) -> PathBuf {
    let resolved = if path.file_name().is_some() {
        std::path::absolute(path)
    } else {
        path.canonicalize()
    };
    resolved.unwrap_or_else(|_| path.into())
}

/// Puts parent folders in front of equal names until they differ.
pub fn tell_apart(names: &mut [&mut String], paths: &[PathBuf]) {
    let depths = paths.iter().map(|path| path.components().count());
    for _ in 0..depths.max().unwrap_or(0) {
        let mut counts = HashMap::<String, usize>::new();
        for name in names.iter() {
            *counts.entry(name.to_string()).or_default() += 1;
        }

        for (name, path) in names
            .iter_mut()
            .zip(paths)
            .filter(|(name, _)| counts[name.as_str()] > 1)
        {
            if let Some(folder) = path
                .ancestors()
                .nth(name.split('/').count())
                .and_then(Path::file_name)
            {
                name.insert_str(0, &format!("{}/", folder.display()));
            }
        }
    }
}

/// The name that a problem gets from its folder.
pub fn folder_name(root: &Path) -> String {
    match real(root).file_name() {
        Some(name) => name.to_string_lossy().into(),
        None => "problem".into(),
    }
}

/// The last part of a path, in lower case.
pub fn lower_case_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

/// A path with a further extension. A test's name may have dots of its own.
pub fn with_ending(stem: &Path, extension: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(".");
    path.push(extension);
    path.into()
}

/// A path up to the first dot in its last part.
pub fn bare_stem(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(name.split('.').next().unwrap_or_default())
}
