//! The harness's handle on one helper.

use std::io::{self, PipeReader, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};

use rustix::fs::{Mode, fchmod};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpgid, kill_process_group, waitid};
use tempfile::TempDir;

use super::protocol::{self, Request, Setup};
use super::running::Running;
use super::scratch::Scratch;
use super::{Cancel, Command, ExitStatus, Fault, HELPER_ARGUMENT, Step, View, host};
use crate::model::Isolation;
use crate::text::excerpt;

pub struct Spec<'a> {
    pub isolation: Isolation,
    pub view: View,
    /// Where the scratch folder goes when it cannot be a file system of its own.
    pub temporary: &'a Path,
    pub scratch_bytes: u64,
    /// What a cleared scratch folder holds: names, and the files in view that they lead to.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// The most processes and threads at one time.
    pub tasks: u64,
}

pub struct Sandbox {
    pub(super) helper: Helper,
    scratch: Scratch,
    working_folder: PathBuf,
    links: Vec<(PathBuf, PathBuf)>,
    pub(super) host_folder: Option<TempDir>,
}

impl Sandbox {
    pub fn new(spec: Spec) -> Result<Self, Fault> {
        let host_folder = (spec.isolation != Isolation::Namespaces)
            .then(|| TempDir::with_prefix_in("scratch-", spec.temporary))
            .transpose()
            .step("make a scratch folder")?;
        let working_folder = host_folder.as_ref().map_or(Path::new("/scratch"), TempDir::path);
        let setup = Setup {
            isolation: spec.isolation,
            view: spec.view,
            scratch: working_folder.into(),
            scratch_bytes: spec.scratch_bytes,
            tasks: spec.tasks,
        };
        let helper = Helper::start().step("start the sandbox helper")?;
        protocol::send(&helper.socket, &setup, &[]).map_err(|_| helper.died())?;
        let (ready, mut fds): (Result<(), Fault>, _) = protocol::receive(&helper.socket).map_err(|_| helper.died())?;
        ready?;
        let folder = fds.pop().ok_or("too many open files").step("open the scratch folder")?;
        let working_folder = working_folder.into();
        Ok(Self { helper, scratch: Scratch::new(folder), working_folder, links: spec.links, host_folder })
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// The scratch folder, as programs name it.
    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    /// Removes all that the last run left.
    pub fn clear(&self) -> Result<(), Fault> {
        let failed = |error| Fault::Transient(format!("cannot empty the scratch folder: {error}"));
        self.scratch.clear().map_err(failed)?;
        self.links.iter().try_for_each(|(name, target)| self.scratch.link(name, target)).step("link a program's files")
    }

    /// One run at a time. After a [`Fault`], or a run that was not finished, drop the sandbox.
    pub fn start<'a>(&'a self, command: Command, stdin: &impl AsFd, cancel: &'a Cancel) -> Result<Running<'a>, Fault> {
        let (stdout, stdout_end) = pipe()?;
        let (stderr, stderr_end) = pipe()?;
        let output_limit = command.output;
        let streams = [stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
        protocol::send(&self.helper.socket, &Request::Run(command), &streams).map_err(|_| self.helper.died())?;
        Ok(Running::new(self, cancel, stdout, stderr, output_limit))
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if self.host_folder.is_some() {
            // `TempDir` alone gives up at a folder without permissions.
            let _ = self.scratch.clear();
        }
    }
}

/// A pipe that the program can reopen as `/dev/stdout`, whichever user it runs as.
pub(super) fn pipe() -> Result<(OwnedFd, OwnedFd), Fault> {
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC).step("make a pipe")?;
    fchmod(&writer, Mode::from_raw_mode(0o666)).step("open a pipe to the program")?;
    Ok((reader, writer))
}

pub(super) struct Helper {
    pub(super) socket: UnixStream,
    pub(super) process: Child,
    stderr: PipeReader,
}

impl Helper {
    fn start() -> io::Result<Self> {
        let (socket, helper_end) = UnixStream::pair()?;
        let (stderr, stderr_end) = io::pipe()?;
        ioctl_fionbio(&stderr, true)?;
        let process = process::Command::new("/proc/self/exe")
            .arg0("accolade")
            .arg(HELPER_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(helper_end))
            .stdout(Stdio::null())
            .stderr(stderr_end)
            .spawn()?;
        Ok(Self { socket, process, stderr })
    }

    /// The fault for a helper whose socket has failed, with how it ended and what it printed.
    pub(super) fn died(&self) -> Fault {
        let mut message = "the sandbox helper died".to_owned();
        if let Some(status) = self.shut_down() {
            message += &format!(" ({status})");
        }
        let mut printed = Vec::new();
        // The pipe does not block, and what was read before an error is kept.
        let _ = (&self.stderr).read_to_end(&mut printed);
        if !printed.is_empty() {
            message += &format!(": {}", excerpt(printed.trim_ascii(), 2, 0, 200).replace('\n', " "));
        }
        Fault::Transient(message)
    }

    /// Waits for its end without reaping it, so that its session's number cannot be given to another.
    fn shut_down(&self) -> Option<ExitStatus> {
        let _ = self.socket.shutdown(Shutdown::Both);
        let pid = Pid::from_child(&self.process);
        let status =
            retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)).ok()??;
        status.exit_status().map(ExitStatus::Exited).or(status.terminating_signal().map(ExitStatus::Signalled))
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        if self.shut_down().is_some_and(|status| status != ExitStatus::Exited(0)) {
            let members = host::session_members(Pid::from_child(&self.process));
            for group in members.into_iter().flat_map(|pid| getpgid(Some(pid))) {
                let _ = kill_process_group(group, Signal::KILL);
            }
        }
        let _ = self.process.wait();
    }
}
