//! Waiting for input in a way that a limit or an interrupt can stop, with nothing read.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use super::clock::NAP;

/// Says to look at the budget, and then to read again.
fn not_yet<T>() -> io::Result<T> {
    Err(io::ErrorKind::Interrupted.into())
}

/// The process's standard input. It is taken a line at a time, so that the host can read it too.
#[derive(Default)]
pub struct Stdin {
    /// Whether the process's buffer is known to hold more.
    has_more: bool,
    /// Where a thread will tell how much it got into that buffer. No poll could see what is there already.
    watcher: Option<Mutex<Receiver<io::Result<usize>>>>,
    /// Whether the host has had a turn since that thread began, and may have taken what it got.
    has_yielded: bool,
}

impl Stdin {
    pub fn is_terminal() -> bool {
        io::stdin().is_terminal()
    }

    /// With `may_be_stopped`, a long wait is an `Interrupted` error now and then.
    pub fn read(&mut self, block: &mut [u8], may_be_stopped: bool) -> io::Result<usize> {
        if self.watcher.is_none() && !self.has_more && may_be_stopped {
            let (sender, receiver) = mpsc::channel();
            let watch = move || sender.send(io::stdin().lock().fill_buf().map(<[u8]>::len));
            // Where there are no threads, the read waits by itself.
            self.watcher = thread::Builder::new().spawn(watch).ok().map(|_| receiver.into());
            self.has_yielded = false;
        }
        if let Some(Ok(receiver)) = self.watcher.as_mut().map(Mutex::get_mut) {
            let report = receiver.recv_timeout(NAP);
            if matches!(report, Err(RecvTimeoutError::Timeout)) {
                return not_yet();
            }
            self.watcher = None;
            match report.map_err(io::Error::other)?? {
                0 => return Ok(0),
                _ if self.has_yielded => return not_yet(),
                _ => {}
            }
        }
        let mut stdin = io::stdin().lock();
        let buffer = stdin.fill_buf()?;
        let count = buffer.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(&[]).read(block)?;
        self.has_more = count < buffer.len();
        stdin.consume(count);
        Ok(count)
    }

    /// The host gets a turn, in which it may empty the buffer.
    pub fn yield_to_host(&mut self) {
        (self.has_more, self.has_yielded) = (false, true);
    }
}

/// Reads a pipe or a device, unless it has nothing to give for a moment.
#[cfg(unix)]
pub fn read_soon(file: &mut File, block: &mut [u8]) -> io::Result<usize> {
    use std::os::fd::AsRawFd;

    use mio::unix::SourceFd;
    use mio::{Events, Interest, Poll, Token};

    let (mut poll, mut events) = (Poll::new()?, Events::with_capacity(1));
    // What cannot be polled, such as /dev/zero, never waits.
    if poll.registry().register(&mut SourceFd(&file.as_raw_fd()), Token(0), Interest::READABLE).is_ok() {
        poll.poll(&mut events, Some(NAP))?;
        if events.is_empty() {
            return not_yet();
        }
    }
    match file.read(block) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => not_yet(),
        outcome => outcome,
    }
}

#[cfg(not(unix))]
pub fn read_soon(file: &mut File, block: &mut [u8]) -> io::Result<usize> {
    file.read(block)
}
