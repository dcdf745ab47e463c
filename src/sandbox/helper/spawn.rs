//! Starts a program without copying the helper's memory, as `posix_spawn` does.

use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::stdio;

use super::Helper;
use crate::sandbox::{Command, Fault, Step};

const CHILD_STACK_BYTES: usize = 64 << 10;

/// The data that the child reads, and the place for its error. The helper sleeps until the child has called exec or
/// exited, so they never use it at the same time.
struct Launch<'a> {
    helper: &'a Helper,
    command: &'a Command,
    streams: &'a [OwnedFd; 3],
    argv: &'a [*const c_char],
    environment: &'a [*const c_char],
    failure: Option<io::Error>,
}

/// Starts a command. Returns its process, which leads a new group, and a descriptor that is readable once it has ended.
pub fn spawn(helper: &Helper, command: &Command, streams: Vec<OwnedFd>) -> Result<(Pid, OwnedFd), Fault> {
    let streams = streams.try_into().or(Err("too many open files")).step("pass the streams")?;
    let (argv, environment) = (c_strings(&command.argv)?, c_strings(&command.environment)?);
    let mut launch = Launch {
        helper,
        command,
        streams: &streams,
        argv: &pointers(&argv),
        environment: &pointers(&environment),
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
        return Err(Fault::Transient(format!("cannot start a process: {}", io::Error::last_os_error())));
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
        let checked = |result| if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) };
        stdio::dup2_stdin(&self.streams[0])?;
        stdio::dup2_stdout(&self.streams[1])?;
        stdio::dup2_stderr(&self.streams[2])?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;

        // The ceiling stays, since solutions that raise their own stack crash if that fails.
        let maximum = process::getrlimit(Resource::Stack).maximum;
        let current = Some(self.command.stack.min(maximum.unwrap_or(u64::MAX)));
        process::setrlimit(Resource::Stack, Rlimit { current, maximum })?;
        // Whole seconds only: a backstop for when the helper cannot watch.
        let seconds = Some(self.command.cpu.as_secs() + 3);
        process::setrlimit(Resource::Cpu, Rlimit { current: seconds, maximum: seconds })?;

        // SAFETY: these calls take plain numbers and null-terminated arrays of C strings.
        unsafe {
            checked(libc::syscall(libc::SYS_setpgid, 0, 0, 0, self.helper.filter.password))?;
            if let Some(ruleset) = &self.helper.ruleset {
                checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
            }
            libc::execve(self.argv[0], self.argv.as_ptr(), self.environment.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

fn c_strings(texts: &[OsString]) -> Result<Vec<CString>, Fault> {
    texts.iter().map(|text| CString::new(text.as_encoded_bytes()).step("pass an argument")).collect()
}

fn pointers(texts: &[CString]) -> Vec<*const c_char> {
    texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
}
