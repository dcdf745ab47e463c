//! What a program is written in, which files belong to it, and which tools build and run it.

pub mod assertions;
mod binary;
mod build_flags;
mod cargo;
mod conventions;
mod encoding;
mod entry;
mod error;
mod files;
mod imports;
mod java_siblings;
mod lacking;
mod layout;
mod library_names;
mod make;
pub mod missing_commands;
pub mod newer;
pub mod notebook;
mod outline;
mod overlay;
pub mod own_files;
mod project;
mod spelling;
mod table;
mod tool;

pub use assertions::has_assertions_off_by_default;
pub use binary::{Shebang, is_binary, is_dynamic, is_native, libraries, loaded_size};
pub use build_flags::{
    BuildFlags, CRASH_TRACE_FILE, CRASH_TRACE_SOURCE, environments_include_folders,
};
pub use cargo::cargo_manifest;
pub use conventions::GO_MODULE;
pub use entry::Language;
pub use error::ProjectError;
pub use files::{Files, Paths, is_windows_script, read_files};
pub use imports::{imported_names, with_imports, with_imports_from};
pub use lacking::{lack_in_build, lack_in_run};
pub use make::{is_makefile, language_of_make_project, read_make_project};
pub use outline::{Outline, is_unit_test};
pub use project::Project;
pub use spelling::Spellings;
pub use table::{Languages, unchecked_leaks};
pub use tool::Tool;
