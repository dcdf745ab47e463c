//! The helper process: sets a backend up, then runs what the harness sends until the socket closes.

mod disk;
mod exec;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod reaper;
mod surroundings;

use std::fs::{self, File};
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use super::protocol::{self, Allowance, Request, Setup};
use super::scratch::TMP;
use super::{Command, Fault, RunStats, Step, Stop};
use crate::model::Isolation;

pub use disk::MAX_ROOM_REQUIRED;

/// The first argument that makes the binary a helper.
pub const HELPER_ARGUMENT: &str = "--sandbox-helper";

/// A way to run programs. Setting one up leaves the helper in the scratch folder.
trait Backend {
    /// Runs a command on its stdin, stdout and stderr, until none of its processes is left.
    fn run(&mut self, command: &Command, streams: [OwnedFd; 3]) -> Result<RunStats, Fault>;
}

/// The helper's `main`: answers the harness on stdin until that socket closes.
pub fn serve() {
    // SAFETY: the harness passes the socket as stdin, which nothing else in this process uses.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    // At once, so that Ctrl-C does not reach a helper that waits for its set-up.
    let has_left = surroundings::leave_the_callers_session();
    let Ok((setup, _)) = protocol::receive::<Setup>(&socket) else {
        return;
    };

    let (mut backend, folders) = match has_left.and_then(|()| set_up(&socket, &setup)) {
        Ok(ready) => ready,
        Err(fault) => {
            let _ = protocol::send(&socket, &Err::<(), _>(fault), &[]);
            return;
        }
    };
    let folders: Vec<_> = folders.iter().map(AsFd::as_fd).collect();
    let mut sent = protocol::send(&socket, &Ok::<(), Fault>(()), &folders);

    while sent.is_ok() {
        match protocol::receive(&socket) {
            Ok((Request::Run(command), streams)) => {
                sent = protocol::send(&socket, &run(&mut *backend, &setup, &command, streams), &[]);
            }
            Ok((Request::Stop(_) | Request::Allow(_), _)) => {}
            Err(_) => break,
        }
    }

    if setup.isolation != Isolation::Namespaces {
        // The harness may have been killed before it could do this.
        let _ = fs::remove_dir_all(&setup.scratch);
    }
}

/// Returns the backend, and the folders in which programs can write.
fn set_up<'a>(
    socket: &'a UnixStream,
    setup: &'a Setup,
) -> Result<(Box<dyn Backend + 'a>, Vec<File>), Fault> {
    let backend: Box<dyn Backend> = match setup.is_portable {
        #[cfg(target_os = "linux")]
        false => Box::new(linux::Helper::confine(socket, setup)?),
        _ => Box::new(portable::Helper::new(socket, setup)?),
    };

    let mut folders = vec![File::open(".").step("open the scratch folder")?];
    if setup.isolation == Isolation::Namespaces {
        folders.push(File::open(TMP).step("open /tmp")?);
    }
    Ok((backend, folders))
}

fn run(
    backend: &mut dyn Backend,
    setup: &Setup,
    command: &Command,
    streams: Vec<OwnedFd>,
) -> Result<RunStats, Fault> {
    if setup.isolation != Isolation::Namespaces {
        disk::require_room(setup)?;
    }

    let streams = streams
        .try_into()
        .or(Err("too many open files"))
        .step("pass the streams")?;
    backend.run(command, streams)
}

/// What the harness wants, once its socket is readable during a run: new limits, or a stop.
fn receive_order(socket: &UnixStream) -> Result<Allowance, Stop> {
    match protocol::receive(socket) {
        Ok((Request::Allow(allowance), _)) => Ok(allowance),
        Ok((Request::Stop(reason), _)) => Err(reason),
        _ => Err(Stop::Asked),
    }
}
