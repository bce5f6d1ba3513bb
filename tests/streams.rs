//! Programs that write and read files, each in an empty folder of its own.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

fn check(name: &str, options: &[&str]) {
    let program = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/streams").join(name);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("streams").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pegboard"));
    command.args(options).args(["-g", "main", "-g", "halt"]).arg(program.with_extension("pl"));
    let output = command.current_dir(folder).stdin(Stdio::null()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        fs::read_to_string(program.with_extension("out")).unwrap()
    );
    assert!(output.status.success());
}

#[test]
fn what_is_written_reads_back() {
    check("files", &[]);
}

#[test]
fn the_standard_is_stricter() {
    check("standard", &["--iso"]);
}
