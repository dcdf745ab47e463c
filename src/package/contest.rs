//! The time limit that a contest's list of problems gives one of them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::archive::Archive;
use super::folder::child;
use super::solutions::set_folder;
use super::text_file::read_text;
use super::yaml::{Yaml, scalar};
use crate::model::{Diagnostic, Package, Setting, Settings, parse_time};
use crate::text::has_extension;

const LISTS: [&str; 2] = ["problems.yaml", "problems.json"];
const KEYS: [&str; 2] = ["time_limit", "timelimit"];

/// A time limit, and where it is stated.
pub struct StatedTime {
    pub time: Duration,
    pub origin: String,
}

/// The limit in the list beside the problem or its zip, or beside the `problems/` that it is in, as
/// in the ICPC's contest package.
pub fn time_limit(problem: &Package) -> Result<Option<StatedTime>, Diagnostic> {
    let mut ids = vec![problem.name.clone()];
    let mut folders = vec![problem.root.join("..")];
    folders.extend(set_folder(&problem.root));

    if Archive::is_zip(&problem.location) {
        let zip = &problem.location;
        ids.extend(zip.file_stem().map(|stem| stem.to_string_lossy().into()));
        folders.push(zip.with_file_name("."));
        folders.extend(set_folder(zip));
    }

    let lists_in = |folder: &PathBuf| LISTS.map(|name| child(folder, name));
    for path in folders.iter().flat_map(lists_in).flatten() {
        if let Some(time) = listed_time(&path, &ids)? {
            let name = path.file_name().unwrap_or_default().display();
            let origin = format!("the contest's {name}");
            return Ok(Some(StatedTime { time, origin }));
        }
    }
    Ok(None)
}

/// Gives that limit to a problem that states none of its own.
pub fn apply_time_limit(problem: &mut Package) -> Result<(), Diagnostic> {
    if problem.origins.contains_key(&Setting::TimeLimit) {
        return Ok(());
    }
    let Some(stated) = time_limit(problem)? else {
        return Ok(());
    };

    let settings = Settings {
        time_limit: Some(stated.time),
        ..Settings::default()
    };
    let applied = settings.apply(problem, &stated.origin);
    applied.map_err(|why| Diagnostic::new(&problem.root, why))
}

/// The limit of the entry that has the first of these ids that is listed.
fn listed_time(path: &Path, ids: &[String]) -> Result<Option<Duration>, Diagnostic> {
    // A file of this name may be for something else, and then need not be readable.
    let text = read_text(path)?;
    if !KEYS.iter().any(|key| text.contains(key)) {
        return Ok(None);
    }

    let is_json = has_extension(path, &["json"]);
    let file = Yaml::read(path, |text| {
        if is_json {
            text.replace('\t', " ")
        } else {
            text
        }
    })?;

    let entries = file.root.as_array().map_or(&[][..], Vec::as_slice);
    let entry_with = |id: &String| {
        let has_id = |entry: &&Value| scalar(&entry["id"]).as_ref() == Some(id);
        entries.iter().find(has_id)
    };
    let entry = ids.iter().find_map(entry_with);
    let time = entry.and_then(|entry| KEYS.iter().find_map(|key| scalar(&entry[*key])));
    time.map(|time| parse_time(&time).map_err(|why| file.fault("time_limit", why)))
        .transpose()
}
