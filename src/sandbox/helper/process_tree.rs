//! The processes of one run: finding, killing and reaping them.

use std::time::Duration;

use rustix::process::{self, Pid};

use crate::model::Isolation;
use crate::sandbox::{ExitStatus, host, procfs};

/// The process that the helper started, and all its descendants.
pub struct ProcessTree {
    pub leader: Pid,
    isolation: Isolation,
    password: u64,
    /// The leader's exit status, once it has been reaped.
    pub status: Option<ExitStatus>,
    /// The total of the processes that the helper has reaped, with the children that they waited for.
    pub reaped_cpu: Duration,
    /// The largest peak among the same processes, in bytes.
    pub reaped_memory: u64,
}

impl ProcessTree {
    pub fn new(leader: Pid, isolation: Isolation, password: u64) -> Self {
        Self { leader, isolation, password, status: None, reaped_cpu: Duration::ZERO, reaped_memory: 0 }
    }

    pub fn members(&self) -> Vec<Pid> {
        match self.isolation {
            Isolation::Namespaces => procfs::ids_in("/proc").filter(|pid| !pid.is_init()).collect(),
            _ => host::session_members(process::getpid()),
        }
    }

    /// Reaps the processes that have ended. Returns whether any is left.
    pub fn reap(&mut self) -> bool {
        loop {
            match self.wait(libc::WNOHANG) {
                0 => return true,
                -1 => return false,
                _ => {}
            }
        }
    }

    pub fn kill_all(&mut self) {
        while self.reap() {
            match self.isolation {
                // As pid 1 of a namespace of our own, "everyone" is just this run.
                Isolation::Namespaces if process::getpid().is_init() => self.kill(-1),
                Isolation::Landlock => self.kill(-self.leader.as_raw_pid()),
                _ => {
                    let members = self.members();
                    if members.is_empty() && self.status.is_some() {
                        return;
                    }
                    self.kill(-self.leader.as_raw_pid());
                    for member in members {
                        self.kill(member.as_raw_pid());
                    }
                    std::thread::sleep(Duration::from_micros(200));
                    continue;
                }
            }
            self.wait(0);
        }
    }

    fn kill(&self, target: i32) {
        // SAFETY: `kill` takes plain numbers; the filter reads the password beside them.
        unsafe { libc::syscall(libc::SYS_kill, target, libc::SIGKILL, 0, self.password) };
    }

    fn wait(&mut self, options: i32) -> i32 {
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`, and both pointers are valid for the call.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, options | libc::__WALL, &mut usage), usage)
        };
        for time in [usage.ru_utime, usage.ru_stime] {
            self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.reaped_memory = self.reaped_memory.max(usage.ru_maxrss as u64 * 1024);
        if pid == self.leader.as_raw_pid() {
            self.status = Some(if libc::WIFSIGNALED(status) {
                ExitStatus::Signalled(libc::WTERMSIG(status))
            } else {
                ExitStatus::Exited(libc::WEXITSTATUS(status))
            });
        }
        pid
    }
}
