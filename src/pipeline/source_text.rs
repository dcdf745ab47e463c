//! A solution's source, as much of it as a report keeps.

use std::path::{Path, PathBuf};

use crate::language::{Languages, Project, notebook};
use crate::model::{Program, SourceFile};
use crate::text::excerpt;

const MAX_BYTES: usize = 32 << 10;
const MAX_FILES: usize = 20;

/// The start of each of the program's source files, the main one first.
pub fn read(program: &Program, languages: &Languages) -> Vec<SourceFile> {
    let mut shown = Vec::new();
    let mut room = MAX_BYTES;
    for (name, bytes) in whole_files(program, languages).into_iter().take(MAX_FILES) {
        let kept = &bytes[..bytes.len().min(room)];
        room -= kept.len();
        let mut text = excerpt(kept, MAX_BYTES, 0, MAX_BYTES);
        if kept.len() < bytes.len() {
            text += "\n…";
        }
        shown.push(SourceFile {
            name: name.to_string_lossy().into(),
            text,
        });
    }
    shown
}

/// The program's source files, the main one first. There are none if they cannot be read.
pub fn whole_files(program: &Program, languages: &Languages) -> Vec<(PathBuf, Vec<u8>)> {
    let Program::Source(source) = program else {
        return Vec::new();
    };
    let real = source.path.canonicalize();
    if !real.is_ok_and(|real| source.may_use(&real)) {
        return Vec::new();
    }

    // Data files are left out, since tests may be in a folder that is the program.
    let is_data = |path: &Path| {
        !languages
            .all()
            .iter()
            .any(|language| language.may_import(path))
    };
    let is_left_out = |path: &Path| is_data(path) && !notebook::is_notebook(path);
    let Ok(project) = Project::read(source, languages, &is_left_out) else {
        return Vec::new();
    };
    let mut files: Vec<_> = project
        .files
        .into_iter()
        .filter(|(name, _)| !is_data(name))
        .collect();
    files.sort_by_key(|(name, _)| *name != project.main);
    files
}
