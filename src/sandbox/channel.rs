//! One program's end of a conversation: its standard streams, or two FIFOs in its scratch folder.
//!
//! The harness holds both ends of every pipe. So no `open` blocks, no write fails, and what is unread can be counted.
//! Packages differ in which of two FIFOs a program reads, so nothing is sent until the program has shown that.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

use super::os;
use super::scratch::Scratch;

pub struct Channel<'a> {
    /// What the program reads.
    input: Pipe<'a>,
    /// What the program writes, unless that is its stdout.
    output: Option<Pipe<'a>>,
    /// Until then, `input` and `output` may be the wrong way round.
    is_direction_known: bool,
    has_written: bool,
    /// The program is to get the end of file once the queue is empty.
    is_closing: bool,
    queue: VecDeque<u8>,
}

struct Pipe<'a> {
    reader: Option<OwnedFd>,
    writer: Option<OwnedFd>,
    /// The folder and the name of a FIFO.
    place: Option<(&'a Scratch, String)>,
}

impl<'a> Pipe<'a> {
    fn fifo(scratch: &'a Scratch, name: &str) -> io::Result<Self> {
        scratch.create_fifo(name)?;
        let reader = Some(scratch.open_fifo(name, OFlags::RDONLY)?);
        Ok(Self { reader, writer: Some(scratch.open_fifo(name, OFlags::WRONLY)?), place: Some((scratch, name.into())) })
    }

    /// A further end of a FIFO. A write end can be had only while somebody reads.
    fn open(&self, access: OFlags) -> Option<OwnedFd> {
        let (scratch, name) = self.place.as_ref()?;
        scratch.open_fifo(name, access).ok()
    }

    fn has_bytes(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| ioctl_fionread(reader).is_ok_and(|count| count > 0))
    }

    /// Whether the program has it open for reading. The program must be asleep, as a write would fail meanwhile.
    fn is_read_by_the_program(&mut self) -> bool {
        // A FIFO that the program has removed could not be opened again.
        if self.open(OFlags::WRONLY).is_none() {
            return false;
        }
        self.reader = None;
        let is_read = self.open(OFlags::WRONLY).is_some();
        self.reader = self.open(OFlags::RDONLY);
        is_read
    }

    fn is_written_by_the_program(&mut self) -> bool {
        let (Some(reader), Some(_)) = (&self.reader, self.open(OFlags::WRONLY)) else { return true };
        self.writer = None;
        let mut fds = [PollFd::new(reader, PollFlags::IN)];
        let has_hung_up =
            poll(&mut fds, Some(&Timespec::default())).is_ok() && fds[0].revents().contains(PollFlags::HUP);
        self.writer = self.open(OFlags::WRONLY);
        !has_hung_up
    }
}

impl<'a> Channel<'a> {
    /// A channel on a program's standard streams, and the descriptor that is to be its stdin.
    pub fn on_streams() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = os::pipe()?;
        ioctl_fionbio(&writer, true)?;
        let stdin = reader.try_clone()?;
        Ok((Self::new(Pipe { reader: Some(reader), writer: Some(writer), place: None }, None), stdin))
    }

    pub fn on_fifos(scratch: &'a Scratch, [first, second]: &[String; 2]) -> io::Result<Self> {
        Ok(Self::new(Pipe::fifo(scratch, first)?, Some(Pipe::fifo(scratch, second)?)))
    }

    fn new(input: Pipe<'a>, output: Option<Pipe<'a>>) -> Self {
        let is_direction_known = output.is_none();
        Self { input, output, is_direction_known, has_written: false, is_closing: false, queue: VecDeque::new() }
    }

    /// The FIFOs in which the program's output may turn up.
    pub fn readable(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let pipes = self.output.iter().chain([&self.input].into_iter().filter(|_| !self.is_direction_known));
        pipes.filter_map(|pipe| pipe.reader.as_ref()).map(AsFd::as_fd)
    }

    /// The program's input, if bytes wait for room in it.
    pub fn writable(&self) -> Option<BorrowedFd<'_>> {
        self.input.writer.as_ref().filter(|_| self.is_direction_known && !self.queue.is_empty()).map(AsFd::as_fd)
    }

    /// Reads what the program wrote to its FIFO.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(output) = &mut self.output else { return Ok(0) };
        if !self.is_direction_known && self.input.has_bytes() {
            std::mem::swap(&mut self.input, output);
        }
        let Some(reader) = &output.reader else { return Ok(0) };
        let count = match rustix::io::read(reader, buffer) {
            Err(Errno::AGAIN | Errno::INTR) => 0,
            count => count?,
        };
        self.has_written |= count > 0;
        self.is_direction_known |= count > 0;
        Ok(count)
    }

    /// Whether something is held back until the program shows which FIFO it reads.
    pub fn awaits_direction(&self) -> bool {
        !self.is_direction_known && (self.is_closing || !self.queue.is_empty())
    }

    /// Looks which FIFO a sleeping program has open for reading.
    pub fn find_direction(&mut self) {
        if let (Some(output), false) = (&mut self.output, self.is_direction_known) {
            if self.input.is_read_by_the_program() {
                self.is_direction_known = true;
            } else if output.is_read_by_the_program() {
                std::mem::swap(&mut self.input, output);
                self.is_direction_known = true;
            }
        }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.queue.extend(bytes);
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn discard_queue(&mut self) {
        self.queue.clear();
    }

    /// Moves on what the program's input has room for.
    pub fn deliver(&mut self) -> io::Result<()> {
        if let Some(writer) = self.writable() {
            match rustix::io::write(writer, self.queue.as_slices().0) {
                Ok(count) => drop(self.queue.drain(..count)),
                Err(Errno::AGAIN | Errno::INTR | Errno::PIPE) => {}
                Err(error) => return Err(error.into()),
            }
        }
        if self.is_closing && self.is_direction_known && self.queue.is_empty() {
            self.input.writer = None;
            // A program that opens the FIFO only now waits for a writer to come.
            drop(self.input.open(OFlags::WRONLY));
        }
        Ok(())
    }

    /// Lets the end of file follow all that was sent.
    pub fn close(&mut self) {
        self.is_closing = true;
    }

    pub fn is_closed(&self) -> bool {
        self.input.writer.is_none()
    }

    pub fn has_unread(&self) -> bool {
        !self.queue.is_empty() || (self.is_direction_known && self.input.has_bytes())
    }

    /// Whether all that the program wrote to its FIFO has been read, and it has ended or closed that.
    pub fn is_output_over(&mut self, has_ended: bool) -> bool {
        let Some(output) = &mut self.output else { return true };
        let is_closed = has_ended || (self.has_written && !output.is_written_by_the_program());
        is_closed && !output.has_bytes() && (self.is_direction_known || !self.input.has_bytes())
    }
}
