//! What a package adds to a program, and demands of it.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::files::Files;
use super::{Language, ProjectError};
use crate::model::{Overlay, show_size};

pub fn code(language: &Language) -> &str {
    match &*language.id {
        "python" | "pypy" => "python3",
        "shell" => "bash",
        id => id,
    }
}

pub fn included_folder<'a>(overlay: &'a Overlay, language: &Language) -> Option<&'a PathBuf> {
    overlay.include.get(code(language)).or(overlay.include.get("default"))
}

pub fn check_demands(overlay: &Overlay, language: &Language, files: &Files) -> Result<(), ProjectError> {
    if !overlay.languages.is_empty() && !overlay.languages.iter().any(|allowed| allowed == code(language)) {
        return Err(ProjectError::Forbidden(format!("the problem allows only: {}", overlay.languages.join(", "))));
    }
    match overlay.code_bytes.filter(|&limit| files.values().map(|content| content.len() as u64).sum::<u64>() > limit) {
        Some(limit) => Err(ProjectError::Forbidden(format!("the problem allows at most {} of code", show_size(limit)))),
        None => Ok(()),
    }
}

pub fn fill_constants<'a>(contents: impl Iterator<Item = &'a mut Vec<u8>>, overlay: &Overlay) {
    for content in contents.filter(|content| content.contains_str("{{")) {
        for (name, value) in &overlay.constants {
            *content = content.replace(format!("{{{{{name}}}}}"), value);
        }
    }
}
