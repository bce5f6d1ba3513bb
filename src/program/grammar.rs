//! Grammar rules as plain clauses.

use crate::error::{Exception, Result};
use crate::goals::{MetaArg, grammar_kinds, is_control};
use crate::syntax::Spans;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, ListEnd, Store, View};

/// A body with so many parts may be cyclic.
const MANY_PARTS: usize = 256;

/// A part of a body, the text before and after it, and the unbound cell that its translation goes into.
struct Part {
    body: Cell,
    texts: [Cell; 2],
    place: Cell,
}

/// The clause that a term means, if it is a grammar rule.
pub fn translate_rule(store: &mut Store, rule: Cell) -> Result<Option<Cell>> {
    translate(store, rule, false, &mut Spans::default())
}

/// The same, with any terminals that open the body in the head, where they help to pick the clause. Each goal gets
/// the span of the part that it comes from.
pub fn translate_for_loading(store: &mut Store, rule: Cell, spans: &mut Spans) -> Result<Option<Cell>> {
    translate(store, rule, true, spans)
}

fn translate(store: &mut Store, rule: Cell, hoists: bool, spans: &mut Spans) -> Result<Option<Cell>> {
    let Some([head, mut body]) = store.references_in(rule, functor::GRAMMAR_RULE) else { return Ok(None) };
    let head = store.deref(head);
    let (head, pushback) = store.args_of(head, functor::COMMA).map_or((head, None), |[a, b]| (a, Some(b)));
    let (mut start, end) = (store.new_var(), store.new_var());
    let (mut whole, stop) = (start, if pushback.is_some() { store.new_var() } else { end });
    let [first, rest] = store.references_in(body, functor::COMMA).unwrap_or([body, Cell::NIL]);
    if hoists && let Some(items) = terminals(store, store.deref(first))? {
        start = if store.deref(rest) == Cell::NIL { stop } else { start };
        (whole, body) = (store.list_with_tail(items, start), rest);
    }
    let is_fact = store.deref(body) == Cell::NIL && start == stop;
    let mut goal =
        if is_fact { atom::TRUE.cell() } else { translate_parts(store, body, [start, stop], spans)? };
    if let Some(pushback) = pushback {
        if store.is_iso() && terminals(store, pushback)?.is_none() {
            return Err(Exception::expected(store, "list", pushback));
        }
        let put_back = translate_body(store, pushback, [end, stop])?;
        goal = store.compound(functor::COMMA, &[goal, put_back]);
    }
    let head = translate_head(store, head, [whole, end])?;
    Ok(Some(store.compound(functor::NECK, &[head, goal])))
}

fn translate_head(store: &mut Store, head: Cell, texts: [Cell; 2]) -> Result<Cell> {
    let (module, plain) = store.strip_module(atom::USER, head);
    if store.callable(plain).is_some_and(|(functor, _)| grammar_kinds(functor).is_some()) {
        return Err(Exception::permission("define", "dcg_nonterminal", plain));
    }
    let extended = extend(store, plain, texts)?;
    Ok(if plain == head { extended } else { store.qualified(module, extended) })
}

/// The goal that takes what a body describes from the start of a text.
pub fn translate_body(store: &mut Store, body: Cell, texts: [Cell; 2]) -> Result<Cell> {
    translate_parts(store, body, texts, &mut Spans::default())
}

fn translate_parts(store: &mut Store, body: Cell, texts: [Cell; 2], spans: &mut Spans) -> Result<Cell> {
    let root = store.new_var();
    let (mut work, whole, mut parts) = (vec![Part { body, texts, place: root }], store.deref(body), 0);
    let has_parts =
        |it| it == functor::COLON || grammar_kinds(it).is_some_and(|kinds| kinds.contains(&MetaArg::Grammar));
    while let Some(Part { body, texts, place }) = work.pop() {
        parts += 1;
        if parts == MANY_PARTS && !store.cycles_through(whole, has_parts).is_empty() {
            return Err(Exception::representation("acyclic_term"));
        }
        store.reserve(2 * size_of::<Part>())?;
        let goal = translate_part(store, store.deref(body), texts, &mut work)?;
        spans.inherit(store, goal, body);
        store.bind(place, goal);
    }
    Ok(store.deref(root))
}

/// Translates the top of a body, and leaves the parts below it as work.
fn translate_part(store: &mut Store, body: Cell, texts: [Cell; 2], work: &mut Vec<Part>) -> Result<Cell> {
    let [start, end] = texts;
    let mut later = |store: &mut Store, body, texts| {
        let place = store.new_var();
        work.push(Part { body, texts, place });
        place
    };
    let taking_nothing = |store: &mut Store, goal| {
        let same = store.compound(functor::UNIFY, &[end, start]);
        store.compound(functor::COMMA, &[goal, same])
    };
    if let Some(items) = terminals(store, body)? {
        let text = store.list_with_tail(items, end);
        return Ok(store.compound(functor::UNIFY, &[start, text]));
    }
    let places = store.places(body);
    let part = |n| places.at(n).reference();
    Ok(match store.view(body) {
        View::Var(_) => store.compound(functor::PHRASE, &[body, start, end]),
        View::Atom(atom::CUT) => taking_nothing(store, body),
        View::Atom(atom::CURLY) => store.compound(functor::UNIFY, &[end, start]),
        View::Compound(functor::CURLY, _) => taking_nothing(store, part(0)),
        View::Compound(functor::DOT, _) => {
            let goal = store.named("append", &[body, end, start]);
            store.qualified(atom::SYSTEM, goal)
        }
        View::Compound(functor::NOT, _) => {
            let anywhere = store.new_var();
            let inner = later(store, part(0), [start, anywhere]);
            let negation = store.compound(functor::NOT, &[inner]);
            taking_nothing(store, negation)
        }
        View::Compound(functor::COLON, &[module, _]) => {
            let inner = later(store, part(1), texts);
            store.compound(functor::COLON, &[module, inner])
        }
        View::Compound(functor::OR | functor::BAR, _) => {
            let branches = [later(store, part(0), texts), later(store, part(1), texts)];
            store.compound(functor::OR, &branches)
        }
        View::Compound(functor, [_, _]) if is_control(functor) => {
            let middle = store.new_var();
            let steps = [later(store, part(0), [start, middle]), later(store, part(1), [middle, end])];
            store.compound(functor, &steps)
        }
        _ => extend(store, body, texts)?,
    })
}

/// The items of a proper list, or the codes of a string.
fn terminals(store: &mut Store, term: Cell) -> Result<Option<Vec<Cell>>> {
    let items: Vec<Cell> = match (store.view(term), store.list_items(term)) {
        (View::String(text), _) => text.chars().map(|c| Cell::int(u32::from(c).into())).collect(),
        (_, (items, ListEnd::Nil)) => items,
        (View::Compound(functor::DOT, _), (_, ListEnd::Other(_) | ListEnd::Cycle)) => {
            return Err(Exception::type_error("list", term));
        }
        _ => return Ok(None),
    };
    store.reserve(2 * items.len())?;
    Ok(Some(items))
}

fn extend(store: &mut Store, nonterminal: Cell, texts: [Cell; 2]) -> Result<Cell> {
    let (functor, args) =
        store.callable(nonterminal).ok_or_else(|| Exception::expected(store, "callable", nonterminal))?;
    let args = [args, &texts].concat();
    Ok(store.compound(Functor::new(functor.name(), args.len()), &args))
}
