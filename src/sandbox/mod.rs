//! Runs a command under limits and reports facts, never verdicts.
//!
//! A [`Sandbox`] is this binary, started again as a small single-threaded *helper*. The helper
//! confines itself once and then starts one program after another, so a run costs little more
//! than a bare process start. It never holds test data: a child inherits its parent's peak
//! memory, and only a small parent gives true figures.
//!
//! ```text
//! harness ── socket: a command and its three streams ──▶ helper ── vfork, exec ──▶ program
//!         ◀─ socket: exit status, time, memory ────────         ◀─ polled through /proc
//!         ◀─ pipes: stdout and stderr ─────────────────────────────────────────────┘
//! ```
//!
//! The helper has two backends. The Linux one, drawn above, gives every level of isolation. The
//! portable one gives only the limits, from POSIX calls and a [`meter::Meter`], on macOS and on a
//! Linux that lacks the newer calls.
//!
//! Failures to set up travel on the socket as a [`Fault`], so they cannot be taken for the
//! program's. When the socket closes, for whatever reason, the helper kills what it runs.

#![allow(unsafe_code)]

mod cancel;
mod cgroup;
mod channel;
mod client;
mod helper;
mod helper_process;
mod host;
mod input;
mod interaction;
mod meter;
mod os;
mod party;
mod pinning;
mod private_tmp;
mod procfs;
mod protocol;
mod running;
mod scratch;
mod search_path;
mod transcript;
mod view;

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::platform::IS_MACOS;

pub use cancel::Cancel;
pub use client::{Sandbox, Spec};
pub use helper::{HELPER_ARGUMENT, MAX_ROOM_REQUIRED, serve};
pub use helper_process::SpareHelper;
pub use host::{
    NAMESPACE_SWITCHES, address_space_cap, allow_many_open_files, available_memory, data_cap,
    file_size_cap, free_space, ignore_file_size_signal, largest_stack, largest_thread_stack,
    name_and_kernel, namespace_conditions,
};
pub use input::Input;
pub use interaction::{Interaction, Silence};
pub use os::largest_allocation;
pub use party::{Fifos, Party};
pub use running::{Finished, Running};
pub use search_path::SearchPath;
pub use view::{Hidden, View};

/// A program to run, and its limits. Sizes are in bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The program's path and its arguments. `PATH` is not searched.
    pub argv: Vec<OsString>,
    /// The whole environment, as `NAME=value`.
    pub environment: Vec<OsString>,
    pub cpu: Duration,
    /// The limit on wall time. Time spent waiting for a core does not count.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
}

/// The exit status and measurements of one run. Times and memory cover every process that the
/// program started.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunStats {
    pub status: ExitStatus,
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The helper alone is larger than the memory limit, so the program's peak is unknown.
    pub may_exceed_memory: bool,
    /// The largest allocation that it asked for and the host could not grant, in bytes.
    pub refused_allocation: Option<u64>,
    /// Whether such a request would have been noticed.
    pub sees_allocations: bool,
    /// Whether it tried to create something in `/tmp`, and this level of isolation had to refuse.
    pub was_refused_tmp: bool,
}

/// A process's exit code, or the signal that killed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitStatus {
    Exited(i32),
    Signalled(i32),
}

impl ExitStatus {
    /// Whether the filter killed the program for using another architecture's system calls.
    pub fn is_foreign_call(self) -> bool {
        self == Self::Signalled(libc::SIGSYS)
    }

    /// Whether the kernel killed the program for writing beyond the limit on a file's size.
    pub fn is_file_too_large(self) -> bool {
        self == Self::Signalled(libc::SIGXFSZ)
    }

    /// Whether the program touched memory that it may not, as when its stack is full. macOS has two
    /// signals for that.
    pub fn is_segmentation_fault(self) -> bool {
        self == Self::Signalled(libc::SIGSEGV)
            || (IS_MACOS && self == Self::Signalled(libc::SIGBUS))
    }
}

impl std::fmt::Display for ExitStatus {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(formatter, "exit code {code}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(formatter, "killed by signal {signal} ({name})"),
                None => write!(formatter, "killed by signal {signal}"),
            },
        }
    }
}

/// Why the sandbox ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
    Asked,
}

/// A failure that is not the program's.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Fault {
    #[error("interrupted")]
    Cancelled,
    /// A failure after which another try may succeed.
    #[error("{0}")]
    Transient(String),
    /// The disk of the scratch folder has no room, perhaps because of another program.
    #[error("{0}; set ACCOLADE_CACHE_DIR to a folder with room")]
    DiskFull(String),
    /// A failure that another try would repeat.
    #[error("{0}")]
    Permanent(String),
}

/// The conversion of an error to a [`Fault`] that names the failed step, which a bare "operation
/// not permitted" does not.
pub trait Step<T> {
    fn step(self, name: &str) -> Result<T, Fault>;
}

impl<T, E: std::fmt::Display> Step<T> for Result<T, E> {
    fn step(self, name: &str) -> Result<T, Fault> {
        self.map_err(|error| Fault::Permanent(format!("cannot {name}: {error}")))
    }
}
