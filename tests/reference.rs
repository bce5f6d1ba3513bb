//! Keeps `docs/predicates.md` the same as the declarations that it is generated from.

mod common;

use std::{env, fs};

use common::{Capture, files_under, project};
use pegboard::Engine;

fn output_of(goal: &str) -> String {
    let output = Capture::default();
    let mut engine = Engine::builder().allow_files(true).output(output.clone()).build();
    engine.consult_file(project("tests/reference/generate.pl")).unwrap();
    assert!(engine.query(goal).succeeds().unwrap());
    output.text()
}

#[test]
fn the_reference_is_current() {
    let (page, text) = (project("docs/predicates.md"), output_of("print_reference"));
    if env::var_os("UPDATE").is_some() {
        fs::write(&page, &text).unwrap();
    }
    assert!(
        fs::read_to_string(&page).unwrap() == text,
        "docs/predicates.md is out of date: `UPDATE=1 cargo test --test reference` rewrites it"
    );
}

#[test]
fn every_export_of_the_library_has_a_help_line() {
    let missing = output_of(&format!("print_undocumented({:?})", files_under(&project("prelude"), "pl")));
    assert!(missing.is_empty(), "these have no `%! head: Help.` comment:\n{missing}");
}
