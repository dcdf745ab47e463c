//! Hashes the source, lists the built-in problems, and chooses how the program is linked.

use std::env;
use std::error::Error;
use std::path::Path;

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    // Two builds of one version number may judge differently, so workers go by the source too.
    let mut hasher = blake3::Hasher::new();
    for entry in WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| {
            ["rs", "toml", "java", "py", "c"]
                .iter()
                .any(|known| extension == *known)
        }) {
            hasher.update(&std::fs::read(entry.path())?);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=SOURCE_HASH={}",
        &hasher.finalize().to_hex()[..8]
    );

    list_problems()?;

    // The program starts itself for every sandbox, and relocating its tables would take a third of
    // each start.
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if env::var("CARGO_CFG_TARGET_ENV")? == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    Ok(())
}

/// Writes the table of files that `src/package/built_in.rs` includes.
fn list_problems() -> Result<(), Box<dyn Error>> {
    let mut rows = String::new();
    let walk = WalkDir::new("problems").min_depth(2).max_depth(2);
    for entry in walk.sort_by_file_name() {
        let entry = entry?;
        let path = entry.path();
        let problem = path.parent().and_then(Path::file_name).unwrap_or_default();
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if path.is_dir() {
            println!("cargo::warning={path:?} is a folder, so the built-in problem lacks it");
            continue;
        }

        let source = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
        rows += &format!("({problem:?}, {name:?}, include_bytes!({source})),\n");
    }

    println!("cargo::rerun-if-changed=problems");
    let table = Path::new(&env::var("OUT_DIR")?).join("problems.rs");
    Ok(std::fs::write(table, format!("&[\n{rows}]"))?)
}
