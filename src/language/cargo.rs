//! Which Rust files are binaries of a Cargo project.

use std::path::{Path, PathBuf};

use crate::model::Source;
use crate::text;

const MANIFEST: &str = "Cargo.toml";

/// The manifest of the project that a source may be a binary of. Its dependencies are fetched from
/// the network, so only a program that the user has named has one.
pub fn cargo_manifest(source: &Source) -> Option<PathBuf> {
    let allows_rust = source.overlay.languages.is_empty()
        || source.overlay.languages.iter().any(|code| code == "rust");
    if !source.is_named
        || source.boundary.is_some()
        || source.overlay.calls_solution()
        || !allows_rust
    {
        return None;
    }

    let real = source.path.canonicalize().ok()?;
    if !text::has_extension(&real, &["rs"]) {
        return None;
    }

    let has_manifest = |folder: &Path| folder.join(MANIFEST).is_file();
    let depth = real.ancestors().position(has_manifest)?;
    let root = real.ancestors().nth(depth)?;

    let inner = real.strip_prefix(root).ok()?;
    let is_in_usual_place = inner == Path::new("src/main.rs") || inner.starts_with("src/bin");
    if !is_in_usual_place && !listed_binaries(root).is_some_and(|paths| paths.contains(&real)) {
        return None;
    }

    // The path keeps the user's spelling, unless a link makes that lead elsewhere.
    if let Some(folder) = source.path.ancestors().nth(depth)
        && let Ok(found) = folder.join(MANIFEST).canonicalize()
        && found.parent() == Some(root)
    {
        return Some(folder.join(MANIFEST));
    }
    Some(root.join(MANIFEST))
}

/// The paths in the `[[bin]]` tables of a project's manifest.
fn listed_binaries(root: &Path) -> Option<Vec<PathBuf>> {
    let text = text::read_settings(&root.join(MANIFEST)).ok()?;
    let manifest: toml::Table = text.parse().ok()?;

    let targets = manifest.get("bin")?.as_array()?.iter();
    let paths = targets.filter_map(|target| target.get("path")?.as_str());
    Some(paths.map(|path| root.join(path)).collect())
}
