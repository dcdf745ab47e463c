//! System calls that the filter sends to the helper, which lets them through, refuses them or makes
//! them itself.
//!
//! A program can change a path in its memory after the helper has read it. So a call with a path is
//! never let through: the helper opens the file, checks where it is, and acts on that descriptor.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};
use rustix::process::Pid;

use super::checked;
use crate::sandbox::{host, os, procfs};

/// A system call whose caller waits for the answer.
pub struct Request<'a> {
    listener: &'a OwnedFd,
    id: u64,
    pub thread: Pid,
    pub call: Call,
}

/// The kind and arguments of a [`Request`].
pub enum Call {
    Map {
        bytes: u64,
        protection: i32,
        flags: i32,
        fd: i32,
    },
    Remap {
        old_bytes: u64,
        bytes: u64,
    },
    Signal {
        target: i32,
    },
    /// A change of mode. Without the address of a path, `fd` is the file itself.
    Chmod {
        fd: i32,
        path: Option<u64>,
        mode: u64,
    },
    Connect {
        fd: i32,
        address: u64,
        length: usize,
    },
    /// The creation of a file or folder. `path` is an address, and `flags` are those of `open`.
    Create {
        folder: i32,
        path: u64,
        flags: i32,
    },
}

/// The helper's reply to a [`Request`].
pub enum Answer {
    /// The kernel makes the call.
    Continue,
    /// The call succeeds with this value.
    Return(i32),
    Fail(i32),
}

impl<'a> Request<'a> {
    /// The next request, or `None` if its caller has gone.
    pub fn receive(listener: &'a OwnedFd) -> Option<Self> {
        // SAFETY: the kernel demands a zeroed structure, and fills it.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut notice,
            ) != 0
            {
                return None;
            }
            notice
        };

        let [first, second, third, fourth, fifth, _] = notice.data.args;
        let call = match notice.data.nr.into() {
            libc::SYS_mmap => Call::Map {
                bytes: second,
                protection: third as i32,
                flags: fourth as i32,
                fd: fifth as i32,
            },
            libc::SYS_mremap => Call::Remap {
                old_bytes: second,
                bytes: third,
            },
            libc::SYS_connect => Call::Connect {
                fd: first as i32,
                address: second,
                length: third as u32 as usize,
            },
            libc::SYS_fchmod => Call::Chmod {
                fd: first as i32,
                path: None,
                mode: second,
            },
            libc::SYS_fchmodat => Call::Chmod {
                fd: first as i32,
                path: Some(second),
                mode: third,
            },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => Call::Chmod {
                fd: libc::AT_FDCWD,
                path: Some(first),
                mode: second,
            },
            libc::SYS_openat => Call::Create {
                folder: first as i32,
                path: second,
                flags: third as i32,
            },
            libc::SYS_mkdirat | libc::SYS_mknodat => Call::Create {
                folder: first as i32,
                path: second,
                flags: 0,
            },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => Call::Create {
                folder: libc::AT_FDCWD,
                path: first,
                flags: second as i32,
            },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_creat | libc::SYS_mkdir | libc::SYS_mknod => Call::Create {
                folder: libc::AT_FDCWD,
                path: first,
                flags: 0,
            },
            _ => Call::Signal {
                target: first as i32,
            },
        };

        Some(Self {
            listener,
            id: notice.id,
            thread: Pid::from_raw(notice.pid as i32)?,
            call,
        })
    }

    pub fn answer(self, answer: Answer) {
        let mut reply = libc::seccomp_notif_resp {
            id: self.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            Answer::Continue => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Answer::Return(value) => reply.val = value.into(),
            Answer::Fail(error) => reply.error = -error,
        }

        // SAFETY: the reply is valid for the call. It fails only if the caller has gone.
        unsafe {
            libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &reply,
            )
        };
    }

    /// The size of an allocation that the host cannot grant. The kernel would refuse it too, but
    /// the helper would not know, and the crash that follows would look like any other.
    pub fn impossible_allocation(&self) -> Option<u64> {
        let (bytes, growth, is_committed) = match self.call {
            Call::Map {
                bytes,
                protection,
                flags,
                ..
            } => {
                let growth = if flags & libc::MAP_FIXED == 0 {
                    bytes
                } else {
                    0
                };
                let is_committed =
                    protection & libc::PROT_WRITE != 0 && flags & libc::MAP_NORESERVE == 0;
                (bytes, growth, is_committed)
            }
            Call::Remap { old_bytes, bytes } => (bytes, bytes.saturating_sub(old_bytes), true),
            _ => return None,
        };

        let is_over_the_cap = host::address_space_cap().is_some_and(|cap| {
            let mapped = procfs::field(&self.read_proc("status"), "VmSize:").unwrap_or(0) * 1024;
            mapped.saturating_add(growth) > cap
        });
        let is_impossible = is_over_the_cap || (is_committed && bytes > os::largest_allocation());
        is_impossible.then_some(bytes)
    }

    /// The size of the shared memory that the call creates, if it does.
    pub fn new_shared_memory(&self) -> Option<u64> {
        let Call::Map {
            bytes, flags, fd, ..
        } = self.call
        else {
            return None;
        };

        let is_zero_device =
            || fs::read_link(self.descriptor(fd)).is_ok_and(|file| file == Path::new("/dev/zero"));
        let is_shared = flags & libc::MAP_SHARED != 0;
        let is_new = is_shared && (flags & libc::MAP_ANONYMOUS != 0 || is_zero_device());
        is_new.then_some(bytes)
    }

    /// Changes the mode of a file below `scratch`. On any other file the call succeeds and does
    /// nothing.
    pub fn chmod(
        &self,
        fd: i32,
        path: Option<u64>,
        mode: u64,
        scratch: &Path,
        password: u64,
    ) -> io::Result<()> {
        let mut target = self.descriptor(fd);
        if let Some(address) = path {
            let Ok(named) = self.path_at(fd, address) else {
                return Ok(());
            };
            target = named;
        }
        let Some(file) = open_below(scratch, &target)? else {
            return Ok(());
        };

        let path = CString::new(path_of(&file))?;
        // SAFETY: the path is a C string that outlives the call; the filter reads the password
        // beside it.
        checked(unsafe {
            libc::syscall(
                libc::SYS_fchmodat,
                libc::AT_FDCWD,
                path.as_ptr(),
                mode & 0o777,
                password,
            )
        })?;
        Ok(())
    }

    /// Puts a socket in the place of the caller's, connected to the listener that it names. That
    /// must be on the file system of `scratch`, which in namespaces holds only that folder and
    /// `/tmp`.
    pub fn connect(
        &self,
        fd: i32,
        address: u64,
        length: usize,
        scratch: &Path,
        password: u64,
    ) -> io::Result<()> {
        let refusal = || io::Error::from_raw_os_error(libc::EPERM);
        let address = self.read_memory(address, length.min(size_of::<libc::sockaddr_un>()))?;
        let family = (libc::AF_UNIX as libc::sa_family_t).to_ne_bytes();
        let path = address.strip_prefix(&family).ok_or_else(refusal)?;
        let listener = open_handle(&self.resolve(libc::AT_FDCWD, path))?;
        if rustix::fs::fstat(&listener)?.st_dev != rustix::fs::stat(scratch)?.st_dev {
            return Err(refusal());
        }

        let info = self.read_proc(&format!("fdinfo/{fd}"));
        let flags = info
            .lines()
            .find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
        let flags = flags.ok_or(io::Error::from_raw_os_error(libc::EBADF))?;

        // The helper must not wait for a listener that accepts nothing.
        let socket = socket_with(
            AddressFamily::UNIX,
            SocketType::STREAM,
            SocketFlags::CLOEXEC | SocketFlags::NONBLOCK,
            None,
        )?;
        let address = [&family[..], path_of(&listener).as_bytes()].concat();
        // SAFETY: the address has the given length and outlives the call; the filter reads the
        // password beside it.
        checked(unsafe {
            libc::syscall(
                libc::SYS_connect,
                socket.as_raw_fd(),
                address.as_ptr(),
                address.len(),
                password,
            )
        })?;
        rustix::io::ioctl_fionbio(&socket, flags & libc::O_NONBLOCK != 0)?;
        self.add_descriptor(&socket, Some(fd), flags).map(drop)
    }

    /// Gives the caller a file, under a new number or in the place of another. Of `flags` only
    /// `O_CLOEXEC` counts.
    pub fn add_descriptor(
        &self,
        file: &OwnedFd,
        replaced: Option<i32>,
        flags: i32,
    ) -> io::Result<i32> {
        let addition = libc::seccomp_notif_addfd {
            id: self.id,
            flags: if replaced.is_some() {
                libc::SECCOMP_ADDFD_FLAG_SETFD as u32
            } else {
                0
            },
            srcfd: file.as_raw_fd() as u32,
            newfd: replaced.unwrap_or(0) as u32,
            newfd_flags: (flags & libc::O_CLOEXEC) as u32,
        };

        // SAFETY: the structure is valid for the call.
        checked(unsafe {
            libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_ADDFD,
                &addition,
            )
        })
    }

    /// The helper's path to the file that the caller means by the C string at an address and a
    /// folder's descriptor.
    pub fn path_at(&self, folder: i32, address: u64) -> io::Result<PathBuf> {
        Ok(self.resolve(folder, &self.read_memory(address, libc::PATH_MAX as usize)?))
    }

    fn descriptor(&self, fd: i32) -> PathBuf {
        let entry = if fd == libc::AT_FDCWD {
            "cwd".to_owned()
        } else {
            format!("fd/{fd}")
        };
        format!("/proc/{}/{entry}", self.thread).into()
    }

    /// The helper's path to the file that the caller means by a C string and a folder's descriptor.
    fn resolve(&self, folder: i32, bytes: &[u8]) -> PathBuf {
        let path = Path::new(OsStr::from_bytes(
            bytes.split(|&byte| byte == 0).next().unwrap_or_default(),
        ));
        match path.strip_prefix("/proc/self") {
            Ok(rest) => Path::new("/proc").join(self.thread.to_string()).join(rest),
            Err(_) => self.descriptor(folder).join(path),
        }
    }

    fn read_proc(&self, name: &str) -> String {
        procfs::read_text(&format!("/proc/{}/{name}", self.thread)).unwrap_or_default()
    }

    /// Bytes of the caller's memory: fewer than `length` where that memory ends.
    fn read_memory(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let count =
            File::open(format!("/proc/{}/mem", self.thread))?.read_at(&mut bytes, address)?;
        bytes.truncate(count);
        Ok(bytes)
    }
}

impl From<io::Result<()>> for Answer {
    fn from(result: io::Result<()>) -> Self {
        result.map_or_else(Self::from, |()| Self::Return(0))
    }
}

impl From<io::Error> for Answer {
    fn from(error: io::Error) -> Self {
        Self::Fail(error.raw_os_error().unwrap_or(libc::EINVAL))
    }
}

/// The answer to a call that sends a signal. A program may signal only its own process group.
pub fn answer_signal(target: i32, group: Pid) -> Answer {
    let group = group.as_raw_pid();
    if target == 0 || target == -group {
        return Answer::Continue;
    }
    // SAFETY: `getpgid` takes a plain number.
    match unsafe { libc::getpgid(target) } {
        found if found == group => Answer::Continue,
        -1 => Answer::Fail(libc::ESRCH),
        _ => Answer::Fail(libc::EPERM),
    }
}

/// A handle on the file that a path leads to, or `None` if that is not below `folder`.
fn open_below(folder: &Path, path: &Path) -> io::Result<Option<OwnedFd>> {
    let file = open_handle(path)?;
    let real = fs::read_link(path_of(&file))?;
    Ok((real.starts_with(folder) && real != folder).then_some(file))
}

fn open_handle(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(
        path,
        OFlags::PATH | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}

fn path_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
