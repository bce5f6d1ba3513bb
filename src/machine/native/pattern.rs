//! The many instructions that match a compound term, taken apart into what they have in common.

use crate::code::{Instruction, Register};
use crate::term::names::functor;
use crate::term::{Cell, Functor};

#[derive(Clone, Copy)]
pub enum Argument {
    New(Register),
    Known(Register),
    Constant(Cell),
}

pub struct Pattern {
    /// The term, unless an earlier instruction has opened it.
    pub opens: Option<(Register, Functor)>,
    /// That of the first argument.
    pub position: u16,
    pub arguments: [Option<Argument>; 2],
}

impl Pattern {
    #[inline]
    pub fn of(instruction: &Instruction) -> Option<Pattern> {
        use Argument::{Constant, Known, New};
        use Instruction::*;
        let (one, two) = (|a| [Some(a), None], |a, b| [Some(a), Some(b)]);
        let open =
            |term, functor, arguments| Pattern { opens: Some((term, functor)), position: 0, arguments };
        let at = |position, arguments| Pattern { opens: None, position, arguments };
        Some(match *instruction {
            GetList { term } => open(term, functor::DOT, [None; 2]),
            GetListVarVar { term, args: [a, b] } => open(term, functor::DOT, two(New(a), New(b))),
            GetListVarVal { term, args: [a, b] } => open(term, functor::DOT, two(New(a), Known(b))),
            GetListValVar { term, args: [a, b] } => open(term, functor::DOT, two(Known(a), New(b))),
            GetListValVal { term, args: [a, b] } => open(term, functor::DOT, two(Known(a), Known(b))),
            GetStruct { term, functor } => open(term, functor, [None; 2]),
            GetStructVar { term, functor, arg } => open(term, functor, one(New(arg))),
            GetStructVal { term, functor, arg } => open(term, functor, one(Known(arg))),
            GetStructVarVar { term, functor, args: [a, b] } => open(term, functor, two(New(a), New(b))),
            GetStructVarVal { term, functor, args: [a, b] } => open(term, functor, two(New(a), Known(b))),
            GetStructValVar { term, functor, args: [a, b] } => open(term, functor, two(Known(a), New(b))),
            GetStructValVal { term, functor, args: [a, b] } => open(term, functor, two(Known(a), Known(b))),
            UnifyVar { position, arg } => at(position, one(New(arg))),
            UnifyVal { position, arg } => at(position, one(Known(arg))),
            UnifyConst { position, value } => at(position, one(Constant(value))),
            UnifyVarVar { position, args: [a, b] } => at(position, two(New(a), New(b))),
            UnifyVarVal { position, args: [a, b] } => at(position, two(New(a), Known(b))),
            UnifyValVar { position, args: [a, b] } => at(position, two(Known(a), New(b))),
            UnifyValVal { position, args: [a, b] } => at(position, two(Known(a), Known(b))),
            UnifyVarConst { position, arg, value } => at(position, two(New(arg), Constant(value))),
            UnifyConstVar { position, value, arg } => at(position, two(Constant(value), New(arg))),
            _ => return None,
        })
    }
}
