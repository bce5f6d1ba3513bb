//! `format/1,2,3`.
//!
//! The text is made in memory and then delivered. A built-in cannot call a goal halfway, so at a `~@` the
//! text is dropped, the goal is run, and the format starts again knowing what that goal wrote.

mod columns;
mod directives;
mod numbers;

use self::columns::Columns;
use self::directives::{Formatter, Items};
use super::sinks::Sink;
use super::stream_terms::{Port, stream_term};
use crate::builtins::text::strings::strict_text;
use crate::error::Result;
use crate::machine::Flow;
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
    ),
    control!("$format(+Sink, +Format, :Arguments, +Written)", resume, "Formats, given what each ~@ wrote."),
];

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
