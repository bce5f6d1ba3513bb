//! Any text is read or refused, and what is read is written so that it reads back.

#![no_main]

use pegboard::Term;
use pegboard_fuzz::sandbox;

const ROUND_TRIP: &str = "
    catch(( open_string(Text, In), read_term(In, Term, []) ), error(syntax_error(_), _), true),
    member(Options, [[quoted(true)], [quoted(true), ignore_ops(true)]]),
    with_output_to(atom(Written), ( write_term(Term, Options), write(' .') )),
    \\+ catch(( open_string(Written, Again), read_term(Again, Back, []), '=@='(Back, Term) ), error(syntax_error(_), _), fail)";

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = text.parse::<Term>().map(|term| term.to_string());
    for iso in [false, true] {
        let mut engine = sandbox(iso);
        _ = engine.scan(text);
        if let Ok(Some(answer)) = engine.query(ROUND_TRIP).bind("Text", text).first() {
            panic!("it does not read back (iso: {iso}): {answer:?}");
        }
    }
});
