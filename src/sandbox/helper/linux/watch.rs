//! One run, from its start until none of its processes is left.

use std::fs;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::process_tree::ProcessTree;
use super::requests::{self, Answer, Call};
use super::spawn::spawn;
use super::tmp::{self, TmpUse};
use super::usage::{Usage, helpers_cpu, removed_bytes};
use super::{Helper, out_of_memory_kills};
use crate::model::Isolation;
use crate::sandbox::helper::disk::DiskWatch;
use crate::sandbox::helper::reaper::PeakMemory;
use crate::sandbox::helper::{Backend, receive_order};
use crate::sandbox::protocol::Allowance;
use crate::sandbox::{Command, ExitStatus, Fault, RunStats, Stop, procfs};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
const LONGEST_POLL_INTERVAL: Duration = Duration::from_millis(25);
/// The ratio of all time to that spent on polls, which a steady run is paced to.
const PAUSE_PER_POLL: u32 = 200;
/// The time from one round of the costlier checks to the next.
const SLOW_POLL_INTERVAL: Duration = Duration::from_millis(40);

struct Watch<'a> {
    helper: &'a Helper<'a>,
    command: &'a Command,
    /// The limits on time, counted from the start.
    allowed: Allowance,
    /// New limits, which count from the next poll.
    renewal: Option<Allowance>,
    started: Instant,
    process_tree: ProcessTree,
    usage: Usage,
    disk: DiskWatch,
    members: Vec<Pid>,
    newest_pid: Option<String>,
    /// Whether the last poll found other processes than the one before.
    has_new_members: bool,
    next_slow_poll: Instant,
    refused_allocation: Option<u64>,
    was_refused_tmp: bool,
}

impl Backend for Helper<'_> {
    fn run(&mut self, command: &Command, streams: [OwnedFd; 3]) -> Result<RunStats, Fault> {
        let started = Instant::now();
        let (leader, ended) = spawn(self, command, streams)?;
        let watch = Watch {
            helper: self,
            command,
            allowed: Allowance::of(command),
            renewal: None,
            started,
            process_tree: ProcessTree::new(leader, self.setup.isolation, self.filter.password),
            usage: Usage::default(),
            disk: DiskWatch::default(),
            members: Vec::new(),
            newest_pid: None,
            has_new_members: false,
            next_slow_poll: started,
            refused_allocation: None,
            was_refused_tmp: false,
        };
        let stats = watch.follow(&ended)?;

        if stats.status == ExitStatus::Signalled(libc::SIGKILL) && stats.stopped.is_none() {
            let before = std::mem::replace(&mut self.out_of_memory_kills, out_of_memory_kills());
            if self.out_of_memory_kills != before && stats.memory <= command.memory {
                return Err(Fault::Transient("the host ran out of memory".into()));
            }
        }
        Ok(stats)
    }
}

impl Watch<'_> {
    fn follow(mut self, ended: &OwnedFd) -> Result<RunStats, Fault> {
        let mut stopped = self.wait_for_the_end(ended);
        let wall = self.started.elapsed();
        if self.process_tree.reaper.reap() {
            self.usage
                .sample(&self.process_tree.members(), self.command.memory);
            self.process_tree.kill_all();
        }

        let status = self
            .process_tree
            .reaper
            .status
            .expect("the leader has been reaped");

        if self.usage.peak_tasks > self.helper.setup.tasks {
            stopped = stopped.or(Some(Stop::Tasks));
        } else if status.is_file_too_large() {
            stopped = stopped.or(Some(Stop::Scratch));
        }
        self.disk.finish(stopped)?;

        let peak = self.peak_memory();
        Ok(RunStats {
            status,
            stopped,
            cpu: self.process_tree.reaper.cpu.max(self.usage.cpu()),
            wall,
            memory: peak.bytes,
            may_exceed_memory: peak.may_exceed_limit,
            refused_allocation: self.refused_allocation,
            sees_allocations: self.helper.filter.listener.is_some(),
            was_refused_tmp: self.was_refused_tmp,
        })
    }

    fn peak_memory(&self) -> PeakMemory {
        let known = &self.helper.own_peak;
        // It only grows, so it is read again only if it might have reached the figure in question.
        let own_peak = |in_question| {
            if known.get() < in_question {
                let status = procfs::read_text("/proc/self/status")?;
                known.set(procfs::field(&status, "VmHWM:")? * 1024);
            }
            Some(known.get())
        };
        self.process_tree
            .reaper
            .peak_memory(self.command.memory, self.usage.peak_memory, own_peak)
    }

    fn wait_for_the_end(&mut self, ended: &OwnedFd) -> Option<Stop> {
        let Helper { socket, filter, .. } = self.helper;
        let watched = [
            Some(ended.as_fd()),
            Some(socket.as_fd()),
            filter.listener.as_ref().map(AsFd::as_fd),
        ];
        let to_poll = |fd| PollFd::from_borrowed_fd(fd, PollFlags::IN);
        let mut fds: Vec<_> = watched.into_iter().flatten().map(to_poll).collect();
        let mut next_poll = self.started + POLL_INTERVAL.min(self.command.wall);

        loop {
            let timeout = Timespec::try_from(next_poll.saturating_duration_since(Instant::now()));
            if poll(&mut fds, timeout.ok().as_ref()).is_err() {
                continue;
            }

            let is_ready = |index: usize| fds.get(index).is_some_and(|fd| !fd.revents().is_empty());
            if is_ready(0) {
                return None;
            }
            if is_ready(1) {
                match receive_order(socket) {
                    Ok(allowance) => self.renewal = Some(allowance),
                    Err(reason) => return Some(reason),
                }
            }
            if is_ready(2) {
                self.answer_request();
            }

            if Instant::now() >= next_poll {
                let before = helpers_cpu();
                if let Some(reason) = self.broken_limit() {
                    return Some(reason);
                }
                next_poll = Instant::now() + self.pause(helpers_cpu().saturating_sub(before));
            }
        }
    }

    /// The time until the next poll, after one that took `cost`. It is the shortest while processes
    /// come and go or a limit is near.
    fn pause(&self, cost: Duration) -> Duration {
        let is_near_a_limit = self.usage.peak_memory > self.command.memory / 2
            || self.usage.peak_tasks > self.helper.setup.tasks / 2
            || self.usage.cpu() + LONGEST_POLL_INTERVAL > self.allowed.cpu
            || self.started.elapsed() + LONGEST_POLL_INTERVAL > self.allowed.wall;
        if self.has_new_members || is_near_a_limit {
            return POLL_INTERVAL;
        }
        (cost * PAUSE_PER_POLL).clamp(POLL_INTERVAL, LONGEST_POLL_INTERVAL)
    }

    fn answer_request(&mut self) {
        let Helper { filter, setup, .. } = self.helper;
        let Some(request) = filter
            .listener
            .as_ref()
            .and_then(requests::Request::receive)
        else {
            return;
        };

        let scratch = Path::new(&setup.scratch);
        let password = filter.password;
        let answer = match request.call {
            Call::Map { .. } | Call::Remap { .. } => self.answer_allocation(&request),
            Call::Signal { target } => {
                requests::answer_signal(target, self.process_tree.reaper.leader)
            }
            Call::Chmod { fd, path, mode } => {
                request.chmod(fd, path, mode, scratch, password).into()
            }
            Call::Connect {
                fd,
                address,
                length,
            } => request
                .connect(fd, address, length, scratch, password)
                .into(),
            Call::Create {
                folder,
                path,
                flags,
            } => match tmp::use_of(&request, folder, path, flags, setup) {
                TmpUse::None => Answer::Continue,
                TmpUse::UnnamedFile => tmp::give_unnamed_file(&request, flags, password),
                TmpUse::NewName => {
                    self.was_refused_tmp = true;
                    Answer::Continue
                }
            },
        };

        request.answer(answer);
    }

    fn answer_allocation(&mut self, request: &requests::Request) -> Answer {
        if let Some(bytes) = request.impossible_allocation() {
            self.refused_allocation = self.refused_allocation.max(Some(bytes));
            return Answer::Fail(libc::ENOMEM);
        }
        if let Some(bytes) = request.new_shared_memory() {
            self.usage
                .note_shared_memory(request.thread, bytes, || self.process_tree.members());
        }
        Answer::Continue
    }

    fn broken_limit(&mut self) -> Option<Stop> {
        let now = Instant::now();
        let is_slow_poll = now >= self.next_slow_poll;
        if is_slow_poll {
            self.next_slow_poll = now + SLOW_POLL_INTERVAL;
        }
        self.process_tree.reaper.reap();

        // Listing every process of the host is costly, and needless if none has been started.
        let load = fs::read_to_string("/proc/loadavg").ok();
        let newest_pid = load.and_then(|load| Some(load.rsplit_once(' ')?.1.to_owned()));
        self.has_new_members = false;
        if is_slow_poll || newest_pid != self.newest_pid {
            let members = self.process_tree.members();
            // In a namespace the newest id is the run's own, and shows even those that are gone.
            let is_own_id = self.helper.setup.isolation == Isolation::Namespaces;
            self.has_new_members =
                members != self.members || (is_own_id && newest_pid != self.newest_pid);
            self.members = members;
            self.newest_pid = newest_pid;
        }

        let cpu =
            self.process_tree.reaper.cpu + self.usage.sample(&self.members, self.command.memory);
        let elapsed = self.started.elapsed();
        if let Some(renewal) = self.renewal.take() {
            let waited = self.usage.sample_waits_for_a_core(&self.members, elapsed);
            self.allowed = Allowance {
                cpu: cpu.max(self.usage.cpu()) + renewal.cpu,
                wall: elapsed.saturating_sub(waited) + renewal.wall,
            };
        }

        let late = elapsed.saturating_sub(self.allowed.wall);
        let is_overdue = (is_slow_poll || !late.is_zero())
            && late > self.usage.sample_waits_for_a_core(&self.members, elapsed);

        let setup = &self.helper.setup;
        if self.usage.peak_memory > self.command.memory {
            Some(Stop::Memory)
        } else if cpu.max(self.usage.cpu()) > self.allowed.cpu {
            Some(Stop::Cpu)
        } else if self.usage.peak_tasks > setup.tasks {
            Some(Stop::Tasks)
        } else if is_overdue {
            Some(Stop::Wall)
        } else if setup.isolation != Isolation::Namespaces
            && self
                .disk
                .overflows(setup, is_slow_poll, || removed_bytes(&self.members))
        {
            Some(Stop::Scratch)
        } else {
            None
        }
    }
}
