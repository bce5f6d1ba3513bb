//! Keeps `docs/predicates.md` and `prelude/catalogue.rs` the same as what they are generated from.

mod common;

use std::collections::HashSet;
use std::{env, fs};

use common::{Capture, files_under, project};
use pegboard::Engine;

fn generator(output: &Capture) -> Engine {
    let mut engine = Engine::builder().allow_files(true).output(output.clone()).build();
    engine.consult_file(project("tests/reference/generate.pl")).unwrap();
    engine
}

fn output_of(goal: &str) -> String {
    let output = Capture::default();
    assert!(generator(&output).query(goal).succeeds().unwrap());
    output.text()
}

fn assert_current(name: &str, text: &str) {
    let is_current = || fs::read_to_string(project(name)).unwrap() == text;
    if env::var_os("UPDATE").is_some() && !is_current() {
        fs::write(project(name), text).unwrap();
    }
    assert!(is_current(), "{name} is out of date: `UPDATE=1 cargo test --test reference` rewrites it");
}

/// It is made from the library that has been built in, so after a new catalogue it takes a second run.
#[test]
fn the_reference_is_current() {
    assert_current("docs/predicates.md", &output_of("print_reference"));
}

#[test]
fn the_catalogue_is_current() {
    let (mut engine, prelude) = (generator(&Capture::default()), project("prelude"));
    let mut text = String::from(
        "// Generated from the files beside it, by `UPDATE=1 cargo test --test reference`.\n[\n",
    );
    let (mut names, mut exports) = (HashSet::new(), HashSet::new());
    for file in files_under(&prelude, "pl") {
        let path =
            file.strip_prefix(&prelude).unwrap().with_extension("").to_str().unwrap().replace('\\', "/");
        let (folder, name) = path.split_once('/').unwrap();
        assert!(names.insert(name.to_owned()), "two files are called {name}");
        let mut line = format!("    library_file!({folder:?}, {name:?}:");
        for answer in engine.query("export(File, Name, Arity)").bind("File", file.to_str().unwrap()).answers()
        {
            let answer = answer.unwrap();
            let export = format!(
                " {:?} {}",
                answer.get::<String>("Name").unwrap(),
                answer.get::<i64>("Arity").unwrap()
            );
            assert!(exports.insert(export.clone()), "{name} is the second file to export{export}");
            if line.len() + export.len() > 110 {
                text += &(std::mem::replace(&mut line, " ".repeat(7)) + "\n");
            }
            line += &export;
        }
        text += &(line + "),\n");
    }
    assert_current("prelude/catalogue.rs", &(text + "]\n"));
}

#[test]
fn every_export_of_the_library_has_a_help_line() {
    let missing = output_of(&format!("print_undocumented({:?})", files_under(&project("prelude"), "pl")));
    assert!(missing.is_empty(), "these have no `%! head: Help.` comment:\n{missing}");
}
