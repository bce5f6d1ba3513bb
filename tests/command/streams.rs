//! Programs that write and read files, each in an empty folder of its own.

use std::fs;
use std::process::Stdio;

use crate::common::{project, scratch};

fn check(name: &str, options: &[&str]) {
    let (program, folder) =
        (project("tests/command/streams").join(name), scratch(&format!("streams-{name}")));
    let mut command = crate::pegboard();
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
