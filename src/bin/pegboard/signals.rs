//! The signals that end the command. A thread takes them, so the program's output is passed on first,
//! whatever the program is doing.

use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use pegboard::Flusher;

/// How long the reader of a pipe may keep the command from ending.
const PATIENCE: Duration = Duration::from_secs(5);

/// What Ctrl-C does in place of ending the command.
type Handler = Arc<OnceLock<Box<dyn Fn() + Send + Sync>>>;

pub struct Signals {
    handler: Handler,
    watcher: Option<system::Watcher>,
}

impl Signals {
    /// This must come before any other thread starts.
    pub fn watch(flusher: Flusher) -> Signals {
        let handler = Handler::default();
        Signals { watcher: system::watch(flusher, handler.clone()), handler }
    }

    /// Returns whether Ctrl-C can be caught.
    pub fn on_ctrl_c(&self, handle: impl Fn() + Send + Sync + 'static) -> bool {
        self.handler.set(Box::new(handle)).is_ok() && self.watcher.is_some()
    }

    /// Ends the command with a status, unless a signal has come first.
    pub fn exit(self, status: i32) -> ! {
        if let Some(watcher) = self.watcher {
            watcher.finish();
        }
        std::process::exit(status)
    }
}

fn flush(flusher: &Flusher) {
    let ((done, is_done), own) = (mpsc::channel(), flusher.clone());
    let work = move || {
        own.flush();
        done.send(())
    };
    match thread::Builder::new().spawn(work) {
        Ok(_) => _ = is_done.recv_timeout(PATIENCE),
        Err(_) => flusher.flush(),
    }
}

#[cfg(unix)]
mod system {
    use std::sync::{Arc, Barrier};
    use std::thread::{self, JoinHandle};

    use nix::sys::signal::{SigSet, Signal, kill, raise};
    use nix::unistd::Pid;
    use pegboard::Flusher;

    /// Tells the thread to return. Of the signals that are waiting, those with lower numbers are taken first.
    const FINISH: Signal = Signal::SIGVTALRM;

    pub struct Watcher(JoinHandle<()>);

    pub fn watch(flusher: Flusher, handler: super::Handler) -> Option<Watcher> {
        let signals = Signal::SIGHUP | Signal::SIGINT | Signal::SIGTERM | FINISH;
        signals.thread_block().ok()?;
        let started = Arc::new(Barrier::new(2));
        let own_start = started.clone();
        let watch = move || {
            own_start.wait();
            while let Some(signal) = signals.wait().ok().filter(|&signal| signal != FINISH) {
                if let Some(handle) = handler.get().filter(|_| signal == Signal::SIGINT) {
                    handle();
                    continue;
                }
                super::flush(&flusher);
                // This returns only if the command was started with the signal ignored, as by nohup.
                let own = SigSet::from(signal);
                _ = own.thread_unblock().and_then(|()| raise(signal)).and_then(|()| own.thread_block());
            }
        };
        let _held = scarce_address_space();
        let spawned = thread::Builder::new().stack_size(1 << 18).spawn(watch);
        let thread = spawned.inspect_err(|_| _ = signals.thread_unblock()).ok()?;
        started.wait();
        Some(Watcher(thread))
    }

    /// glibc reserves 64 MB for a thread that starts, if it can. Under a low `ulimit -v` the program needs that
    /// room, so it is held meanwhile, untouched.
    fn scarce_address_space() -> Vec<Vec<u8>> {
        const PIECE: usize = 60 << 20;
        let piece = |_| {
            let mut piece = Vec::new();
            piece.try_reserve_exact(PIECE).ok().map(|()| std::hint::black_box(piece))
        };
        let mut pieces: Vec<Vec<u8>> = (0..8).map_while(piece).collect();
        if let Some(last) = pieces.last_mut() {
            // The thread's stack has to fit.
            last.shrink_to(PIECE - (1 << 20));
        }
        pieces
    }

    impl Watcher {
        pub fn finish(self) {
            if kill(Pid::this(), FINISH).is_ok() {
                _ = self.0.join();
            }
        }
    }
}

#[cfg(not(unix))]
mod system {
    use pegboard::Flusher;

    /// The exit status that Windows gives for Ctrl-C.
    const CONTROL_C_EXIT: i32 = 0xc000_013a_u32 as i32;

    pub struct Watcher;

    pub fn watch(flusher: Flusher, handler: super::Handler) -> Option<Watcher> {
        let end = move || {
            super::flush(&flusher);
            std::process::exit(CONTROL_C_EXIT)
        };
        ctrlc::set_handler(move || handler.get().map_or_else(&end, |handle| handle())).ok().map(|()| Watcher)
    }

    impl Watcher {
        pub fn finish(self) {}
    }
}
