//! What differs between an operating system and a JavaScript host, where the standard library would panic.

pub use system::*;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod system {
    use std::hash::{BuildHasher, RandomState};
    use std::io;
    use std::path::PathBuf;
    pub use std::thread::sleep as pause;
    pub use std::time::{Instant, SystemTime};

    /// A number that nobody can guess.
    pub fn entropy() -> u64 {
        RandomState::new().hash_one(())
    }

    pub fn temporary_directory() -> io::Result<PathBuf> {
        Ok(std::env::temp_dir())
    }
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod system {
    use std::io;
    use std::path::PathBuf;
    use std::time::Duration;

    pub use web_time::{Instant, SystemTime};

    /// JavaScript cannot wait without returning to its event loop, so this spins.
    pub fn pause(length: Duration) {
        let start = Instant::now();
        while start.elapsed() < length {}
    }

    /// A number that differs from run to run.
    pub fn entropy() -> u64 {
        js_sys::Math::random().to_bits()
    }

    pub fn temporary_directory() -> io::Result<PathBuf> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
