//! From the facts of a run to a verdict. A broken limit outranks the crash that it causes.

use std::path::Path;

use bstr::ByteSlice;

use super::Executable;
use crate::language::loaded_size;
use crate::model::{Limits, Verdict, show_size, show_time};
use crate::sandbox::{Ending, Finished, Stop, largest_allocation};
use crate::text::shortened;

/// Gives nothing if the program ended well within its limits.
pub fn of_run(finished: &Finished, executable: &Executable, limits: Limits) -> Option<(Verdict, String)> {
    let facts = finished.facts;
    let crashed = facts.ending != Ending::Exited(0);
    let has_huge_globals = || loaded_size(Path::new(&executable.words[0])) > largest_allocation();
    let (time, memory) = (show_time(limits.time), show_size(limits.memory));
    Some(match facts.stopped {
        Some(Stop::Output) => (Verdict::Ole, format!("wrote more than {}", show_size(limits.output))),
        Some(Stop::Scratch) => (Verdict::Ole, "filled its scratch folder".into()),
        Some(Stop::Tasks) => (Verdict::Rte, "broke the limit on processes and threads".into()),
        _ if facts.memory > limits.memory + executable.runtime_memory => {
            (Verdict::Mle, format!("used more than {memory}"))
        }
        stopped if stopped == Some(Stop::Cpu) || facts.cpu > limits.time => {
            (Verdict::Tle, format!("used more than {time} of CPU time"))
        }
        Some(Stop::Wall) => {
            let wall = show_time(limits.wall());
            (Verdict::Tle, format!("still running after {wall} of wall time, asleep or waiting for input"))
        }
        _ if !crashed => return None,
        _ if facts.refused_allocation => (Verdict::Mle, format!("asked for far more than {memory} at once")),
        None if matches!(facts.ending, Ending::Signalled(_)) && has_huge_globals() => {
            (Verdict::Mle, format!("its global variables need far more than {memory}"))
        }
        _ => out_of_memory(finished, executable, limits)
            .or_else(|| failed_to_load(finished, executable))
            .unwrap_or((Verdict::Rte, facts.ending.to_string())),
    })
}

/// A binary from another machine may need a library, or a version of one, that this host lacks.
/// The dynamic loader then says so, after the program's name.
fn failed_to_load(finished: &Finished, executable: &Executable) -> Option<(Verdict, String)> {
    let line = finished.stderr.lines().next()?;
    let complaint = line.strip_prefix(executable.words[0].as_encoded_bytes())?.strip_prefix(b": ")?;
    let is_the_loaders = complaint.starts_with(b"error while loading shared libraries")
        || complaint.contains_str("' not found (required by ");
    let is_prebuilt = executable.folder.is_none();
    (is_the_loaders && is_prebuilt)
        .then(|| (Verdict::Je, format!("it cannot start on this host: {}", shortened(complaint, 200))))
}

/// A runtime with a heap limit of its own says so on stderr. If that happens in a second thread,
/// the program may still exit with 0.
pub fn out_of_memory(finished: &Finished, executable: &Executable, limits: Limits) -> Option<(Verdict, String)> {
    let sign = executable.out_of_memory.as_ref().filter(|sign| finished.stderr.contains_str(sign))?;
    Some((Verdict::Mle, format!("needed more than {} ({sign})", show_size(limits.memory))))
}
