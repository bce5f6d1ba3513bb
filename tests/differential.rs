//! Runs the goals of each `tests/differential/NAME.goals` here and in SWI-Prolog, and compares their output,
//! answers, errors and determinism.
//!
//! A goal starts in the first column, and its further lines are indented. The goals of a file share one
//! database. `CASE=text cargo test --test differential` runs only the files with that text in their name.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use common::{files_under, project, scratch, swipl};

/// What the driver prints after each goal, and after an answer that leaves a choice point.
const END_OF_GOAL: &str = "\n==end==\n";
const CHOICE_LEFT: &str = " ==more==";

fn goal_files() -> Vec<PathBuf> {
    let filter = env::var("CASE").unwrap_or_default();
    let mut files = files_under(&project("tests/differential"), "goals");
    files.retain(|file| file.file_name().unwrap().to_string_lossy().contains(&filter));
    assert!(!files.is_empty(), "no file has {filter:?} in its name");
    files
}

#[test]
fn goals_do_the_same_in_native_code_and_when_collecting_at_every_chance() {
    for file in &goal_files() {
        let run = |native: &str, gc: &str| {
            let mut pegboard = Command::new(env!("CARGO_BIN_EXE_pegboard"));
            pegboard.args(["--native", native, "-g", &format!("set_prolog_flag(gc, {gc})")]);
            outcomes(pegboard, file, "differential_collecting")
        };
        let plain = run("off", "true");
        for (native, gc) in [("hot", "always"), ("always", "true"), ("always", "always"), ("erratic", "true")]
        {
            let (other, place) = (run(native, gc), format!("{}, with {native} and {gc}", file.display()));
            assert!(!plain.is_empty() && plain.len() == other.len(), "{place}");
            for (n, (plain, other)) in plain.iter().zip(&other).enumerate() {
                assert_eq!(plain, other, "goal {} of {place}", n + 1);
            }
        }
    }
}

#[test]
fn goals_do_what_they_do_in_swipl() {
    let mut faults = Vec::new();
    for file in &goal_files() {
        let Some(swipl) = swipl() else { return };
        let theirs = outcomes(swipl, file, "differential");
        let ours = outcomes(Command::new(env!("CARGO_BIN_EXE_pegboard")), file, "differential");
        let text = fs::read_to_string(file).unwrap();
        let starts_goal = |line: &str| line.starts_with(|first: char| !first.is_whitespace() && first != '%');
        let goals: Vec<_> = text.lines().zip(1..).filter(|(line, _)| starts_goal(line)).collect();
        assert_eq!(theirs.len(), goals.len(), "swipl did not get through {}", file.display());
        for (n, (goal, line)) in goals.into_iter().enumerate() {
            let (theirs, ours) = (&theirs[n], ours.get(n).map_or("no outcome", String::as_str));
            if !agree(theirs, ours) {
                faults.push(format!("{}:{line}: {goal}\nswipl:{theirs}\npegboard:{ours}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{} goals differ:\n\n{}", faults.len(), faults.join("\n\n"));
}

fn outcomes(mut prolog: Command, file: &Path, folder: &str) -> Vec<String> {
    let folder = scratch(folder);
    fs::copy(file, folder.join("goals")).unwrap();
    prolog.args(["-q", "-g", "try_goals(goals)", "-g", "halt"]).arg(project("tests/differential/driver.pl"));
    let output = prolog.current_dir(folder).env("LC_ALL", "C.UTF-8").stdin(Stdio::null()).output().unwrap();
    String::from_utf8_lossy(&output.stdout).split_terminator(END_OF_GOAL).map(str::to_owned).collect()
}

/// Pegboard may leave fewer choice points, never more.
fn agree(theirs: &str, ours: &str) -> bool {
    theirs.replace(CHOICE_LEFT, "") == ours.replace(CHOICE_LEFT, "")
        && (theirs.ends_with(CHOICE_LEFT) || !ours.ends_with(CHOICE_LEFT))
}
