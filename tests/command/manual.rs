//! The examples of the manual run as they are shown.
//!
//! A `prolog` block whose first or second line is `% NAME` is that file. In a `console` block, each `$` line is
//! a shell command, and the lines after it are what it prints. Among those, `?-` lines are typed at the REPL.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::common::{files_under, project, scratch};

/// These have no example of their own to run.
const WITHOUT_EXAMPLES: [&str; 2] = ["README", "performance"];

fn pages() -> Vec<PathBuf> {
    files_under(&project("docs"), "md")
}

#[test]
fn each_page_has_examples_that_run() {
    let doctests = fs::read_to_string(project("src/lib.rs")).unwrap();
    for page in pages() {
        let (name, text) = (page.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&page).unwrap());
        let commands = check(&text, &scratch(&format!("manual-{name}")));
        let is_doctest = doctests.contains(&format!("include_str!(\"../docs/{name}.md\")"));
        assert_eq!(text.contains("```rust"), is_doctest, "{name}");
        assert!(commands > 0 || is_doctest || WITHOUT_EXAMPLES.contains(&name), "{name} has no example");
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.map(|c| if c == ' ' { '-' } else { c.to_ascii_lowercase() }).collect()
    };
    for page in pages().into_iter().chain(["README.md", "CHANGELOG.md"].map(project)) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            let is_found =
                target.exists() && (heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading));
            assert!(is_found, "{} links to {link}", page.display());
        }
    }
}

/// Gives the number of commands that it has run.
fn check(text: &str, folder: &Path) -> usize {
    let mut commands = 0;
    for (kind, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let name =
            block.lines().take(2).find_map(|line| line.strip_prefix("% ").filter(|it| !it.contains(' ')));
        match (kind, name) {
            ("prolog", Some(name)) => fs::write(folder.join(name), block).unwrap(),
            ("console", _) => {
                for example in format!("\n{block}").split("\n$ ").skip(1) {
                    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                    check_command(folder, command, shown);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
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
