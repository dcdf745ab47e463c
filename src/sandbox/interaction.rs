//! Two programs that talk, with the harness relaying every byte.
//!
//! Standing between them, it decides who learns of the other's end, and when. If the solution
//! fails, the interactor gets all that was written but never the end of file, and is stopped once it
//! waits for more. So whether it rejects depends on those bytes alone, and not on who was quicker.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread, retry_on_intr};
use rustix::process::Pid;

use super::meter::Meter;
use super::running::Running;
use super::transcript::Transcript;
use super::{Cancel, Command, ExitStatus, Fault, Finished, Sandbox, Step, Stop, host, os, procfs};

const TICK: Duration = Duration::from_millis(10);
/// The most bytes that may wait for each reader. The solution's share is large, so that one which asks much and reads
/// late does not block the interactor.
const MAX_QUEUED: [usize; 2] = [32 << 20, 1 << 20];
const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;

/// One of the two programs of an interaction: its command, and the sandbox to run it in.
pub struct Party<'a> {
    pub sandbox: &'a Sandbox,
    pub command: Command,
    pub stderr_copy: Option<Box<dyn Write>>,
}

/// The program to blame when both slept for longer than was allowed.
#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    /// The interactor had read all that the solution wrote, or the solution had input to read.
    OfTheSolution,
    OfTheInteractor,
}

/// The outcome of a solution's run against an interactor.
pub struct Interaction {
    pub solution: Finished,
    pub interactor: Finished,
    /// Whether the interactor was told that the solution had ended.
    pub saw_the_end: bool,
    pub silence: Option<Silence>,
    /// The last lines, marked `<` from the interactor and `>` from the solution.
    pub transcript: Vec<u8>,
}

/// One program, and its stdin.
struct Side<'a> {
    running: Running<'a>,
    /// The read end of its stdin. It is kept open, so that writing never fails and what is unread can be counted.
    reader: OwnedFd,
    writer: Option<OwnedFd>,
    queue: VecDeque<u8>,
    /// With the portable backend, what tells whether it sleeps.
    meter: Option<Meter>,
}

impl Interaction {
    /// Runs the solution and the interactor, given in that order, until both have ended. `is_accepting` tells from the
    /// interactor's exit code whether the solution may go on.
    pub fn run(
        parties: [Party; 2],
        max_silence: Duration,
        is_accepting: impl Fn(i32) -> bool,
        transcript_copy: Option<Box<dyn Write>>,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let [solution, interactor] = parties;
        let mut sides = [Side::start(solution, cancel)?, Side::start(interactor, cancel)?];
        let mut transcript = Transcript::new(transcript_copy);
        let mut buffer = vec![0; 1 << 16];
        let (mut slept, mut idle_ticks, mut silence) = (Duration::ZERO, 0, None);
        while !sides.iter().all(|side| side.running.is_over()) {
            let was_quiet = !relay(&mut sides, &mut transcript, &mut buffer).step("relay the interaction")?;
            let [solution, interactor] = &mut sides;
            match (solution.status()?, interactor.status()?) {
                (None, Some(ExitStatus::Exited(code))) if is_accepting(code) => solution.close_after(interactor),
                (None, Some(_)) => solution.running.stop(Stop::Asked),
                (Some(ExitStatus::Exited(0)), None) => interactor.close_after(solution),
                (Some(_), None) => {
                    // Twice, since its processes are not read at one instant.
                    idle_ticks = if was_quiet && interactor.is_asleep() { idle_ticks + 1 } else { 0 };
                    if idle_ticks >= 2 && (!interactor.has_unread() || idle_ticks * TICK > max_silence) {
                        interactor.running.stop(Stop::Asked);
                    }
                }
                (None, None) if was_quiet && interactor.is_asleep() && solution.is_asleep() => {
                    // An interactor may close its output and wait for the reply. The solution's end of
                    // file counts only once it has exited, as in problemtools and BAPCtools.
                    solution.close_after(interactor);
                    slept += TICK;
                    if slept > max_silence {
                        let is_ignored = interactor.has_unread() && !solution.has_unread();
                        silence = Some(if is_ignored { Silence::OfTheInteractor } else { Silence::OfTheSolution });
                        solution.running.stop(Stop::Wall);
                    }
                }
                _ => {}
            }
        }
        let [solution, interactor] = sides;
        let saw_the_end = interactor.writer.is_none();
        let (solution, interactor) = (solution.running.finish()?, interactor.running.finish()?);
        Ok(Self { solution, interactor, saw_the_end, silence, transcript: transcript.text })
    }
}

/// Waits at most a tick and moves what can be moved. Returns whether anything happened.
fn relay(sides: &mut [Side; 2], transcript: &mut Transcript, buffer: &mut [u8]) -> io::Result<bool> {
    let has_room = [INTERACTOR, SOLUTION].map(|reader| sides[reader].queue.len() < MAX_QUEUED[reader]);
    let (mut fds, mut owners) = (Vec::new(), Vec::new());
    for (index, side) in sides.iter().enumerate() {
        let watched = side.running.watched().into_iter().enumerate().skip(usize::from(!has_room[index]));
        for (kind, fd) in watched.filter_map(|(kind, fd)| Some((kind, fd?))) {
            fds.push(PollFd::from_borrowed_fd(fd, PollFlags::IN));
            owners.push((index, kind == 0));
        }
    }
    let waiting = sides.iter().filter(|side| !side.queue.is_empty()).filter_map(|side| side.writer.as_ref());
    fds.extend(waiting.map(|writer| PollFd::from_borrowed_fd(writer.as_fd(), PollFlags::OUT)));
    let count = retry_on_intr(|| poll(&mut fds, Timespec::try_from(TICK).ok().as_ref()))?;
    let ready: Vec<_> =
        owners.into_iter().zip(&fds).filter(|(_, fd)| !fd.revents().is_empty()).map(|(owner, _)| owner).collect();

    for index in [SOLUTION, INTERACTOR] {
        let running = &mut sides[index].running;
        running.note_poll();
        if ready.contains(&(index, false)) || running.result.is_some() {
            running.wait()?;
        }
        if ready.contains(&(index, true)) {
            let length = running.read_stdout(buffer)?;
            transcript.add(if index == SOLUTION { b"> " } else { b"< " }, &buffer[..length])?;
            sides[1 - index].queue.extend(&buffer[..length]);
        }
    }
    for side in sides {
        side.deliver()?;
    }
    Ok(count > 0)
}

impl<'a> Side<'a> {
    fn start(party: Party<'a>, cancel: &'a Cancel) -> Result<Self, Fault> {
        let (reader, writer) = os::pipe().step("make a pipe")?;
        ioctl_fionbio(&writer, true).step("set up a pipe")?;
        let mut running = party.sandbox.start(party.command, &reader, cancel)?;
        running.copy_stderr_to(party.stderr_copy);
        let meter = party.sandbox.is_portable.then(|| Meter::new(Pid::from_child(&running.helper.process)));
        Ok(Self { running, reader, writer: Some(writer), queue: VecDeque::new(), meter })
    }

    fn status(&self) -> Result<Option<ExitStatus>, Fault> {
        self.running.result.clone().transpose().map(|stats| stats.map(|stats| stats.status))
    }

    fn deliver(&mut self) -> io::Result<()> {
        if self.running.result.is_some() {
            self.queue.clear();
        }
        if let Some(writer) = &self.writer
            && !self.queue.is_empty()
        {
            match rustix::io::write(writer, self.queue.as_slices().0) {
                Ok(count) => {
                    self.queue.drain(..count);
                }
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Relays the end of file, once the other has closed its output and all of that is delivered.
    fn close_after(&mut self, other: &Self) {
        if other.running.watched()[0].is_none() && self.queue.is_empty() {
            self.writer = None;
        }
    }

    fn has_unread(&self) -> bool {
        !self.queue.is_empty() || ioctl_fionread(&self.reader).is_ok_and(|count| count > 0)
    }

    /// Whether the program is there, and every thread of it waits for something.
    fn is_asleep(&mut self) -> bool {
        if let Some(meter) = &mut self.meter {
            meter.sample();
            return meter.members().next().is_some() && meter.is_idle();
        }
        let helper = Pid::from_child(&self.running.helper.process);
        let mut members = host::session_members(helper);
        if self.running.host_folder.is_none() {
            // In namespaces the helper's child is the one that watches, and it wakes all the time.
            members.retain(|pid| state_and_parent(&format!("/proc/{pid}")).is_some_and(|(_, parent)| parent != helper));
        }
        let is_waiting = |pid: &Pid| {
            let mut states = procfs::ids_in(&format!("/proc/{pid}/task"))
                .filter_map(|thread| state_and_parent(&format!("/proc/{pid}/task/{thread}")));
            states.all(|(state, _)| state != "R" && state != "D")
        };
        !members.is_empty() && members.iter().all(is_waiting)
    }
}

/// The two fields after the name, in proc_pid_stat(5).
fn state_and_parent(folder: &str) -> Option<(String, Pid)> {
    let stat = fs::read(format!("{folder}/stat")).ok()?;
    let mut fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.split_whitespace();
    Some((fields.next()?.into(), Pid::from_raw(fields.next()?.parse().ok()?)?))
}
