//! From the facts of a run to a verdict. A broken limit outranks the crash that it causes.

use std::path::Path;

use bstr::ByteSlice;

use super::Executable;
use crate::language::{is_dynamic, loaded_size};
use crate::model::{Isolation, Limits, Verdict, show_size, show_time};
use crate::sandbox::{ExitStatus, Finished, Stop, address_space_cap, data_cap, largest_allocation, largest_stack};
use crate::text::shortened;

/// How Java, Node and Rust report a full stack.
const STACK_OVERFLOWS: [&str; 3] = ["StackOverflowError", "Maximum call stack size", "has overflowed its stack"];

/// Gives nothing if the program ended well within its limits.
pub fn of_run(finished: &Finished, executable: &Executable, limits: Limits) -> Option<(Verdict, String)> {
    let stats = finished.stats;
    let crashed = stats.status != ExitStatus::Exited(0);
    let (time, memory) = (show_time(limits.time), show_size(limits.memory));
    Some(match stats.stopped {
        Some(Stop::Output) => (Verdict::Ole, format!("wrote more than {}", show_size(limits.output))),
        Some(Stop::Scratch) => (Verdict::Ole, "filled its scratch folder".into()),
        Some(Stop::Tasks) => (Verdict::Rte, "broke the limit on processes and threads".into()),
        _ if stats.memory > limits.memory + executable.runtime_memory => {
            (Verdict::Mle, format!("used more than {memory}"))
        }
        stopped if stopped == Some(Stop::Cpu) || stats.cpu > limits.time => {
            (Verdict::Tle, format!("used more than {time} of CPU time"))
        }
        Some(Stop::Wall) => {
            let wall = show_time(limits.wall());
            (Verdict::Tle, format!("still running after {wall} of wall time, asleep or waiting for input"))
        }
        _ if !crashed => return None,
        _ => refused_memory(finished, executable, limits)
            .or_else(|| capped_stack(finished, limits))
            .or_else(|| capped_data(executable, limits))
            .or_else(|| out_of_memory(finished, executable, limits))
            .or_else(|| failed_to_load(finished, executable))
            .unwrap_or((Verdict::Rte, stats.status.to_string())),
    })
}

/// A crash for want of memory that the host could not grant. The program is at fault only if it needed more than
/// both the limit and the host's whole memory.
fn refused_memory(finished: &Finished, executable: &Executable, limits: Limits) -> Option<(Verdict, String)> {
    let (bytes, what) = match (finished.stats.refused_allocation, finished.stats.status) {
        (Some(bytes), _) => (bytes, "asked at once for"),
        (None, ExitStatus::Signalled(_)) => {
            let globals = loaded_size(Path::new(&executable.argv[0]));
            if globals <= largest_allocation().min(address_space_cap().unwrap_or(u64::MAX)) {
                return None;
            }
            (globals, "its global variables need")
        }
        (None, ExitStatus::Exited(_)) => return None,
    };
    if bytes > limits.memory.max(largest_allocation()) {
        return Some((Verdict::Mle, format!("{what} far more than {}", show_size(limits.memory))));
    }
    let cause = match address_space_cap() {
        Some(cap) => format!("`ulimit -v` caps a program's address space at {}", show_size(cap)),
        None => "it has less memory than the limit".into(),
    };
    Some((Verdict::Je, format!("this host cannot grant the program {}: {cause}", show_size(bytes))))
}

/// An overflow of a stack that the host keeps smaller than the memory limit.
fn capped_stack(finished: &Finished, limits: Limits) -> Option<(Verdict, String)> {
    let (stack, stats) = (largest_stack(), finished.stats);
    let may_be_overflow =
        stats.status.is_segmentation_fault() || STACK_OVERFLOWS.iter().any(|sign| finished.stderr.contains_str(sign));
    if stack >= limits.memory || stats.memory < stack / 8 * 7 || !may_be_overflow {
        return None;
    }
    let cause = format!("this host's memory or its ulimit caps at {}, below the memory limit", show_size(stack));
    Some((Verdict::Je, format!("it seems to have filled its stack, which {cause}")))
}

/// Under a cap below the memory limit any crash may be a refused allocation, as those go unseen.
fn capped_data(executable: &Executable, limits: Limits) -> Option<(Verdict, String)> {
    let cap = show_size(data_cap().filter(|&cap| cap < limits.memory + executable.runtime_memory)?);
    Some((Verdict::Je, format!("it crashed, perhaps because `ulimit -d` caps its memory at {cap}, below the limit")))
}

/// A binary may need a library, or a version of one, that this host lacks or the sandbox hides.
/// The dynamic loader then says so, after the program's name.
fn failed_to_load(finished: &Finished, executable: &Executable) -> Option<(Verdict, String)> {
    let line = finished.stderr.lines().next()?;
    let complaint = line.strip_prefix(executable.argv[0].as_encoded_bytes())?.strip_prefix(b": ")?;
    let is_the_loaders = complaint.starts_with(b"error while loading shared libraries")
        || complaint.contains_str("' not found (required by ");
    (is_the_loaders && is_dynamic(Path::new(&executable.argv[0])))
        .then(|| (Verdict::Je, format!("it cannot start on this host: {}", shortened(complaint, 200))))
}

/// A runtime with a heap limit of its own says so on stderr. If that happens in a second thread,
/// the program may still exit with 0.
pub fn out_of_memory(finished: &Finished, executable: &Executable, limits: Limits) -> Option<(Verdict, String)> {
    let sign = executable.out_of_memory.as_ref().filter(|sign| finished.stderr.contains_str(sign))?;
    Some((Verdict::Mle, format!("needed more than {} ({sign})", show_size(limits.memory))))
}

/// Python's process pools need semaphores in `/dev/shm`, which only namespaces can give a program for itself.
pub fn refused_by_landlock(finished: &Finished, isolation: Isolation) -> Option<(Verdict, String)> {
    let says = |text| finished.stderr.contains_str(text);
    if isolation != Isolation::Landlock || !says("multiprocessing/") || !says("PermissionError") {
        return None;
    }
    Some((Verdict::Je, "Python's multiprocessing needs `--sandbox namespaces`; `accolade doctor` shows how".into()))
}
