//! How much room a solution gets in its scratch folder.

use walkdir::WalkDir;

use super::Case;
use crate::launch::{Executable, Quota};
use crate::model::MIB;

/// A solution's scratch space, on top of the output limit, its own files and the test's.
const SOLUTION_SCRATCH: u64 = 64 * MIB;

pub fn solution_quota(solution: &Executable, case: Case) -> Quota {
    let Case { spec, test } = case;
    let own = &solution.own_folder;
    let mut stored: Vec<_> = own.places().iter().flat_map(|_| &test.files).collect();
    if spec.task.input_file().is_some() {
        stored.push(&test.input);
    }
    if let Some(offered) = case.offered_files() {
        stored.extend(std::iter::repeat_n(&test.input, offered.inputs.len()));
    }
    if case.has_input_placeholder(solution) {
        stored.push(&test.input);
    }
    if let Some(command) = &test.command {
        stored.extend(command.files.values());
        stored.extend(std::iter::repeat_n(&test.input, command.input_names.len()));
    }

    let entries = stored
        .into_iter()
        .flat_map(|path| WalkDir::new(path).follow_links(true));
    let stored_bytes: u64 = entries
        .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()))
        .sum();

    // Rounded, so that tests of about the same size can share a sandbox.
    let scratch_bytes =
        spec.limits.output + SOLUTION_SCRATCH + stored_bytes.next_multiple_of(SOLUTION_SCRATCH);
    Quota {
        scratch_bytes: scratch_bytes + own.bytes(),
        extra_entries: own.entries(),
        ..Quota::JURY
    }
}
