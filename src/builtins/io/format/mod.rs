//! `format/1,2,3`.
//!
//! The text is made in memory and then delivered. A built-in cannot call a goal halfway, so at a `~@` the
//! text is dropped, the goal is run, and the format starts again knowing what that goal wrote.

mod columns;
mod directives;
mod numbers;

use std::sync::Arc;

use self::columns::Columns;
use self::directives::{Formatter, Items};
use super::sinks::Sink;
use super::stream_terms::{Port, stream_term};
use crate::builtins::alternatives::each_row;
use crate::builtins::args;
use crate::builtins::text::strings::strict_text;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::program;
use crate::stream::Direction::Output;
use crate::system::{Builtin, Prolog};
use crate::term::Cell;
use crate::term::names::{atom, functor};

pub const BUILTINS: &[Builtin] = &[
    control!("format(+Format)", format1, "Writes a text that has directives such as ~n."),
    control!(
        "format(+Format, :Arguments)",
        format2,
        "Writes a text, with arguments for directives such as ~w."
    ),
    control!(
        "format(+Sink, +Format, :Arguments)",
        format3,
        "Formats to a stream, atom(A), string(S), codes(Cs) or chars(Cs)."
    )
    .pure(),
    test!(
        "format_predicate(+Char, :Head)",
        add_directive,
        "Has ~Char call a predicate, with the directive's number or `default`, and then with its arguments."
    )
    .guarded(),
    control!(
        "current_format_predicate(?Code, :Head)",
        current_directive,
        "format_predicate/2 has been given these."
    ),
    control!("$format(+Sink, +Format, :Arguments, +Written)", resume, "Formats, given what each ~@ wrote."),
];

fn add_directive(m: &mut Prolog, [letter, head]: [Cell; 2]) -> Result<bool> {
    let letter = if letter.is_int() { args::code(m, letter) } else { args::character(m, letter) }?;
    let (module, head) = m.store.strip_module(m.module(), head);
    let (called, _) =
        m.store.callable(head).ok_or_else(|| Exception::expected(&m.store, "callable", head))?;
    if called.arity() == 0 {
        return Err(
            Exception::domain("format_predicate", head).because("it has to take the directive's number")
        );
    }
    program::check_setting(m, "format_predicate")?;
    Arc::make_mut(&mut m.program.flags.format_predicates).insert(letter, (module, called));
    m.system.tables.abolish();
    Ok(true)
}

fn current_directive(m: &mut Prolog, [code, head]: [Cell; 2]) -> Result<Flow> {
    let (head, store) = (m.store.qualified(m.module(), head), &mut m.store);
    let row = |(&letter, &(module, called)): (&char, _)| {
        let general = store.most_general(called);
        [Cell::count(letter as usize), store.qualified(module, general)]
    };
    let rows: Vec<_> = m.program.flags.format_predicates.iter().map(row).collect();
    Ok(each_row(m, [code, head], rows))
}

fn format1(m: &mut Prolog, [format]: [Cell; 1]) -> Result<Flow> {
    format2(m, [format, Cell::NIL])
}

fn format2(m: &mut Prolog, [format, arguments]: [Cell; 2]) -> Result<Flow> {
    let port = Port::current(m, Output);
    match run(m, Sink::Stream(port), [format, arguments, Cell::NIL])? {
        Ended::Done(succeeded) => Ok(succeeded.into()),
        Ended::AtGoal(goal) => {
            let sink = stream_term(&mut m.store, port.id);
            Ok(call_and_resume(m, goal, [sink, format, arguments, Cell::NIL]))
        }
    }
}

fn format3(m: &mut Prolog, [sink, format, arguments]: [Cell; 3]) -> Result<Flow> {
    resume(m, [sink, format, arguments, Cell::NIL])
}

fn resume(m: &mut Prolog, args @ [sink, rest @ ..]: [Cell; 4]) -> Result<Flow> {
    let sink = Sink::named(m, sink)?;
    Ok(match run(m, sink, rest)? {
        Ended::Done(succeeded) => succeeded.into(),
        Ended::AtGoal(goal) => call_and_resume(m, goal, args),
    })
}

enum Ended {
    Done(bool),
    AtGoal(Cell),
}

fn run(m: &mut Prolog, sink: Sink, [format, arguments, written]: [Cell; 3]) -> Result<Ended> {
    let format = strict_text(m, format)?;
    let mut formatter = Formatter {
        out: m.system.streams.take_scratch(),
        columns: Columns::starting_at(sink.column(m)),
        encoding: sink.encoding(m),
        arguments: Items::of(&mut m.store, arguments),
        written: Items::of(&mut m.store, written),
        m,
    };
    let outcome = formatter.run(&format);
    let out = formatter.out;
    let ended = match outcome {
        Ok(None) => sink.deliver(m, &out).map(Ended::Done),
        Ok(Some(goal)) => Ok(Ended::AtGoal(goal)),
        // A stream shows how far the format came.
        Err(error) if let Sink::Stream(port) = sink => port.write(m, &out).and(Err(error)),
        Err(error) => Err(error),
    };
    m.system.streams.keep_scratch(out);
    ended
}

/// `system:'$prepare_for'(Sink, string(Text), Goal), '$format'(Sink, Format, Arguments, [Written..., Text])`
#[cold]
fn call_and_resume(m: &mut Prolog, goal: Cell, [sink, format, arguments, written]: [Cell; 4]) -> Flow {
    let (module, store) = (m.module(), &mut m.store);
    let text = store.new_var();
    let parts = [sink, store.named("string", &[text]), store.qualified(module, goal)];
    let capture = store.named("$prepare_for", &parts);
    let written = store.list_with_tail(store.list_items(written).0.into_iter().chain([text]), Cell::NIL);
    let parts =
        [store.qualified(atom::SYSTEM, capture), store.named("$format", &[sink, format, arguments, written])];
    Flow::Call(store.compound(functor::COMMA, &parts))
}
