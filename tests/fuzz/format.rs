//! `format/2` takes the first line as its template, and the rest as the text of its arguments.

#![no_main]

use pegboard_fuzz::sandbox;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (template, arguments) = text.split_once('\n').unwrap_or((text, "[]"));
    let mut engine = sandbox(false);
    let query = engine.query("term_to_atom(Arguments, Text), format(Template, Arguments)");
    _ = query.bind("Template", template).bind("Text", arguments).succeeds();
});
