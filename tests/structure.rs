//! Rules about the source itself.

mod common;

use std::fs;

use common::{files_under, project};

/// Each module may use only those before it.
const LAYERS: [&str; 20] = [
    "platform", "term", "error", "stream", "syntax", "arith", "goals", "code", "db", "state", "compile",
    "machine", "tabling", "fd", "system", "program", "report", "load", "builtins", "api",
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
    assert_eq!(names_from_root(code, 2), ["db", "load", "term", "api"]);
}

#[test]
fn each_module_uses_only_those_above_it() {
    let rank = |name: &str| LAYERS.iter().position(|&layer| layer == name);
    for File { module, code } in
        files().into_iter().filter(|file| !["lib", "bin"].contains(&&*file.module[0]))
    {
        let own = rank(&module[0]).unwrap_or_else(|| panic!("{} has no place in the layers", module[0]));
        let code = code.replace("pub(in crate::", "");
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

/// The compiler keeps the other modules from what is private to `trusted`. This holds that the right things are.
#[test]
fn unchecked_access_is_out_of_reach_of_the_other_modules() {
    const RAW_PARAMETERS: [&str; 6] =
        ["index: usize", "slot: usize", "heap_top: usize, trail_top", "bits: u64", "tag: Tag", "[Cell; N]"];
    let mut restricted = Vec::new();
    for File { module, code } in files() {
        if module == ["lib"] {
            let trusted = code.split("mod trusted {").nth(1).and_then(|rest| rest.split('}').next()).unwrap();
            assert_eq!(words(trusted).collect::<Vec<_>>(), ["pub", "mod", "machine", "pub", "mod", "term"]);
            assert!(code.contains("#![deny(unsafe_code)]"));
        } else if module[0] == "term" && !["term::heap", "term::shared_vec"].contains(&&*module.join("::")) {
            let name =
                |rest: &str| words(rest).find(|word| !["const", "fn"].contains(word)).map(String::from);
            restricted.extend(code.split("pub(in crate::trusted) ").skip(1).filter_map(name));
            for function in code.replace("pub const fn", "pub fn").split("pub fn ").skip(1) {
                let head = function.split(['{', '-']).next().unwrap();
                let is_raw =
                    head.contains("_unchecked") || RAW_PARAMETERS.iter().any(|raw| head.contains(raw));
                assert!(!is_raw, "any module can call {head}");
            }
        }
    }
    for accessor in
        ["pointer", "from_bits", "cell_at", "bind_unchecked", "undo_to", "open_struct", "open_list"]
    {
        assert!(restricted.iter().any(|name| name == accessor), "{accessor} is not private");
    }
}

/// A header is a cell, but no term. Those who make keys and instructions need it, and nobody else.
#[test]
fn headers_stay_below_the_machine() {
    for File { module, code } in files() {
        let is_allowed = ["term", "code", "db", "compile", "machine"].contains(&&*module[0]);
        let has_header = [".header()", "from_header", "NO_KEY"].iter().any(|word| code.contains(word));
        assert!(is_allowed || !has_header, "{} handles a header", module.join("::"));
    }
}

/// Each path in the tree of a `use`, whole.
fn paths_in(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), Vec::new(), String::new());
    for piece in format!("{tree},").split_inclusive(['{', '}', ',']) {
        let (name, mark) = piece.split_at(piece.len() - 1);
        let name = name.split(" as ").next().unwrap().trim();
        if mark == "{" {
            prefixes.push(path.clone());
            path += name;
        } else {
            paths.extend((!name.is_empty()).then(|| format!("{path}{name}")));
            path = if mark == "}" { prefixes.pop().unwrap() } else { path };
        }
    }
    paths
}

impl File {
    /// The paths that it imports, and the rest of its code.
    fn imports(&self) -> (Vec<String>, String) {
        let (mut paths, mut rest) = (Vec::new(), String::new());
        for statement in self.code.split(';') {
            let start = statement.match_indices("use ").map(|(at, _)| at).find(|&at| {
                let before = statement[..at].rsplit('\n').next().unwrap().trim();
                before.is_empty() || before.starts_with("pub")
            });
            paths.extend(start.into_iter().flat_map(|at| paths_in(&statement[at + 4..])));
            rest += &statement[..start.unwrap_or(statement.len())];
        }
        (paths, rest)
    }
}

/// The file that defines what a path means in a module, past any that only pass it on.
fn home<'f>(files: &'f [File], from: &[String], path: &str) -> Option<&'f File> {
    let find = |module: &[String]| files.iter().find(|file| file.module == module);
    let mut module = from.to_vec();
    for (n, name) in path.split("::").enumerate() {
        match name {
            "crate" => module.truncate(if from[0] == "bin" { 2 } else { 0 }),
            "super" => _ = module.pop(),
            "self" => {}
            _ if find(&[&module[..], &[name.into()]].concat()).is_some() => module.push(name.into()),
            _ if n == 0 => return None,
            _ => {
                let passed =
                    find(&module)?.imports().0.into_iter().find(|it| it.rsplit("::").next() == Some(name));
                return passed.map_or(find(&module), |passed| home(files, &module, &passed));
            }
        }
    }
    find(&module)
}

/// The files that are in a circle of imports or lead to one. A part may use the module that it belongs to.
fn tangled(files: &[File]) -> Vec<String> {
    let used_by = |file: &File| -> Vec<Vec<String>> {
        let (imported, rest) = file.imports();
        let imported =
            imported.iter().filter(|path| words(&rest).any(|word| path.rsplit("::").next() == Some(word)));
        let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
        let written = rest.split(|c| !is_in_path(c)).filter(|path| path.contains("::"));
        let homes =
            imported.map(String::as_str).chain(written).filter_map(|path| home(files, &file.module, path));
        homes.map(|home| home.module.clone()).filter(|home| !file.module.starts_with(home)).collect()
    };
    let mut left: Vec<_> = files.iter().map(|file| (&file.module, used_by(file))).collect();
    while let Some(at) = left.iter().position(|(_, used)| left.iter().all(|(other, _)| !used.contains(other)))
    {
        left.remove(at);
    }
    left.iter().map(|(module, _)| module.join("::")).collect()
}

#[test]
fn a_circle_is_found_through_the_module_that_passes_names_on() {
    let file = |path: &str, code: &str| File {
        module: path.split('/').map(String::from).collect(),
        code: code.into(),
    };
    let files = |last| {
        [
            file("m", "pub use a::A;\npub use b::{B, C};\npub struct M(A);"),
            file("m/a", "use super::{B, M};\npub struct A(B, M);"),
            file("m/b", last),
        ]
    };
    assert_eq!(tangled(&files("pub struct B(super::M);")), [""; 0]);
    assert_eq!(tangled(&files("pub struct B(crate::m::A);")), ["m", "m::a", "m::b"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut files = files();
    files.iter_mut().for_each(|file| _ = file.module.pop_if(|name| name == "main"));
    assert_eq!(tangled(&files), [""; 0]);
}
