//! The examples of the manual run as they are shown.
//!
//! A `prolog` block whose first or second line is `% NAME` is that file. In a `console` block, each `$` line is
//! a shell command, and the lines after it are what it prints. Among those, `?-` lines are typed at the REPL.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::common::{project, scratch};

#[test]
fn the_tutorial_runs() {
    check("tutorial");
}

#[test]
fn the_page_on_the_command_runs() {
    check("cli");
}

#[test]
fn the_page_on_search_runs() {
    check("search");
}

#[test]
fn the_page_on_tabling_runs() {
    check("tabling");
}

#[test]
fn the_page_on_data_runs() {
    check("data");
}

fn check(page: &str) {
    let (text, folder) = (fs::read_to_string(project(&format!("docs/{page}.md"))).unwrap(), scratch(page));
    let mut commands = 0;
    for (kind, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let name =
            block.lines().take(2).find_map(|line| line.strip_prefix("% ").filter(|it| !it.contains(' ')));
        match (kind, name) {
            ("prolog", Some(name)) => fs::write(folder.join(name), block).unwrap(),
            ("console", _) => {
                for example in format!("\n{block}").split("\n$ ").skip(1) {
                    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                    check_command(&folder, command, shown);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert!(commands > 0, "{page} has no examples");
}

fn check_command(folder: &Path, command: &str, shown: &str) {
    let (mut typed, mut expected) = (String::new(), String::new());
    for line in shown.lines() {
        match line.strip_prefix("?- ") {
            Some(query) => typed.extend([query, "\n"]),
            None => expected.extend([line, "\n"]),
        }
        typed.extend(line.ends_with(" ;").then_some(";\n"));
    }
    fs::write(folder.join("typed"), typed).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_pegboard")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("({command}) <typed 2>&1")).env("PATH", path).current_dir(folder);
    let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    assert_eq!(printed.trim_end(), expected.trim_end(), "{command}");
}
