//! Lays out the copy of a build in which a solution runs.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use super::warnings::WARNINGS;
use crate::cache::files_of_build;
use crate::language::{Languages, Project, Spellings, is_binary};
use crate::launch::{Executable, OwnFolder};
use crate::syntax::{Code, Family, paths};
use crate::text::has_extension;

/// The longest name that file systems take.
const MAX_NAME_BYTES: usize = 255;
/// The folders whose files Maven, Gradle and IDEs put on the class path, the likeliest first.
const RESOURCE_FOLDERS: [&str; 2] = ["src/main/resources", "src"];

/// The own folder of a project that has been built as `executable`.
pub fn of(project: &Project, executable: &Executable, table: &Languages) -> OwnFolder {
    let language = project.languages[0];
    let is_one_file = project.files.len() == 1;
    let Some(build) = &executable.folder else {
        return OwnFolder::default();
    };
    if is_one_file && !language.is_interpreted() {
        return OwnFolder::default();
    }

    let words = executable.argv.iter().map(PathBuf::from);
    let machine_code: BTreeSet<_> = words
        .filter(|path| path.starts_with(build) && is_binary(path))
        .collect();
    let is_needed = |name: &Path, path: &Path| {
        let is_by_product = is_one_file || name == WARNINGS || has_extension(name, &["o"]);
        !machine_code.contains(path) && (project.files.contains_key(name) || !is_by_product)
    };
    let names = project.files.keys().cloned();
    let mut own = OwnFolder {
        files: files_of_build(build)
            .filter(|(name, path)| is_needed(name, path))
            .collect(),
        code: names.filter(|name| table.is_code(name)).collect(),
        data: BTreeSet::new(),
        machine_code,
        start: project.home.clone().unwrap_or_default(),
        main_folder: project.main.parent().unwrap_or(Path::new("")).into(),
    };
    if is_one_file {
        return own;
    }

    let mut strings = BTreeSet::new();
    let mut inputs = BTreeSet::new();
    for name in &own.code {
        let code = Code::new(&project.files[name], language.family);
        strings.extend(paths::strings(&code));
        inputs.extend(paths::redirected_inputs(&code));
    }

    let mut data: Vec<_> = project.files.keys().cloned().collect();
    data.retain(|name| !own.code.contains(name));
    // Many programs read such a file, their author's own test, in place of stdin if it exists.
    for name in data.extract_if(.., |name| paths::may_name(&inputs, name)) {
        own.files.remove(&name);
    }

    own.data = data
        .iter()
        .filter_map(|name| own.files.get(name))
        .cloned()
        .collect();
    if project.home.is_some() && climbs_to_data(&own.main_folder, &strings, &data) {
        own.start.clone_from(&own.main_folder);
    }
    offer_data_beside_main(&mut own, &data);
    if matches!(language.family, Family::Java | Family::Kotlin) {
        offer_resources(&mut own, &data);
    }
    offer_as_written(&mut own, &strings, &data);
    own
}

/// Whether a string such as `../data/` leads from a folder to data, and so shows where the program
/// is meant to start.
fn climbs_to_data(folder: &Path, strings: &BTreeSet<String>, data: &[PathBuf]) -> bool {
    let parts = data.iter().flat_map(|name| name.ancestors());
    let parts: BTreeSet<_> = parts.map(PathBuf::from).collect();
    let spellings = Spellings::new(parts.iter().filter(|part| !folder.starts_with(part)));

    let mut climbing = strings.iter().filter(|string| string.starts_with(".."));
    climbing.any(|string| spellings.find(folder, string).is_some())
}

/// A program in `src` may have been started there, or in the folder above.
fn offer_data_beside_main(own: &mut OwnFolder, data: &[PathBuf]) {
    for name in data {
        if let Ok(inner) = name.strip_prefix(&own.main_folder) {
            offer(own, name, own.start.join(inner));
        }
    }
}

fn offer_resources(own: &mut OwnFolder, data: &[PathBuf]) {
    for resources in RESOURCE_FOLDERS {
        for name in data {
            let folder = name.ancestors().find(|folder| folder.ends_with(resources));
            if let Some(inner) = folder.and_then(|folder| name.strip_prefix(folder).ok()) {
                offer(own, name, inner.into());
            }
        }
    }
}

/// Offers each data file under the name by which a source opens it, where that worked only on
/// Windows, or only from a folder above the main file's.
fn offer_as_written(own: &mut OwnFolder, strings: &BTreeSet<String>, data: &[PathBuf]) {
    let spellings = Spellings::new(data.iter());
    let main_folder = own.main_folder.clone();
    let stays_inside = |string: &&String| {
        let mut parts = Path::new(string).components();
        string.len() <= MAX_NAME_BYTES
            && parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };

    // Once for each file, or a source could have it copied any number of times.
    let mut offered = HashSet::new();
    for string in strings.iter().filter(stays_inside) {
        let mut folders = main_folder.ancestors();
        let written = own.start.join(string.trim_start_matches("./"));
        if let Some(name) = folders.find_map(|folder| spellings.find(folder, string))
            && !own.files.contains_key(&written)
            && offered.insert(name)
        {
            offer(own, name, written.components().collect());
        }
    }
}

/// Gives a file a further name, unless another file or folder is in the way.
fn offer(own: &mut OwnFolder, name: &Path, further: PathBuf) {
    let next = own.files.range(further.clone()..).next();
    let is_taken = next.is_some_and(|(other, _)| other.starts_with(&further))
        || further.ancestors().any(|part| own.files.contains_key(part));
    if !is_taken && let Some(path) = own.files.get(name).cloned() {
        own.files.insert(further, path);
    }
}
