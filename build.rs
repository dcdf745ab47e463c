//! Hashes the source. Two builds of one version number may judge differently, so workers go by this too.

use std::error::Error;

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = blake3::Hasher::new();
    for entry in WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.path().extension().is_some_and(|ending| ending == "rs" || ending == "toml") {
            hasher.update(&std::fs::read(entry.path())?);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SOURCE_HASH={}", &hasher.finalize().to_hex()[..8]);
    Ok(())
}
