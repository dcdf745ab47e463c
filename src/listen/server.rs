//! Listens on loopback, and serves one request on each connection.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::os::fd::{AsFd, BorrowedFd};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::request::{Refusal, read_body};
use crate::sandbox::Cancel;

/// The time for a whole request, however it trickles in.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// How long the rest of a refused request is discarded. Closing at once would reset the connection,
/// and the sender would lose the response.
const LINGER_TIME: Duration = Duration::from_millis(250);
/// The most connections at once. A further one takes the place of the oldest.
const MAX_CONNECTIONS: usize = 32;

/// Gets a request's body or the reason why it has none, and decides the response.
type Handler<'a> = &'a (dyn Fn(Result<Vec<u8>, Refusal>) -> Result<(), Refusal> + Sync);

pub struct Server {
    listeners: Vec<TcpListener>,
    pub port: u16,
}

impl Server {
    /// Takes the port on both loopback addresses, as a browser may use either for `localhost`. The
    /// port 0 stands for any free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = first.local_addr()?.port();

        let mut listeners = vec![first];
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(second) => listeners.push(second),
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
            // The host has no IPv6.
            Err(_) => {}
        }

        for listener in &listeners {
            listener.set_nonblocking(true)?;
        }
        Ok(Self { listeners, port })
    }

    /// Serves until it is cancelled.
    pub fn serve(&self, cancel: &Cancel, handle: Handler) -> io::Result<()> {
        let mut sources: Vec<_> = self.listeners.iter().map(AsFd::as_fd).collect();
        sources.push(cancel.as_fd());

        thread::scope(|scope| {
            let mut open: Vec<(TcpStream, thread::ScopedJoinHandle<()>)> = Vec::new();
            while !cancel.is_set() {
                wait_for_any(&sources, None)?;
                for listener in &self.listeners {
                    let Some(stream) = accept(listener)? else {
                        continue;
                    };

                    open.retain(|(_, thread)| !thread.is_finished());
                    if open.len() == MAX_CONNECTIONS {
                        let (oldest, _) = open.remove(0);
                        let _ = oldest.shutdown(Shutdown::Both);
                    }
                    let own = stream.try_clone()?;
                    open.push((stream, scope.spawn(move || answer(&own, cancel, handle))));
                }
            }
            Ok(())
        })
    }
}

/// The next connection, unless there is none or its sender has given up.
fn accept(listener: &TcpListener) -> io::Result<Option<TcpStream>> {
    match listener.accept() {
        Ok((stream, _)) => Ok(Some(stream)),
        Err(error) => match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::ConnectionAborted => Ok(None),
            _ => Err(error),
        },
    }
}

fn answer(mut stream: &TcpStream, cancel: &Cancel, handle: Handler) {
    let within = |time| TimedReader {
        stream,
        cancel,
        deadline: Instant::now() + time,
    };

    if let Some(body) = read_body(within(REQUEST_TIME)).transpose() {
        let status = match handle(body) {
            Ok(()) => "200 OK",
            Err(refusal) => refusal.status(),
        };
        let response =
            format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");

        // The extension may have stopped waiting.
        let _ = stream.write_all(response.as_bytes());
        let _ = stream.shutdown(Shutdown::Write);
        let _ = io::copy(&mut within(LINGER_TIME), &mut io::sink());
    }
    let _ = stream.shutdown(Shutdown::Both);
}

/// A connection whose reads fail after a deadline, or once the server is cancelled.
struct TimedReader<'a> {
    stream: &'a TcpStream,
    cancel: &'a Cancel,
    deadline: Instant,
}

impl Read for TimedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let sources = [self.stream.as_fd(), self.cancel.as_fd()];
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() || !wait_for_any(&sources, Some(left))? || self.cancel.is_set() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.read(buffer)
    }
}

/// Waits until something can be read. Gives false if the time runs out or a signal comes first.
fn wait_for_any(sources: &[BorrowedFd], time: Option<Duration>) -> io::Result<bool> {
    let mut watched: Vec<_> = sources
        .iter()
        .map(|source| PollFd::new(source, PollFlags::IN))
        .collect();
    let time = time.and_then(|time| Timespec::try_from(time).ok());

    match poll(&mut watched, time.as_ref()) {
        Ok(ready) => Ok(ready > 0),
        Err(Errno::INTR) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deadline_ends_a_silent_and_an_endless_sender() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut sender = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (stream, _) = listener.accept().unwrap();
        let (cancel, _switch) = Cancel::with_switch().unwrap();
        let read_within = |time| {
            let mut reader = TimedReader {
                stream: &stream,
                cancel: &cancel,
                deadline: Instant::now() + time,
            };
            reader.read(&mut [0]).map_err(|error| error.kind())
        };

        assert_eq!(
            read_within(Duration::from_millis(1)),
            Err(ErrorKind::TimedOut)
        );
        sender.write_all(b"more").unwrap();
        assert_eq!(read_within(Duration::from_secs(60)), Ok(1));
        assert_eq!(read_within(Duration::ZERO), Err(ErrorKind::TimedOut));
    }
}
