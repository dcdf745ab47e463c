//! A build that failed because a library is missing, which is not the program's fault.

use std::path::PathBuf;

use super::BuildError;
use crate::language::{Project, lack_in_build};
use crate::launch::Failure;

pub const HEADER_HINT: &str = "\nhint: `-I DIR` names a folder with further headers";

/// The error for a build of `project` that failed with `error`. What `driver_files` import is left
/// to the driver's control, as it may be a part of the solution.
pub(super) fn explain(
    error: BuildError,
    project: &Project,
    driver_files: &[PathBuf],
) -> BuildError {
    let BuildError::Rejected(message) = &error else {
        return error;
    };
    let Some(lack) = lack_in_build(message, &project.files) else {
        return error;
    };
    if lack.is_imported_by(driver_files) {
        return error;
    }

    let hint = if lack.is_header { HEADER_HINT } else { "" };
    let failure = Failure::LacksLibrary(lack.library.to_string());
    BuildError::Unavailable(format!("{failure}:\n{message}{hint}"))
}
