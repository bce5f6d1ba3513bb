//! Writing terms.

use super::stream_terms::Port;
use crate::error::Result;
use crate::syntax::{WriteOptions, write_term};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;

pub const BUILTINS: &[Builtin] = &[
    test!(
        "write(@Term)",
        |m, [t]: [Cell; 1]| put(m, Port::output(m), t, &WriteOptions::write(), ""),
        "Writes a term."
    )
    .standard(),
    test!(
        "write(+Stream, @Term)",
        |m, [s, t]: [Cell; 2]| put(m, Port::named(m, s)?, t, &WriteOptions::write(), ""),
        "Writes a term."
    )
    .standard(),
    test!(
        "writeln(@Term)",
        |m, [t]: [Cell; 1]| put(m, Port::output(m), t, &WriteOptions::write(), "\n"),
        "Writes a term and ends the line."
    ),
    test!(
        "writeln(+Stream, @Term)",
        |m, [s, t]: [Cell; 2]| put(m, Port::named(m, s)?, t, &WriteOptions::write(), "\n"),
        "Writes a term and ends the line."
    ),
    test!(
        "writeq(@Term)",
        |m, [t]: [Cell; 1]| put(m, Port::output(m), t, &WriteOptions::writeq(), ""),
        "Writes a term with quotes."
    )
    .standard(),
    test!(
        "writeq(+Stream, @Term)",
        |m, [s, t]: [Cell; 2]| put(m, Port::named(m, s)?, t, &WriteOptions::writeq(), ""),
        "Writes a term with quotes."
    )
    .standard(),
    test!(
        "print(@Term)",
        |m, [t]: [Cell; 1]| put(m, Port::output(m), t, &WriteOptions::writeq(), ""),
        "Writes a term with quotes."
    ),
    test!(
        "write_canonical(@Term)",
        |m, [t]: [Cell; 1]| put(m, Port::output(m), t, &WriteOptions::canonical(), ""),
        "Writes a term without operators."
    )
    .standard(),
    test!("nl", |m, []: [Cell; 0]| Port::output(m).write(m, "\n"), "Ends the line.").standard(),
    test!("nl(+Stream)", |m, [s]: [Cell; 1]| Port::named(m, s)?.write(m, "\n"), "Ends the line.").standard(),
];

fn put(m: &mut Prolog, port: Port, term: Cell, options: &WriteOptions, end: &str) -> Result<bool> {
    let mut text = String::new();
    write_term(&mut text, &m.store, &m.host.syntax, term, options)?;
    text.push_str(end);
    port.write(m, &text)
}
