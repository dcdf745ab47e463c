//! A run under way: its output as a stream, and its measurements once it has ended.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::helper_process::HelperProcess;
use super::protocol::{self, Allowance, Request};
use super::scratch::Scratch;
use super::{Cancel, Command, ExitStatus, Fault, RunStats, Step, Stop, os};
use crate::model::show_size;

/// The bytes kept of both the start and the end of stderr.
const STDERR_KEPT: usize = 8 << 10;
const DEFAULT_PIPE_BYTES: u64 = 64 << 10;
/// The longest time between two polls of a run.
const MAX_WAIT: Duration = Duration::from_millis(200);
/// The gap between two polls beyond which the harness must have been suspended, as by Ctrl-Z or in
/// a paused container.
const SUSPENSION: Duration = Duration::from_millis(900);
/// How runtimes, compilers and shells report a write beyond the cap on a file's size, in lower
/// case.
const FILE_TOO_LARGE: [&str; 2] = ["file too large", "file size limit exceeded"];

/// A run that has ended: its measurements, and the start and end of its stderr.
pub struct Finished {
    pub stats: RunStats,
    pub stderr: Vec<u8>,
    /// Whether there was enough output for the program to have waited for its reader.
    pub filled_pipe: bool,
}

impl Finished {
    /// A placeholder for a run that needs no program.
    pub fn without_a_run() -> Self {
        let stats = RunStats {
            status: ExitStatus::Exited(0),
            stopped: None,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            may_exceed_memory: false,
            refused_allocation: None,
            sees_allocations: false,
            was_refused_tmp: false,
        };
        Self {
            stats,
            stderr: Vec::new(),
            filled_pipe: false,
        }
    }
}

/// A run under way. Reading it yields the program's stdout, up to its limit, and meanwhile drains
/// its stderr.
pub struct Running<'a> {
    pub(super) helper: &'a HelperProcess,
    scratch: &'a Scratch,
    /// The scratch folder's path on the host. In namespaces it has none.
    pub(super) host_folder: Option<&'a Path>,
    cancel: &'a Cancel,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    stdout_bytes: u64,
    output_limit: u64,
    stderr_start: Vec<u8>,
    stderr_end: Vec<u8>,
    stderr_bytes: usize,
    stdout_copy: Option<Box<dyn Write>>,
    stderr_copy: Option<Box<dyn Write>>,
    last_poll: Instant,
    was_suspended: bool,
    pub(super) result: Option<Result<RunStats, Fault>>,
}

impl<'a> Running<'a> {
    pub(super) fn start(
        helper: &'a HelperProcess,
        scratch: &'a Scratch,
        host_folder: Option<&'a Path>,
        command: Command,
        stdin: BorrowedFd,
        cancel: &'a Cancel,
    ) -> Result<Self, Fault> {
        let (stdout, stdout_end) = os::pipe().step("make a pipe")?;
        let (stderr, stderr_end) = os::pipe().step("make a pipe")?;

        let output_limit = command.output;
        let streams = [stdin, stdout_end.as_fd(), stderr_end.as_fd()];
        protocol::send(&helper.socket, &Request::Run(command), &streams)
            .map_err(|_| helper.died())?;

        Ok(Self {
            helper,
            scratch,
            host_folder,
            cancel,
            stdout: Some(stdout),
            stderr: Some(stderr),
            stdout_bytes: 0,
            output_limit,
            stderr_start: Vec::new(),
            stderr_end: Vec::new(),
            stderr_bytes: 0,
            stdout_copy: None,
            stderr_copy: None,
            last_poll: Instant::now(),
            was_suspended: false,
            result: None,
        })
    }

    /// Copies all of stdout here too, whether it is read or discarded.
    pub fn copy_stdout_to(&mut self, copy: Option<Box<dyn Write>>) {
        self.stdout_copy = copy;
    }

    pub fn copy_stderr_to(&mut self, copy: Option<Box<dyn Write>>) {
        self.stderr_copy = copy;
    }

    /// Discards the rest of the output and waits for the end.
    pub fn finish(mut self) -> Result<Finished, Fault> {
        io::copy(&mut self, &mut io::sink()).step("read the program's output")?;
        let mut stats = self
            .result
            .take()
            .expect("the output ends only with the run")?;
        if stats.stopped == Some(Stop::Wall) && self.was_suspended {
            return Err(Fault::Transient(
                "accolade was suspended while the program's wall time ran out".into(),
            ));
        }

        let failed = stats.status != ExitStatus::Exited(0);
        if self.stdout_bytes > self.output_limit {
            stats.stopped = Some(Stop::Output);
        } else if failed && stats.stopped.is_none() && self.scratch.is_full() {
            if self.host_folder.is_some() {
                return Err(Fault::DiskFull("the cache's disk is full".into()));
            }
            stats.stopped = Some(Stop::Scratch);
        }

        let mut stderr = self.stderr_start;
        if self.stderr_bytes > 2 * STDERR_KEPT {
            stderr.extend(b"\n[...]\n");
        }
        stderr.extend(self.stderr_end);
        check_file_cap(self.scratch, stats.status, &stderr)?;

        Ok(Finished {
            stats,
            stderr,
            filled_pipe: self.stdout_bytes.max(self.stderr_bytes as u64) >= DEFAULT_PIPE_BYTES,
        })
    }

    /// Replaces the limits on time by these, which count from now. The command's CPU time stays the
    /// most that the run can have.
    pub fn allow(&self, cpu: Duration, wall: Duration) {
        self.send(&Request::Allow(Allowance { cpu, wall }));
    }

    /// Stops the run, which is no longer needed.
    pub fn end(&self) {
        self.stop(Stop::Asked);
    }

    pub(super) fn stop(&self, reason: Stop) {
        self.send(&Request::Stop(reason));
    }

    fn send(&self, request: &Request) {
        // If the helper is gone, its socket says so at the next poll.
        let _ = protocol::send(&self.helper.socket, request, &[]);
    }

    /// Stdout, stderr, the helper's socket and the cancel switch, as long as each matters.
    pub(super) fn watched(&self) -> [Option<BorrowedFd<'_>>; 4] {
        let is_running = self.result.is_none();
        [
            self.stdout.as_ref().map(AsFd::as_fd),
            self.stderr.as_ref().map(AsFd::as_fd),
            is_running.then(|| self.helper.socket.as_fd()),
            is_running.then(|| self.cancel.as_fd()),
        ]
    }

    /// Whether the run has ended and all its output has been read.
    pub(super) fn is_over(&self) -> bool {
        self.watched().iter().all(Option::is_none)
    }

    /// Records a poll of this run, and whether the gap since the last one shows a suspension.
    pub(super) fn note_poll(&mut self) {
        let now = Instant::now();
        self.was_suspended |= self.result.is_none() && now - self.last_poll > SUSPENSION;
        self.last_poll = now;
    }

    /// Waits a while for an event and handles it, unless it is on stdout. Returns whether stdout is
    /// readable.
    pub(super) fn wait(&mut self) -> io::Result<bool> {
        let ended = self.result.is_some();
        let socket = &self.helper.socket;
        let watched = self.watched();
        let to_poll = |&fd| PollFd::from_borrowed_fd(fd, PollFlags::IN);
        let mut fds: Vec<_> = watched.iter().flatten().map(to_poll).collect();
        let timeout = Timespec::try_from(if ended { Duration::ZERO } else { MAX_WAIT }).ok();
        let count = retry_on_intr(|| poll(&mut fds, timeout.as_ref()))?;
        let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
        let [stdout, stderr, reported, cancelled] =
            watched.map(|fd| fd.is_some() && ready.next() == Some(true));

        self.note_poll();
        if stderr {
            self.read_stderr()?;
        }
        if reported {
            let reply = protocol::receive(socket).map_err(|_| self.helper.died());
            self.result = Some(reply.and_then(|(result, _)| result));
        } else if cancelled {
            self.result = Some(Err(Fault::Cancelled));
        }

        // Without isolation, a process that got away may hold the pipes open for ever.
        if (ended && count == 0) || matches!(self.result, Some(Err(_))) {
            self.stdout = None;
            self.stderr = None;
        }
        Ok(stdout)
    }

    pub(super) fn read_stdout(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(pipe) = &self.stdout else {
            return Ok(0);
        };
        let count = retry_on_intr(|| rustix::io::read(pipe, &mut *buffer))?;
        if let Some(copy) = &mut self.stdout_copy {
            copy.write_all(&buffer[..count])?;
        }

        let before = self.stdout_bytes;
        self.stdout_bytes += count as u64;
        if before < DEFAULT_PIPE_BYTES && self.stdout_bytes >= DEFAULT_PIPE_BYTES {
            os::enlarge_pipe(pipe);
        }

        if self.stdout_bytes > self.output_limit {
            self.stop(Stop::Output);
            self.stdout = None;
        } else if count == 0 {
            self.stdout = None;
        }
        Ok(count)
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.stderr else {
            return Ok(());
        };
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1 << 16];
        let bytes = &*rustix::io::read(pipe, &mut buffer)?.0;
        if bytes.is_empty() {
            self.stderr = None;
        }

        if let Some(copy) = &mut self.stderr_copy {
            copy.write_all(bytes)?;
        }

        self.stderr_bytes += bytes.len();
        let (start, rest) = bytes.split_at(bytes.len().min(STDERR_KEPT - self.stderr_start.len()));
        self.stderr_start.extend(start);
        self.stderr_end
            .extend(&rest[rest.len().saturating_sub(STDERR_KEPT)..]);
        self.stderr_end
            .drain(..self.stderr_end.len().saturating_sub(STDERR_KEPT));
        Ok(())
    }
}

/// Fails if a program shows any sign of having hit the host's cap on file size. No single sign is
/// always there: many runtimes ignore `SIGXFSZ`, and some remove the file, which the failed write
/// leaves at exactly the cap's size.
fn check_file_cap(scratch: &Scratch, status: ExitStatus, stderr: &[u8]) -> Result<(), Fault> {
    let Some(cap) = scratch.file_cap else {
        return Ok(());
    };

    let stderr = stderr.to_ascii_lowercase();
    let has_said_so = FILE_TOO_LARGE
        .iter()
        .any(|words| stderr.contains_str(words));
    if status.is_file_too_large() || has_said_so || scratch.has_file_of_size(cap) {
        let cap = show_size(cap);
        return Err(Fault::Permanent(format!(
            "a file could not be written, since `ulimit -f` caps those at {cap}"
        )));
    }
    Ok(())
}

impl Read for Running<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.is_over() {
            if self.wait()? {
                match self.read_stdout(buffer)? {
                    0 => continue,
                    count => return Ok(count),
                }
            }
        }
        Ok(0)
    }
}
