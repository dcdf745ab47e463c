//! The system-call filter. It is installed once, in the helper, and every program inherits it.
//!
//! A few calls are sent to the helper instead of being refused. A signal can interrupt such a call
//! while it waits, so the common ones, `clone` above all, must never be among them.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::bpf::Program;
use super::bpf::Test::{Above, AnyOf, Bits, Is, Not, NotWide};
use super::checked;
use crate::model::{Isolation, MIB};
use crate::sandbox::{Fault, Step, host, os};

const fn fail(error: i32) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// The action that reports success and does nothing, for calls that toolchains insist on but can do
/// without.
const PRETEND: u32 = fail(0);
const ASK: u32 = SECCOMP_RET_USER_NOTIF;
const F_SETOWN_EX: i32 = 15;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network and other processes.
    SYS_socket, SYS_connect, SYS_bind, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev,
    SYS_process_madvise, SYS_process_mrelease, SYS_pidfd_getfd, SYS_kcmp, SYS_migrate_pages,
    SYS_move_pages, SYS_ioprio_set, SYS_fanotify_init, SYS_inotify_add_watch,
    // State that would outlive the run.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_keyctl,
    SYS_add_key, SYS_request_key, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr,
    SYS_lremovexattr, SYS_fremovexattr,
    // Ways out of the view, and parts of the kernel that no solution needs.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree,
    SYS_move_mount, SYS_fsopen, SYS_fspick, SYS_mount_setattr, SYS_open_by_handle_at, SYS_bpf,
    SYS_userfaultfd, SYS_perf_event_open, SYS_syslog, SYS_sync, SYS_syncfs, SYS_quotactl,
    SYS_quotactl_fd, SYS_remap_file_pages,
];

/// Calls that appear not to exist. Their callers fall back to older calls, whose arguments a filter
/// can see or whose memory the watch can count.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    SYS_memfd_create, SYS_memfd_secret, SYS_pidfd_send_signal,
];

/// The installed filter.
pub struct Filter {
    /// The descriptor on which calls are sent to the helper, if the kernel granted one.
    pub listener: Option<OwnedFd>,
    /// A secret that, as a fourth argument, lets the helper itself make the calls that programs
    /// must ask for. Programs cannot learn it: neither the filter nor the helper's memory is
    /// readable to them.
    pub password: u64,
}

impl Filter {
    pub fn install(isolation: Isolation) -> Result<Self, Fault> {
        let mut random = [0; 8];
        rustix::rand::getrandom(&mut random, rustix::rand::GetRandomFlags::empty())
            .step("draw a random number")?;
        let password = u64::from_ne_bytes(random);

        let listener = match load(
            &rules(isolation, password, true),
            SECCOMP_FILTER_FLAG_NEW_LISTENER,
        ) {
            // SAFETY: the call has just returned this new descriptor.
            Ok(fd) => Some(unsafe { OwnedFd::from_raw_fd(fd) }),
            Err(_) if isolation == Isolation::Off => None,
            // A process has one listener at most, and some containers take it. Programs are then
            // confined just as well, but their allocations go unnoticed and they get no sockets.
            Err(_) if isolation == Isolation::Namespaces => {
                load(&rules(isolation, password, false), 0)
                    .step("install the system-call filter")?;
                None
            }
            Err(error) => return Err(error).step("install the system-call filter"),
        };

        Ok(Self { listener, password })
    }
}

fn load(rules: &[sock_filter], flags: c_ulong) -> io::Result<i32> {
    let program = sock_fprog {
        len: rules.len() as u16,
        filter: rules.as_ptr().cast_mut(),
    };
    // Older kernels otherwise turn on a mitigation that slows the programs being timed.
    let flags = flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, which outlives the call.
    checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
}

fn rules(isolation: Isolation, password: u64, has_listener: bool) -> Vec<sock_filter> {
    let mut program = match isolation {
        Isolation::Off => Program::new(SECCOMP_RET_ALLOW, SECCOMP_RET_ALLOW),
        _ => Program::new(SECCOMP_RET_KILL_PROCESS, fail(ENOSYS)),
    };

    if has_listener {
        watch_allocations(&mut program);
    }
    if has_listener && isolation == Isolation::Namespaces {
        allow_own_sockets(&mut program, password);
    }

    if isolation != Isolation::Off {
        guard_the_host(&mut program);
    }
    if isolation == Isolation::Landlock {
        stand_in_for_namespaces(&mut program, password);
        watch_creations(&mut program, password);
    }

    program.allow_the_rest()
}

fn watch_allocations(program: &mut Program) {
    program.rule(&[SYS_mmap], &[AnyOf(3, MAP_SHARED)], ASK);

    let mut unasked = os::largest_allocation();
    if host::address_space_cap().is_some() {
        // The helper cannot answer itself, so its own memory must come from `brk`.
        // SAFETY: `mallopt` takes plain numbers, and the helper has one thread.
        #[cfg(target_env = "gnu")]
        unsafe {
            mallopt(M_MMAP_MAX, 0)
        };
        unasked = MIB - 1;
        program.rule(&[SYS_mmap], &[Above(1, unasked)], ASK);
    } else {
        program.rule(
            &[SYS_mmap],
            &[
                AnyOf(2, PROT_WRITE),
                Bits(3, MAP_NORESERVE, 0),
                Above(1, unasked),
            ],
            ASK,
        );
    }

    program.rule(&[SYS_mremap], &[Above(2, unasked)], ASK);
}

/// Allows Unix sockets in the scratch folder and `/tmp`, through which Python's process pools talk.
/// No other folder can take a new one.
fn allow_own_sockets(program: &mut Program, password: u64) {
    program.rule(
        &[SYS_socket],
        &[Is(0, AF_UNIX), Bits(1, 0xf, SOCK_STREAM)],
        SECCOMP_RET_ALLOW,
    );
    program.rule(&[SYS_connect], &[NotWide(3, password)], ASK);
    program.rule(&[SYS_bind, SYS_connect], &[], SECCOMP_RET_ALLOW);
}

fn guard_the_host(program: &mut Program) {
    let refuse = fail(EPERM);
    program.rule(REFUSED, &[], refuse);
    program.rule(ABSENT, &[], fail(ENOSYS));

    let namespaces = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    program.rule(&[SYS_clone], &[AnyOf(0, namespaces)], refuse);

    // A pair of stream sockets reaches only itself; a datagram socket can send to any address.
    program.rule(&[SYS_socketpair], &[Not(0, AF_UNIX)], refuse);
    program.rule(&[SYS_socketpair], &[Bits(1, 0xf, SOCK_DGRAM)], refuse);
    program.rule(&[SYS_socketpair], &[Bits(1, 0xf, SOCK_RAW)], refuse);
    program.rule(&[SYS_setsockopt], &[Is(2, SO_SNDBUF)], PRETEND);

    program.rule(&[SYS_prlimit64], &[Not(0, 0)], refuse);
    // These could slow another process. A filter cannot tell when a thread names itself, as Mono's
    // do, and Mono reports a refusal on stdout.
    let tuning = [
        SYS_setpriority,
        SYS_sched_setaffinity,
        SYS_sched_setscheduler,
        SYS_sched_setparam,
        SYS_sched_setattr,
    ];
    program.rule(&tuning, &[], PRETEND);

    // These signal another process, or hold up one that opens the same file.
    for command in [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY] {
        program.rule(&[SYS_fcntl], &[Is(1, command)], refuse);
    }

    let harmless = [
        FIONREAD,
        FIONBIO,
        FIOCLEX,
        FIONCLEX,
        SECCOMP_IOCTL_NOTIF_RECV,
        SECCOMP_IOCTL_NOTIF_SEND,
        SECCOMP_IOCTL_NOTIF_ADDFD,
    ];
    program.rule(
        &[SYS_ioctl],
        &harmless.map(|request| Not(1, request as i32)),
        fail(ENOTTY),
    );

    // The scratch folder's own times would carry a message to the next test.
    program.rule(&[SYS_utimensat], &[], PRETEND);
    #[cfg(target_arch = "x86_64")]
    program.rule(&[SYS_utime, SYS_utimes, SYS_futimesat], &[], PRETEND);
}

/// Adds rules for what Landlock leaves open when files and processes are shared with the host.
fn stand_in_for_namespaces(program: &mut Program, password: u64) {
    let refuse = fail(EPERM);
    let by_a_program = [NotWide(3, password)];
    // A run is one process group, so one signal ends all of it.
    program.rule(&[SYS_setsid, SYS_setpgid], &by_a_program, refuse);
    let signals = [
        SYS_kill,
        SYS_tkill,
        SYS_tgkill,
        SYS_rt_sigqueueinfo,
        SYS_rt_tgsigqueueinfo,
    ];
    program.rule(&signals, &by_a_program, ASK);

    program.rule(&[SYS_fchmod, SYS_fchmodat], &by_a_program, ASK);
    program.rule(&[SYS_fchown, SYS_fchownat, SYS_truncate], &[], refuse);
    program.rule(&[SYS_fallocate], &[], fail(EOPNOTSUPP));
    // Opening a file without asking to write still truncates it.
    for mode in [O_RDONLY, O_WRONLY | O_RDWR] {
        let truncates = |index| [Bits(index, O_WRONLY | O_RDWR | O_TRUNC, mode | O_TRUNC)];
        program.rule(&[SYS_openat], &truncates(2), refuse);
        #[cfg(target_arch = "x86_64")]
        program.rule(&[SYS_open], &truncates(1), refuse);
    }
    #[cfg(target_arch = "x86_64")]
    {
        program.rule(&[SYS_chmod], &[], ASK);
        program.rule(&[SYS_chown, SYS_lchown], &[], refuse);
    }
}

/// Sends each creation of a file or folder to the helper, which looks for those in `/tmp`.
fn watch_creations(program: &mut Program, password: u64) {
    let creating = O_CREAT | (O_TMPFILE & !O_DIRECTORY);
    // The fourth argument is the mode, so the password is the fifth.
    program.rule(
        &[SYS_openat],
        &[AnyOf(2, creating), NotWide(4, password)],
        ASK,
    );
    program.rule(&[SYS_mkdirat, SYS_mknodat], &[], ASK);
    #[cfg(target_arch = "x86_64")]
    {
        program.rule(&[SYS_open], &[AnyOf(1, creating)], ASK);
        program.rule(&[SYS_creat, SYS_mkdir, SYS_mknod], &[], ASK);
    }
}
