//! The helper process: confines itself, then runs what the harness sends until the socket closes.

mod bpf;
mod filter;
mod landlock;
mod namespaces;
mod process_tree;
mod requests;
mod shared_memory;
mod spawn;
mod usage;
mod watch;

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::fs::Access;
use rustix::process::{self, DumpableBehavior, Resource, Rlimit};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::protocol::{self, Request, Setup};
use super::{Fault, Step, host};
use crate::model::Isolation;
use filter::Filter;

/// The first argument that makes the binary a helper.
pub const HELPER_ARGUMENT: &str = "--sandbox-helper";

const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

struct Helper {
    socket: UnixStream,
    setup: Setup,
    filter: Filter,
    /// The Landlock rules to which each program restricts itself. The helper stays outside, so it cannot be inspected.
    ruleset: Option<OwnedFd>,
    out_of_memory_kills: Option<u64>,
}

/// The helper's `main`: answers the harness on stdin until that socket closes.
pub fn serve() {
    // SAFETY: the harness passes the socket as stdin, which nothing else in this process uses.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    let Ok((setup, _)) = protocol::receive::<Setup>(&socket) else { return };
    let (filter, ruleset, scratch) = match confine(&setup) {
        Ok(confined) => confined,
        Err(fault) => {
            let _ = protocol::send(&socket, &Err::<(), _>(fault), &[]);
            return;
        }
    };
    let mut sent = protocol::send(&socket, &Ok::<(), Fault>(()), &[scratch.as_fd()]);
    let out_of_memory_kills = host::out_of_memory_kills();
    let mut helper = Helper { socket, setup, filter, ruleset, out_of_memory_kills };
    while sent.is_ok() {
        match protocol::receive(&helper.socket) {
            Ok((Request::Run(command), streams)) => {
                let result = helper.run(&command, streams);
                sent = protocol::send(&helper.socket, &result, &[]);
            }
            Ok((Request::Stop(_), _)) => {}
            Err(_) => break,
        }
    }
    if helper.setup.isolation != Isolation::Namespaces {
        // The harness may have been killed before it could do this.
        let _ = fs::remove_dir_all(&helper.setup.scratch);
    }
}

fn confine(setup: &Setup) -> Result<(Filter, Option<OwnedFd>, File), Fault> {
    leave_the_callers_state()?;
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
    process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;
    std::env::set_current_dir(&setup.scratch).step("enter the scratch folder")?;
    let scratch = File::open(".").step("open the scratch folder")?;
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    set_limits(setup)?;
    if setup.isolation != Isolation::Off {
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        thread::set_capabilities(None, sets).step("drop capabilities")?;
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("forbid inspection")?;
    }
    // Root has just lost its right to other users' files, and a program would crash for want of one.
    if let Some(tree) = readable.into_iter().find(|tree| !is_readable(tree)) {
        return Err("it is private to another user").step(&format!("expose {}", tree.display()));
    }
    // This also keeps a program that runs as root from regaining capabilities at exec.
    thread::set_no_new_privs(true).step("forbid new privileges")?;
    Ok((Filter::install(setup.isolation)?, ruleset, scratch))
}

/// Drops the terminal, signal settings and open files of whoever started the harness, as programs must not depend on
/// them.
fn leave_the_callers_state() -> Result<(), Fault> {
    process::setsid().step("leave the terminal's session")?;
    // SAFETY: the helper has one thread, installs no handlers, and owns no descriptor above 2 yet.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let no_signals: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut());
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            return Err(std::io::Error::last_os_error()).step("close inherited files");
        }
    }
    Ok(())
}

fn set_limits(setup: &Setup) -> Result<(), Fault> {
    // The watch stops a run that has too many tasks; this only bounds the burst between two polls.
    // Outside a user namespace the kernel counts all of the user's tasks.
    let tasks = match setup.isolation {
        Isolation::Namespaces => setup.tasks + 8,
        _ => u64::from(rustix::system::sysinfo().procs) + 8192,
    };
    let limits = [
        (Resource::Core, 0),
        (Resource::Nofile, 1024),
        (Resource::Fsize, setup.scratch_bytes),
        (Resource::Nproc, tasks),
        // A cap of the caller's would turn MLE, or a mere reservation, into a crash.
        (Resource::As, u64::MAX),
        (Resource::Data, u64::MAX),
    ];
    for (resource, wanted) in limits {
        let limit = Some(wanted.min(process::getrlimit(resource).maximum.unwrap_or(wanted)));
        process::setrlimit(resource, Rlimit { current: limit, maximum: limit }).step("set resource limits")?;
    }
    Ok(())
}
