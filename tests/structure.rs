//! Rules about the source itself.

mod common;

use std::fs;

use common::{files_under, project};

/// Each module may use only those before it.
const LAYERS: [&str; 18] = [
    "term", "error", "stream", "syntax", "arith", "code", "db", "state", "compile", "machine", "tabling",
    "fd", "system", "program", "report", "load", "builtins", "api",
];

/// A file of `src`, without its comments.
struct File {
    /// The parts of its path below `src`, without `.rs` and a final `mod`.
    module: Vec<String>,
    code: String,
}

fn files() -> Vec<File> {
    let src = project("src");
    let read = |path: &std::path::PathBuf| {
        let name = path.strip_prefix(&src).unwrap().with_extension("");
        let module = name.iter().map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod");
        let text = fs::read_to_string(path).unwrap();
        let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        File { module: module.collect(), code: code.join("\n") }
    };
    files_under(&src, "rs").iter().map(read).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path from the root of the crate, in a module so many levels below it.
fn names_from_root(code: &str, depth: usize) -> Vec<&str> {
    let to_root = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(&to_root).skip(1));
    paths
        .flat_map(|path| path.strip_prefix('{').map_or_else(|| words(path).take(1).collect(), heads))
        .collect()
}

/// The first name of each path in a group whose opening brace has been read.
fn heads(group: &str) -> Vec<&str> {
    let (mut depth, mut starts) = (0, vec![0]);
    for (at, c) in group.char_indices() {
        match c {
            '{' => depth += 1,
            '}' if depth == 0 => {
                return starts.into_iter().filter_map(|start| words(&group[start..at]).next()).collect();
            }
            '}' => depth -= 1,
            ',' if depth == 0 => starts.push(at),
            _ => {}
        }
    }
    Vec::new()
}

#[test]
fn paths_from_the_root_are_found() {
    let code = "use crate::{db::{A, B}, load}; super::super::api::f(super::g(crate::term::X))";
    assert_eq!(names_from_root(code, 2), ["db", "program", "report", "load", "term", "api"]);
}

#[test]
fn each_module_uses_only_those_above_it() {
    let rank = |name: &str| LAYERS.iter().position(|&layer| layer == name);
    for File { module, code } in
        files().into_iter().filter(|file| !["lib", "bin"].contains(&&*file.module[0]))
    {
        let own = rank(&module[0]).unwrap_or_else(|| panic!("{} has no place in the layers", module[0]));
        for used in names_from_root(&code, module.len()) {
            // The root's own names, such as `Engine`, are those of the last layer.
            let is_export = code.contains(&format!("crate::{used}"));
            let used_rank = rank(used).or(is_export.then_some(LAYERS.len() - 1));
            assert!(used_rank <= Some(own), "{} uses {used}", module.join("::"));
        }
    }
}

#[test]
fn only_the_term_store_and_the_machine_are_unsafe() {
    for File { module, code } in files() {
        let is_allowed = ["term", "machine"].contains(&&*module[0]);
        assert!(is_allowed || !words(&code).any(|word| word == "unsafe"), "{} is unsafe", module.join("::"));
    }
}
