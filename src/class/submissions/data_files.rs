//! Which of a contestant's other files are in the folder that their program runs in.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::kinds::Kind;
use super::upload::HandedFile;
use crate::language::GO_MODULE;
use crate::model::{DataFiles, MIB, Package, Source, TaskType};
use crate::package::lower_case_name;
use crate::text::{self, has_extension};

/// What a build leaves. An old one could take the place of a new one.
const PRODUCTS: [&str; 10] = [
    "a", "class", "dll", "exe", "gch", "ilk", "o", "obj", "pdb", "pyc",
];
/// What is written for the teacher. Each test would pay for its copy.
const REPORTS: [&str; 9] = [
    "doc", "docx", "md", "mov", "mp4", "odt", "pdf", "pptx", "rtf",
];

/// The most that comes along of files that no source names.
const MAX_UNNAMED_FILES: usize = 2000;
const MAX_UNNAMED_BYTES: u64 = 32 * MIB;

/// Gives a program its data files and the folder that it starts in. `code` are its sources and
/// headers, and `around` all files that it may use.
pub fn add<'a, 'b: 'a>(
    source: &mut Source,
    code: &[&HandedFile],
    around: impl Iterator<Item = &'a HandedFile<'b>>,
    problem: &Package,
) {
    let is_data = |file: &&HandedFile| match file.kind {
        Kind::Other => !has_extension(&file.path, &PRODUCTS),
        // An archive or a text with code in it may be data too.
        Kind::Unusable(_) => {
            file.damage.is_none() && !file.path.is_symlink() && file.path.is_file()
        }
        _ => false,
    };
    let mut data: Vec<_> = around.filter(is_data).map(|file| &*file.path).collect();
    if data.is_empty() {
        return;
    }
    let Some(folder) = source.path.parent() else {
        return;
    };

    let texts = code.iter().flat_map(|file| text::read_settings(&file.path));
    let text = texts.collect::<String>().to_lowercase();
    let is_named = |path: &Path| text.contains(&lower_case_name(path));

    let home = if has_fixed_layout(problem) {
        let suite = problem.overlay.suite.as_ref();
        let folder = suite.map_or(folder, |suite| suite.home_of(&source.path));
        data.retain(|path| path.starts_with(folder) || is_resource(path));
        data.retain(|path| !is_the_drivers(path, folder, problem));
        None
    } else {
        let home = home_of(folder, source, &data);
        let at_home = data.iter().filter(|path| path.starts_with(home));
        let names_at_home: HashSet<_> = at_home.map(|path| lower_case_name(path)).collect();
        data.retain(|path| {
            path.starts_with(home)
                || (is_named(path) && !names_at_home.contains(&lower_case_name(path)))
        });
        Some(home.to_owned())
    };

    let (named, unnamed): (Vec<_>, Vec<_>) = data.into_iter().partition(|path| is_named(path));
    let named: Vec<_> = named.into_iter().map(PathBuf::from).collect();
    let mut paths = named.clone();
    paths.extend(smallest_of(unnamed).into_iter().map(PathBuf::from));
    if !paths.is_empty() {
        source.data = Some(Box::new(DataFiles { paths, named, home }));
    }
}

/// Whether the problem's own code or pipes are put beside the main file, which must then be in the
/// folder that the program starts in.
fn has_fixed_layout(problem: &Package) -> bool {
    problem.overlay.calls_solution()
        || !problem.overlay.include.is_empty()
        || matches!(problem.spec.task, TaskType::Communication { .. })
}

/// The folder that a program is started in: that of its Go module, the one that holds its `src`, or
/// else `folder`, which holds its main file.
fn home_of<'a>(folder: &'a Path, source: &Source, data: &[&Path]) -> &'a Path {
    let around = || folder.ancestors().take_while(|above| source.may_use(above));
    let module = around().find(|above| data.contains(&&*above.join(GO_MODULE)));
    let project = around().find(|above| folder.starts_with(above.join("src")));
    module.or(project).unwrap_or(folder)
}

fn is_resource(path: &Path) -> bool {
    let mut folders = path.ancestors();
    folders.any(|folder| folder.ends_with("src/main/resources"))
}

/// Whether the driver has a file in the same place, which a contestant's copy must not replace.
fn is_the_drivers(path: &Path, folder: &Path, problem: &Package) -> bool {
    match (&problem.overlay.driver, path.strip_prefix(folder)) {
        (Some(driver), Ok(name)) => driver.path.join(name).exists(),
        _ => false,
    }
}

/// As many as fit of the files that a program may open by a name that it computes.
fn smallest_of(mut files: Vec<&Path>) -> Vec<&Path> {
    let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
    files.retain(|path| !has_extension(path, &REPORTS));
    files.sort_by_cached_key(|path| size(path));
    files.truncate(MAX_UNNAMED_FILES);

    let mut bytes = 0;
    files.retain(|path| {
        bytes += size(path);
        bytes <= MAX_UNNAMED_BYTES
    });
    files
}
