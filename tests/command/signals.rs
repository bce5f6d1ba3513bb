//! What a signal or a limit ends loses neither output nor input.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::common::scratch;
use pegboard::{Engine, Error, Limits};

/// It tells that it has come so far without flushing anything.
const WRITE: &str = "open(log, write, S), write(S, kept), write(shown), open(ready, write, R), close(R)";

fn start(command: &mut Command, folder: &Path) -> Child {
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

fn signal_when_ready(child: &mut Child, folder: &Path, signal: &str) {
    while fs::remove_file(folder.join("ready")).is_err() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(5));
    }
    let kill = Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status();
    assert!(kill.unwrap().success());
}

fn make_fifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
fn a_signal_ends_the_command_after_its_output() {
    let folder = scratch("signals");
    make_fifo(&folder.join("fifo"));
    let waits = [
        "repeat, fail",
        "sleep(600)",
        "read(_)",
        "open(fifo, write, _)",
        "repeat, _ is 7 ** (10 ** 7), fail",
    ];
    for (signal, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        for (wait, is_repl) in
            waits.iter().flat_map(|wait| [(wait, false), (wait, true)]).chain([(&"true", true)])
        {
            let goal = format!("{WRITE}, {wait}");
            let mut command = crate::pegboard();
            let mut child = start(command.args(["-g", if is_repl { "true" } else { &goal }]), &folder);
            let mut input = child.stdin.take().unwrap();
            if is_repl {
                writeln!(input, "{goal}.").unwrap();
            }
            signal_when_ready(&mut child, &folder, signal);
            drop(input);
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(number), "{goal}");
            assert!(output.stdout.starts_with(b"shown"), "{goal}");
            assert_eq!(fs::read_to_string(folder.join("log")).unwrap(), "kept", "{goal}");
        }
    }
}

#[test]
fn a_pipe_that_nobody_reads_keeps_no_signal_from_ending_the_command() {
    let folder = scratch("signals-full");
    let goal = format!("{WRITE}, repeat, write(more), fail");
    let mut child = start(crate::pegboard().args(["-g", &goal]), &folder);
    signal_when_ready(&mut child, &folder, "TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(fs::read_to_string(folder.join("log")).unwrap(), "kept");
}

#[test]
fn a_signal_that_the_caller_ignores_ends_nothing() {
    let folder = scratch("signals-ignored");
    let (script, goal) =
        ("trap '' HUP; exec \"$@\"", format!("{WRITE}, get_char(_), write(' and more'), halt"));
    let arguments = ["-c", script, "sh", env!("CARGO_BIN_EXE_pegboard"), "-g", &goal];
    let mut child = start(Command::new("sh").args(arguments), &folder);
    signal_when_ready(&mut child, &folder, "HUP");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"shown and more"[..]));
}

/// Gives a command half of its input, and the rest once it has said that a time limit stopped its read.
fn stop_and_go_on(mut child: Child, mut input: impl Write) -> String {
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    input.write_all(b"f(\ncaf\xc3").unwrap();
    assert_eq!(lines.next().unwrap(), "stopped");
    input.write_all(b"\xa9).\n").unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
    lines.collect()
}

#[test]
fn a_time_limit_stops_a_read_that_has_then_read_nothing() {
    let folder = scratch("blocked");
    make_fifo(&folder.join("fifo"));
    for (read, expected) in [
        ("read(S, X)", "f(café)"),
        ("read_string(S, _, X)", "\"f(\\ncafé).\\n\""),
        ("peek_string(S, 7, X)", "\"f(\\ncafé\""),
        ("read_string(S, \")\", \"\", _, X)", "\"f(\\ncafé\""),
    ] {
        let goal = format!(
            "peek_char(S, _), catch(call_with_time_limit(0.05, {read}), time_limit_exceeded, writeln(stopped)),
             flush_output, {read}, writeq(X), halt"
        );
        let mut child = start(crate::pegboard().args(["-g", &format!("S = user_input, {goal}")]), &folder);
        let input = child.stdin.take().unwrap();
        assert_eq!(stop_and_go_on(child, input), expected);

        let child = start(crate::pegboard().args(["-g", &format!("open(fifo, read, S), {goal}")]), &folder);
        assert_eq!(stop_and_go_on(child, File::create(folder.join("fifo")).unwrap()), expected);
    }
}

#[test]
fn the_line_that_a_stopped_read_did_not_get_is_the_next_query() {
    let mut child = start(&mut crate::pegboard(), &scratch("blocked-repl"));
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut ask = |query: &str| {
        input.write_all(query.as_bytes()).unwrap();
        lines.find(|line| !line.is_empty()).unwrap()
    };
    for _ in 0..2 {
        assert_eq!(
            ask("catch(call_with_time_limit(0.05, get_char(_)), E, true).\n"),
            "E = time_limit_exceeded."
        );
        assert_eq!(
            ask("call_with_time_limit(600, read_line_to_string(user_input, X)).\nahead\n"),
            "X = \"ahead\"."
        );
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_host_stops_a_read_of_a_fifo() {
    let fifo = scratch("blocked-host").join("fifo");
    make_fifo(&fifo);
    let mut engine = Engine::builder().allow_files(true).build();
    let open = engine.query("open(File, read, _, [alias(in)])").bind("File", fifo.to_str().unwrap());
    assert!(open.succeeds().unwrap());
    engine.set_limits(Limits::default().time(Duration::from_millis(30)));
    assert!(matches!(engine.query("read(in, _)").succeeds(), Err(Error::Limit(_))));

    engine.set_limits(Limits::default());
    let mut writer = File::create(&fifo).unwrap();
    writer.write_all(b"half").unwrap();
    let interrupter = engine.interrupter();
    let mut answers = engine.query("read(in, _)").answers();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(30));
        interrupter.interrupt();
    });
    assert!(matches!(answers.next(), Some(Err(Error::Interrupted))));
    drop(answers);
    writer.write_all(b"way.\n").unwrap();
    assert!(engine.query("read(in, halfway)").succeeds().unwrap());
}
