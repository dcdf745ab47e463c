//! Starts a program without copying the helper's memory, as `posix_spawn` does.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::stdio;

use super::{Helper, checked};
use crate::sandbox::helper::exec::Exec;
use crate::sandbox::{Command, Fault, Step};

const CHILD_STACK_BYTES: usize = 64 << 10;

/// The data that the child reads, and the place for its error. The helper sleeps until the child
/// has called exec or exited, so they never use it at the same time.
struct Launch<'a> {
    helper: &'a Helper<'a>,
    exec: Exec,
    streams: [OwnedFd; 3],
    failure: Option<io::Error>,
}

/// Starts a command. Returns its process, which leads a new group, and a descriptor that is
/// readable once it has ended.
pub fn spawn(
    helper: &Helper,
    command: &Command,
    streams: [OwnedFd; 3],
) -> Result<(Pid, OwnedFd), Fault> {
    let mut launch = Launch {
        helper,
        exec: Exec::new(command)?,
        streams,
        failure: None,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK_BYTES / size_of::<u128>()];
    let mut ended: c_int = -1;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;

    // SAFETY: the stack and `launch` outlive the child's use of them, because `CLONE_VFORK`
    // suspends this process's only thread. The helper has no signal handlers to run on that stack.
    let pid = unsafe {
        let top = stack.as_mut_ptr_range().end.cast();
        libc::clone(child, top, flags, (&raw mut launch).cast(), &raw mut ended)
    };
    let Some(pid) = Pid::from_raw(pid.max(0)) else {
        return Err(Fault::Transient(format!(
            "cannot start a process: {}",
            io::Error::last_os_error()
        )));
    };

    // SAFETY: `CLONE_PIDFD` has just stored this new descriptor.
    let ended = unsafe { OwnedFd::from_raw_fd(ended) };
    if let Some(error) = launch.failure {
        let _ = process::waitpid(Some(pid), WaitOptions::empty());
        return Err(error).step(&format!("start {}", command.argv[0].display()));
    }
    Ok((pid, ended))
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a live `Launch`, and does not touch it until this process is done.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    let Err(error) = launch.exec();
    launch.failure = Some(error);
    127
}

impl Launch<'_> {
    fn exec(&self) -> io::Result<std::convert::Infallible> {
        stdio::dup2_stdin(&self.streams[0])?;
        stdio::dup2_stdout(&self.streams[1])?;
        stdio::dup2_stderr(&self.streams[2])?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;

        self.exec.set_limits()?;

        // SAFETY: these calls take plain numbers.
        unsafe {
            checked(libc::syscall(
                libc::SYS_setpgid,
                0,
                0,
                0,
                self.helper.filter.password,
            ))?;
            if let Some(ruleset) = &self.helper.ruleset {
                checked(libc::syscall(
                    libc::SYS_landlock_restrict_self,
                    ruleset.as_raw_fd(),
                    0,
                ))?;
            }
        }
        Err(self.exec.replace_process())
    }
}
