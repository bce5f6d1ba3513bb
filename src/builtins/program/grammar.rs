//! Grammar rules, and what `=>` rules call.

use crate::error::{Exception, Formal, Result};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::program::grammar;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, ListEnd, Tag};

pub const BUILTINS: &[Builtin] = &[
    control!(
        "phrase(:Body, ?List)",
        |m, [body, list]: [Cell; 2]| phrase(m, [body, list, Cell::NIL]),
        "The grammar body describes List."
    )
    .pure()
    .taking(MetaArg::Grammar),
    control!(
        "phrase(:Body, ?List, ?Rest)",
        phrase,
        "The grammar body describes the part of List before Rest."
    )
    .pure()
    .taking(MetaArg::Grammar),
    control!(
        "call_dcg(:Body, ?State0, ?State)",
        call_dcg,
        "As phrase/3, with states that need not be lists."
    )
    .pure()
    .taking(MetaArg::Grammar),
    test!("dcg_translate_rule(+Rule, -Clause)", translate_rule, "Clause is what a grammar rule means."),
    test!("$no_matching_rule(+Goal)", no_matching_rule, "Raises the error of a goal that no `=>` rule fits.")
        .pure(),
];

fn phrase(m: &mut Prolog, args @ [_, list, rest]: [Cell; 3]) -> Result<Flow> {
    let is_list = |&text: &Cell| match text.tag() {
        Tag::List if m.store.is_iso() => matches!(m.store.list_shape(text).1, ListEnd::Nil | ListEnd::Var(_)),
        tag => tag == Tag::List || text == Cell::NIL || text.is_var(),
    };
    match [list, rest].into_iter().find(|text| !is_list(text)) {
        Some(culprit) => Err(Exception::type_error("list", culprit)),
        None => call_dcg(m, args),
    }
}

fn call_dcg(m: &mut Prolog, [body, start, end]: [Cell; 3]) -> Result<Flow> {
    if m.store.strip_module(m.module(), body).1.is_var() {
        return Err(Exception::instantiation());
    }
    grammar::translate_body(&mut m.store, body, [start, end]).map(Flow::Call)
}

fn translate_rule(m: &mut Prolog, [rule, clause]: [Cell; 2]) -> Result<bool> {
    Ok(grammar::translate_rule(&mut m.store, rule)?.is_some_and(|found| m.store.unify(clause, found)))
}

fn no_matching_rule(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<bool> {
    let error = Exception::from(Formal::Existence("matching_rule", goal));
    Err(m.store.callable(goal).into_iter().fold(error, |error, (functor, _)| error.in_context(functor)))
}
