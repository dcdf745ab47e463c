//! One run, from its start until none of its processes is left.

use std::io::Read;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::Helper;
use crate::sandbox::helper::disk::DiskWatch;
use crate::sandbox::helper::reaper::Reaper;
use crate::sandbox::helper::receive_order;
use crate::sandbox::meter::Meter;
use crate::sandbox::protocol::Allowance;
use crate::sandbox::{Command, Fault, RunStats, Stop};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The number of polls from one measurement of the scratch folder to the next.
const SLOW_POLL: u32 = 4;
/// How long killed processes get to end. One that has become another user's never does.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Watch<'a> {
    helper: &'a Helper<'a>,
    command: &'a Command,
    /// The limits on time, counted from the start.
    allowed: Allowance,
    /// New limits, which count from the next poll.
    renewal: Option<Allowance>,
    started: Instant,
    reaper: Reaper,
    meter: Meter,
    disk: DiskWatch,
    polls: u32,
}

impl<'a> Watch<'a> {
    pub fn new(helper: &'a Helper, command: &'a Command, leader: Pid, started: Instant) -> Self {
        Self {
            helper,
            command,
            allowed: Allowance::of(command),
            renewal: None,
            started,
            reaper: Reaper::new(leader),
            meter: Meter::new(getpid()),
            disk: DiskWatch::default(),
            polls: 0,
        }
    }

    pub fn follow(mut self) -> Result<RunStats, Fault> {
        let mut stopped = self.wait_for_the_end();
        let wall = self.started.elapsed();
        self.kill_all();

        let status = self
            .reaper
            .status
            .ok_or_else(|| Fault::Transient("cannot stop the program".into()))?;

        if self.meter.peak_processes > self.helper.setup.tasks {
            stopped = stopped.or(Some(Stop::Tasks));
        } else if status.is_file_too_large() {
            stopped = stopped.or(Some(Stop::Scratch));
        }
        self.disk.finish(stopped)?;

        let peak = self
            .reaper
            .peak_memory(self.command.memory, self.meter.peak_memory, |_| {
                self.meter.helpers_memory()
            });
        Ok(RunStats {
            status,
            stopped,
            cpu: self.reaper.cpu.max(self.meter.cpu()),
            wall,
            memory: peak.bytes,
            may_exceed_memory: peak.may_exceed_limit,
            refused_allocation: None,
            sees_allocations: false,
            was_refused_tmp: false,
        })
    }

    fn wait_for_the_end(&mut self) -> Option<Stop> {
        let socket = self.helper.socket;
        let mut endings = &self.helper.endings;
        let mut next_poll = self.started + POLL_INTERVAL;
        loop {
            let mut fds = [
                PollFd::new(socket, PollFlags::IN),
                PollFd::new(endings, PollFlags::IN),
            ];
            let timeout = Timespec::try_from(next_poll.saturating_duration_since(Instant::now()));
            let is_asked =
                poll(&mut fds, timeout.ok().as_ref()).is_ok() && !fds[0].revents().is_empty();

            // Emptied before reaping, so that no ending is missed.
            let _ = endings.read(&mut [0; 256]);
            self.reaper.reap();
            if self.reaper.status.is_some() {
                return None;
            }
            if is_asked {
                match receive_order(socket) {
                    Ok(allowance) => self.renewal = Some(allowance),
                    Err(reason) => return Some(reason),
                }
            }

            if Instant::now() >= next_poll {
                if let Some(reason) = self.broken_limit() {
                    return Some(reason);
                }
                next_poll = Instant::now() + POLL_INTERVAL;
            }
        }
    }

    fn broken_limit(&mut self) -> Option<Stop> {
        self.polls += 1;
        self.meter.sample();
        if let Some(renewal) = self.renewal.take() {
            self.allowed = Allowance {
                cpu: self.meter.cpu().max(self.reaper.cpu) + renewal.cpu,
                wall: self.started.elapsed() + renewal.wall,
            };
        }

        let meter = &self.meter;
        let command = self.command;
        let setup = self.helper.setup;
        // Time spent waiting for a core cannot be read. A program that still works is left to the
        // limit on CPU time.
        let is_overdue = self.started.elapsed() > self.allowed.wall
            && (meter.is_idle() || command.wall.is_zero());

        if meter.peak_memory > command.memory {
            Some(Stop::Memory)
        } else if meter.cpu().max(self.reaper.cpu) > self.allowed.cpu {
            Some(Stop::Cpu)
        } else if meter.peak_processes > setup.tasks {
            Some(Stop::Tasks)
        } else if is_overdue {
            Some(Stop::Wall)
        } else if self
            .disk
            .overflows(setup, self.polls.is_multiple_of(SLOW_POLL), || 0)
        {
            Some(Stop::Scratch)
        } else {
            None
        }
    }

    fn kill_all(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let has_children = self.reaper.reap();
            if has_children {
                // Search before any parent dies: its children may be impossible to find afterwards.
                self.meter.search_for_strays();
            }
            self.meter.sample();

            if self.reaper.status.is_none() {
                let _ = kill_process_group(self.reaper.leader, Signal::KILL);
            }
            for member in self.meter.members() {
                let _ = kill_process(member, Signal::KILL);
            }

            if (!has_children && self.meter.all_have_ended()) || Instant::now() > deadline {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
