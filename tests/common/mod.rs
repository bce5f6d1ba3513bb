//! What the tests share.

#![allow(dead_code, reason = "each test binary uses only some of this")]

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{env, fs};

use pegboard::{Builder, Engine, Native};

/// A sandbox, as [`build`] makes it.
pub fn new_engine() -> Engine {
    build(Engine::builder())
}

pub const HAS_NATIVE_CODE: bool = cfg!(all(feature = "native", unix, target_arch = "x86_64"));

/// When to compile to machine code: `NATIVE` may be `off`, `always` or `erratic`.
pub fn native() -> Native {
    match env::var("NATIVE").as_deref() {
        Ok("off") => Native::Off,
        Ok("always") => Native::Always,
        Ok("erratic") => Native::Erratic,
        Ok(other) => panic!("NATIVE is {other}"),
        Err(_) => Native::Hot,
    }
}

/// A builder that heeds [`native`].
pub fn builder() -> Builder {
    Engine::builder().native(native())
}

/// The engine heeds [`native`], and collects garbage at every chance if `COLLECT` is set.
pub fn build(builder: Builder) -> Engine {
    let mut engine = builder.native(native()).build();
    if env::var_os("COLLECT").is_some() {
        assert!(engine.query("set_prolog_flag(gc, always)").succeeds().unwrap());
    }
    engine
}

/// A path from the root of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with an extension anywhere under a folder, in order.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// An empty folder. Tests that may run at once must ask for different names.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.replace("::", "-"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A command that runs SWI-Prolog. If that is not installed, the test says that it is skipped, or fails
/// when `PEGBOARD_REQUIRE_SWIPL` is set.
pub fn swipl() -> Option<Command> {
    if Command::new("swipl").arg("--version").output().is_ok() {
        return Some(Command::new("swipl"));
    }
    assert!(env::var_os("PEGBOARD_REQUIRE_SWIPL").is_none(), "swipl is required, and is not installed");
    // The test runner would hide what `eprintln!` writes.
    let test = std::thread::current();
    _ = writeln!(io::stderr(), "skipped {}: swipl is not installed", test.name().unwrap_or("a test"));
    None
}

/// A writer whose clones keep what is written in one place.
#[derive(Clone, Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap()).into()
    }

    /// The text, which is then forgotten.
    pub fn take(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *self.0.lock().unwrap())).into()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
