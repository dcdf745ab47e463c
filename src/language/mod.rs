//! What a program is written in, which files belong to it, and which tools build and run it.

mod binary;
mod error;
mod files;
mod imports;
mod java;
mod overlay;
mod project;
mod table;
mod tool;

pub use binary::{Shebang, is_dynamic, is_elf, is_native, libraries, loaded_size};
pub use error::ProjectError;
pub use imports::with_imports;
pub use project::Project;
pub use table::{Language, Languages};
pub use tool::Tool;
