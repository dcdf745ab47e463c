//! The Linux backend: confines the helper once, so that every program that it starts is confined
//! too.

mod bpf;
mod filter;
mod landlock;
mod namespaces;
mod process_tree;
mod requests;
mod shared_memory;
mod spawn;
mod tmp;
mod usage;
mod watch;

use std::cell::Cell;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use rustix::fs::Access;
use rustix::process::{self, DumpableBehavior, Resource};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::surroundings;
use crate::model::Isolation;
use crate::sandbox::protocol::Setup;
use crate::sandbox::{Fault, Step, os, procfs};
use filter::Filter;

const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

pub struct Helper<'a> {
    socket: &'a UnixStream,
    setup: &'a Setup,
    filter: Filter,
    /// The Landlock rules to which each program restricts itself. The helper stays outside, so it
    /// cannot be inspected.
    ruleset: Option<OwnedFd>,
    out_of_memory_kills: Option<u64>,
    /// Its own peak memory, when last read.
    own_peak: Cell<u64>,
}

impl<'a> Helper<'a> {
    pub fn confine(socket: &'a UnixStream, setup: &'a Setup) -> Result<Self, Fault> {
        // SAFETY: the helper has one thread, and owns no descriptor above 2 yet.
        checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) })
            .step("close inherited files")?;

        // If the host runs out of memory before a poll notices, the kernel should pick a program.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");

        let is_readable = |tree: &&OsString| rustix::fs::access(*tree, Access::READ_OK).is_ok();
        let readable: Vec<_> = setup.view.trees.iter().filter(is_readable).collect();
        let mut ruleset = None;
        match setup.isolation {
            Isolation::Namespaces => namespaces::enter(setup)?,
            Isolation::Landlock => ruleset = Some(landlock::ruleset(setup)?),
            Isolation::Off => {}
        }

        os::adopt_orphans().step("adopt orphans")?;
        surroundings::settle(setup)?;

        // The watch stops a run that has too many tasks; this only bounds the burst between two
        // polls. Outside a user namespace the kernel counts all of the user's tasks.
        let tasks = match setup.isolation {
            Isolation::Namespaces => setup.tasks + 8,
            _ => u64::from(rustix::system::sysinfo().procs) + 8192,
        };
        surroundings::set_limit(Resource::Nproc, Some(tasks))?;

        if setup.isolation != Isolation::Off {
            let none = CapabilitySet::empty();
            let sets = CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            };
            thread::set_capabilities(None, sets).step("drop capabilities")?;
            process::set_dumpable_behavior(DumpableBehavior::NotDumpable)
                .step("forbid inspection")?;
        }

        // Root has just lost its right to other users' files, and a program that needs one would
        // crash.
        if let Some(tree) = readable.into_iter().find(|tree| !is_readable(tree)) {
            return Err("it is private to another user")
                .step(&format!("expose {}", tree.display()));
        }

        // This also keeps a program that runs as root from regaining capabilities at exec.
        thread::set_no_new_privs(true).step("forbid new privileges")?;
        let filter = Filter::install(setup.isolation)?;

        Ok(Self {
            socket,
            setup,
            filter,
            ruleset,
            out_of_memory_kills: out_of_memory_kills(),
            own_peak: Cell::new(0),
        })
    }
}

/// The value of a system call, or its error.
fn checked(result: impl Into<libc::c_long>) -> io::Result<i32> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value as i32),
    }
}

fn out_of_memory_kills() -> Option<u64> {
    procfs::field(&procfs::read_text("/proc/vmstat")?, "oom_kill ")
}
