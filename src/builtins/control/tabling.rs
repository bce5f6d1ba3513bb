//! Running tabled calls: their clauses, the consumers that wait for them, and their answers.

use std::sync::Arc;

use crate::builtins::terms::assignment::review_globals;
use crate::builtins::terms::structure::variant;
use crate::error::{Exception, Result};
use crate::machine::{Captured, Cuts, Flow};
use crate::state::conjunction;
use crate::system::{Builtin, Prolog};
use crate::tabling::{Answer, Conditions, Delivery, Found, Kind, Literal, Source, Step, Table, Truth};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Image, Store, Tag};
use crate::{compile, program};

pub const BUILTINS: &[Builtin] = &[
    control!(
        "$tabled(+Head, +Modes, +Use)",
        tabled,
        "Calls Head through its table. Use is true, or false to negate it, or time(Time) to learn when each answer was found."
    ),
    test!(
        "$table_replace(+Key, +Answer)",
        replace_joined,
        "Gives the table whose clause is running a joined answer, and fails."
    ),
];

/// When it runs again, its first argument says what for. It then never has three.
const PUT: Cell = Cell::int(0);
const JOIN: Cell = Cell::int(1);
const ADVANCE: Cell = Cell::int(2);
const FEED: Cell = Cell::int(3);
const READ: Cell = Cell::int(4);

/// A tabled call, as its caller waits for it.
#[derive(Clone, Copy)]
struct Call {
    /// What an answer is unified with: the variables of the call, and then the arguments that have a mode.
    wanted: Cell,
    head: Cell,
    usage: Cell,
}

fn tabled(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    match *args {
        [head, modes, usage] => with_scratch(m, |m, parts| open(m, head, modes, usage, parts)),
        [PUT, answer] => put(m, answer),
        [FEED, wanted] => feed(m, wanted),
        [JOIN, key, found, modes] => with_scratch(m, |m, parts| join(m, key, found, modes, parts)),
        [ADVANCE, wanted, head, usage] => advance(m, Call { wanted, head, usage }),
        [READ, wanted, head, usage, cursor, position] => {
            read(m, Call { wanted, head, usage }, cursor.index(), position.index())
        }
        _ => Ok(Flow::Fail),
    }
}

/// Lends an empty list, which saves allocating one for each call.
#[inline(always)]
fn with_scratch<T>(m: &mut Prolog, work: impl FnOnce(&mut Prolog, &mut Vec<Cell>) -> T) -> T {
    let mut cells = std::mem::take(&mut m.system.scratch);
    let result = work(m, &mut cells);
    cells.clear();
    m.system.scratch = cells;
    result
}

/// Lends the image of a term as a table holds it: equal to that of any variant of it.
#[inline(always)]
fn with_variant<T>(
    store: &mut Store,
    term: Cell,
    consume: impl FnOnce(&mut Store, &Image) -> T,
) -> Result<T> {
    /// The machine counts its memory too seldom for larger ones, which may be kept.
    const MOST_UNCHARGED: usize = 1024;
    let checked = store.with_variant(term, |store, image| {
        if image.bytes() > MOST_UNCHARGED {
            store.afford(image.bytes())?;
        }
        if !image.is_ground() && store.any_subterm(term, |part| part.tag() == Tag::Attributed) {
            return Err(
                Exception::type_error("free_of_attvar", term).because("a table cannot hold constraints")
            );
        }
        Ok(consume(store, image))
    })?;
    checked.unwrap_or_else(|| Err(Exception::type_error("acyclic_term", term)))
}

/// Adds the variables of a call to a list, in the same order for each variant.
#[inline]
fn add_variables(store: &Store, call: Cell, found: &mut Vec<Cell>) {
    const MOST_COMPARED: usize = 16;
    for arg in store.places(call).iter().map(|place| store.deref(store.get(place))) {
        if arg.is_compound() || found.len() == MOST_COMPARED {
            found.clear();
            return found.extend(store.variables(call));
        } else if arg.is_var() && !found.contains(&arg) {
            found.push(arg);
        }
    }
}

/// A structure, unless one item can stand for itself.
fn tuple(store: &mut Store, items: &[Cell]) -> Cell {
    if let [only] = *items { only } else { structure(store, items) }
}

fn structure(store: &mut Store, items: &[Cell]) -> Cell {
    store.compound(Functor::new(atom::TABLED, items.len()), items)
}

/// Takes the next from a list of answer modes. An argument that has none has `[]`.
#[inline]
fn next_mode(store: &Store, modes: &mut Cell) -> Cell {
    let [mode, rest] = store.args_of(*modes, functor::DOT).unwrap_or([Cell::NIL; 2]);
    *modes = rest;
    mode
}

/// A copy of a head, with what `replace` gives for each mode in place of its argument.
fn with_values(
    store: &mut Store,
    head: Cell,
    mut modes: Cell,
    mut replace: impl FnMut(&mut Store, Cell) -> Cell,
) -> Cell {
    let copy = store.most_general(store.open(head).0);
    for (from, to) in store.places(head).iter().zip(store.places(copy).iter()) {
        let (arg, mode) = (store.get(from), next_mode(store, &mut modes));
        let arg = if mode == Cell::NIL { arg } else { replace(store, mode) };
        store.assign(to, arg);
    }
    copy
}

fn open(m: &mut Prolog, head: Cell, modes: Cell, usage: Cell, parts: &mut Vec<Cell>) -> Result<Flow> {
    let Some((functor, _)) = m.store.callable(head) else { return Ok(Flow::Fail) };
    m.start_watching();
    review_globals(m)?;
    let (is_moded, module) = (modes != Cell::NIL && head.is_compound(), m.module());
    let call = if is_moded { with_values(&mut m.store, head, modes, |_, _| Cell::NIL) } else { head };
    add_variables(&m.store, call, parts);
    let (variables, mut rest) = (parts.len(), modes);
    let wanted = if is_moded {
        let values = m.store.places(head).iter().filter(|_| next_mode(&m.store, &mut rest) != Cell::NIL);
        parts.extend(values.map(|place| m.store.get(place)));
        structure(&mut m.store, parts)
    } else {
        tuple(&mut m.store, parts)
    };
    let find = |_: &mut Store, image: &Image| {
        m.system.tables.find(module, image).map_err(|hash| (module, image.into(), hash))
    };
    let new = match with_variant(&mut m.store, call, find)? {
        Ok(found) => return consume(m, found, Call { wanted, head, usage }),
        Err(new) => new,
    };
    if m.db().seal().is_some() {
        check_as_declared(m, functor, modes)?;
    }
    m.retry_with(&[ADVANCE, wanted, head, usage]);
    let (level, is_opaque) = (m.level(), m.db().declarations().is_opaque(module, functor));
    m.set_delays(Cell::NIL);
    if !is_moded {
        m.system.tables.begin(new, if variables == 0 { Kind::Ground } else { Kind::Plain }, is_opaque, level);
        m.return_with(&[PUT, wanted]);
        return Ok(Flow::Unwrapped(head));
    }
    parts.truncate(variables);
    let (key, mut kind) = (tuple(&mut m.store, parts), Kind::Ordered);
    // The clauses give their values in new variables.
    let clauses = with_values(&mut m.store, head, modes, |store, mode| {
        kind = kind.max(match mode.as_atom() {
            Some(atom::MIN | atom::MAX | atom::FIRST) => Kind::Ordered,
            Some(atom::SUM) => Kind::Sum,
            _ => Kind::Unordered,
        });
        *parts.push_mut(store.new_var())
    });
    m.system.tables.begin(new, kind, is_opaque, level);
    let found = structure(&mut m.store, parts);
    m.return_with(&[JOIN, key, found, modes]);
    Ok(Flow::Unwrapped(clauses))
}

/// Raises an error if a call would fill a table by other modes than its predicate's. Sealed rules may read that table.
#[cold]
fn check_as_declared(m: &mut Prolog, functor: Functor, modes: Cell) -> Result<()> {
    let declared = m.db().declarations().answer_modes(m.module(), functor).unwrap_or_default();
    let declared = compile::mode_list(&mut m.store, &declared)?;
    if variant(m, [declared, modes])? {
        Ok(())
    } else {
        Err(program::sealed("table", m.store.indicator(functor)))
    }
}

/// The conditions on which the running clause has got here, if there are any.
#[inline]
fn conditions(store: &Store) -> Option<Conditions> {
    (store.delays() != Cell::NIL).then(|| {
        let (delays, _) = store.list_items(store.delays());
        let pending: Vec<Literal> = delays.iter().copied().filter_map(Literal::from_cell).collect();
        Conditions { is_undefined: pending.len() < delays.len(), pending }
    })
}

#[inline]
fn put(m: &mut Prolog, answer: Cell) -> Result<Flow> {
    let conditions = conditions(&m.store);
    let is_last = with_variant(&mut m.store, answer, |_, image| m.system.tables.put(image, conditions))??;
    Ok(m.system.tables.level().filter(|_| is_last).map_or(Flow::Fail, |level| m.fail_back_to(level)))
}

/// Joins an answer to the best so far. The modes that run Prolog are left to the library.
fn join(m: &mut Prolog, key: Cell, found: Cell, modes: Cell, bests: &mut Vec<Cell>) -> Result<Flow> {
    let best = |store: &mut Store, image: &Image| {
        m.system.tables.best(image).map(|best| store.load_whole(best.image))
    };
    let Some(old) = with_variant(&mut m.store, key, best)?.transpose()? else {
        return replace(m, [key, found]).map(Flow::from);
    };
    let (olds, news, mut rest) = (m.store.places(old).iter(), m.store.places(found).iter(), modes);
    let mut left = 0..m.store.list_shape(modes).0;
    let values = left.clone().filter(|_| next_mode(&m.store, &mut rest) != Cell::NIL).count();
    let (variables, mut rest) = (olds.len().saturating_sub(values), modes);
    let (mut joins, mut is_news) = (Vec::new(), m.store.delays() != Cell::NIL);
    for places in olds.zip(news) {
        let ([old, new], mut mode) = ([places.0, places.1].map(|place| m.store.get(place)), Cell::NIL);
        while mode == Cell::NIL && bests.len() >= variables && left.next().is_some() {
            mode = next_mode(&m.store, &mut rest);
        }
        let best = match mode.as_atom() {
            // The values may share variables with the other arguments.
            Some(atom::NIL) => {
                m.store.unify(old, new);
                old
            }
            Some(atom::MIN) if m.store.compare(new, old).is_lt() => new,
            Some(atom::MAX) if m.store.compare(new, old).is_gt() => new,
            Some(atom::MIN | atom::MAX | atom::FIRST) => old,
            Some(atom::LAST) => new,
            _ => {
                let joined = m.store.new_var();
                joins.push(m.store.named("$table_join", &[mode, old, new, joined]));
                joined
            }
        };
        is_news |= best != old;
        bests.push(best);
    }
    if !is_news {
        return Ok(Flow::Fail);
    }
    let best = structure(&mut m.store, bests);
    if joins.is_empty() {
        return replace(m, [key, best]).map(Flow::from);
    }
    let last = m.store.named("$table_replace", &[key, best]);
    let secret = m.db().seal().map(|seal| seal.key.cell());
    joins.push(secret.map_or(last, |secret| m.store.compound(functor::VOUCHED, &[secret, last])));
    Ok(Flow::Call(conjunction(&mut m.store, &joins)))
}

fn replace_joined(m: &mut Prolog, args: [Cell; 2]) -> Result<bool> {
    if program::restriction(m).is_some() { Err(program::sealed("table", args[0])) } else { replace(m, args) }
}

fn replace(m: &mut Prolog, [key, answer]: [Cell; 2]) -> Result<bool> {
    let truth = match conditions(&m.store) {
        None => Truth::True,
        Some(Conditions { pending, .. }) if pending.is_empty() => Truth::Undefined,
        Some(_) => return Err(needs_all_answers(m, None, "aggregate", "an answer mode over tnot/1")),
    };
    let whole = with_variant(&mut m.store, answer, |_, image| image.into())?;
    with_variant(&mut m.store, key, |_, image| m.system.tables.replace(image, whole, truth))??;
    Ok(false)
}

fn advance(m: &mut Prolog, call: Call) -> Result<Flow> {
    review_globals(m)?;
    match m.system.tables.advance() {
        Some(Step::Resume) => {
            m.retry_with(&[ADVANCE, call.wanted, call.head, call.usage]);
            let Some(continuation) = m.system.tables.continuation() else { return Ok(Flow::Fail) };
            let continuation = m.store.load(continuation)?;
            let (store, parts) = (&m.store, m.store.places(continuation));
            let [wanted, delays] = [0, 1].map(|n| store.deref(store.get(parts.at(n))));
            m.set_delays(delays);
            if m.reinstate(parts.iter().skip(2).rev(), Cuts::Refused) {
                feed(m, wanted)
            } else {
                Ok(Flow::Fail)
            }
        }
        Some(Step::Return(found)) => consume(m, found, call),
        None => Ok(Flow::Fail),
    }
}

/// Returns to a consumer, whose frames are in place, with its next answer.
#[inline]
fn feed(m: &mut Prolog, wanted: Cell) -> Result<Flow> {
    if m.system.tables.has_several() {
        m.retry_with(&[FEED, wanted]);
    }
    let Some(Delivery { answer, pending }) = m.system.tables.deliver() else { return Ok(Flow::Fail) };
    let is_undefined = answer.is_some_and(|answer| answer.truth == Truth::Undefined);
    let unifies = answer.map_or(Ok(true), |answer| m.store.unify_image(wanted, answer.image))?;
    if let Some(delay) = pending.map(Literal::to_cell).or(is_undefined.then_some(atom::UNDEFINED.cell())) {
        m.delay(delay);
    }
    Ok(unifies.into())
}

#[inline]
fn consume(m: &mut Prolog, found: Found, call: Call) -> Result<Flow> {
    let is_negative = call.usage == atom::FALSE.cell();
    match found {
        Found::Complete(table) => {
            m.system.tables.read(Source::Table(table.id));
            if is_negative { Ok(negate(m, &table, call)) } else { begin_reading(m, table, call) }
        }
        Found::Incomplete(place) => match m.system.tables.decide(place, is_negative) {
            Some(holds) => Ok(holds.into()),
            None => suspend(m, place, is_negative, call.wanted),
        },
    }
}

/// A continuation has what its call wants, its delays, and then its frames.
fn suspend(m: &mut Prolog, place: usize, is_negative: bool, wanted: Cell) -> Result<Flow> {
    let Some(level) = m.system.tables.level() else { return Ok(Flow::Fail) };
    if m.has_bag_since(level) || m.system.tables.is_summing() {
        return Err(needs_all_answers(m, Some(place), "aggregate", "findall/3, a sum or the like"));
    }
    let Captured { mut frames, may_cut, is_guarded } = m.capture(level)?;
    if is_guarded {
        return Err(needs_all_answers(m, Some(place), "aggregate", "a goal with a cleanup handler"));
    }
    frames.splice(..0, [wanted, m.store.delays()]);
    let continuation = m.store.compound(Functor::new(atom::TABLED, frames.len()), &frames);
    let continuation = m.store.save_constrained(continuation)?;
    m.store.charge(continuation.bytes())?;
    m.system.tables.suspend(place, is_negative, may_cut, continuation);
    Ok(Flow::Fail)
}

/// The goal of a call, as a condition shows it.
fn goal_of(m: &mut Prolog, call: Call) -> Cell {
    if m.module() == atom::USER { call.head } else { m.store.qualified(m.module(), call.head) }
}

fn negate(m: &mut Prolog, table: &Table, call: Call) -> Flow {
    if table.answers().any(|answer| answer.truth == Truth::True) {
        return Flow::Fail;
    } else if table.end() > 0 {
        let goal = goal_of(m, call);
        let negation = m.store.compound(functor::TNOT, &[goal]);
        m.delay(negation);
    }
    Flow::Proceed
}

#[inline]
fn read_on_retry(m: &mut Prolog, call: Call, cursor: usize, position: usize) {
    m.retry_with(&[READ, call.wanted, call.head, call.usage, Cell::count(cursor), Cell::count(position)]);
}

fn begin_reading(m: &mut Prolog, table: Arc<Table>, call: Call) -> Result<Flow> {
    let Some(answer) = table.next(0) else { return Ok(Flow::Fail) };
    if answer.end < table.end() {
        let cursor = m.system.tables.cursors.open(m.level(), table.clone());
        read_on_retry(m, call, cursor, answer.end);
    }
    let unifies = m.store.unify_image(call.wanted, answer.image)?;
    Ok((unifies && accept(m, call, answer.truth, answer.time)).into())
}

#[inline]
fn read(m: &mut Prolog, call: Call, cursor: usize, position: usize) -> Result<Flow> {
    let extent = m
        .system
        .tables
        .cursors
        .table(cursor)
        .and_then(|table| Some((table.next(position)?.end, table.end())));
    let Some((end, last)) = extent else { return Ok(Flow::Fail) };
    if end < last {
        read_on_retry(m, call, cursor, end);
    }
    let answer = m.system.tables.cursors.table(cursor).and_then(|table| table.next(position));
    let Some(Answer { image, truth, time, .. }) = answer else { return Ok(Flow::Fail) };
    let unifies = m.store.unify_image(call.wanted, image)?;
    if end == last {
        m.system.tables.cursors.close(cursor);
    }
    Ok((unifies && accept(m, call, truth, time)).into())
}

#[inline]
fn accept(m: &mut Prolog, call: Call, truth: Truth, time: u64) -> bool {
    if truth == Truth::Undefined {
        let goal = goal_of(m, call);
        m.delay(goal);
    }
    m.store
        .places(call.usage)
        .get(0)
        .is_none_or(|wanted| m.store.unify(m.store.get(wanted), Cell::count(time as usize)))
}

pub fn refused_cut(m: &mut Prolog) -> Exception {
    needs_all_answers(m, None, "negate", "\\+, a condition or a cut")
}

/// The error for a construct over the incomplete table at a place, or else over the one that is being consumed.
pub fn needs_all_answers(
    m: &mut Prolog,
    place: Option<usize>,
    action: &'static str,
    construct: &str,
) -> Exception {
    let tables = &m.system.tables;
    let table = place.map(|place| tables.incomplete(place)).or_else(|| tables.consumed());
    let (module, goal) =
        table.map_or((atom::USER, Cell::NIL), |it| (it.module, m.store.load_regardless(&it.call)));
    let mut culprit = m.store.callable(goal).map(|(it, _)| it).map_or(goal, |it| m.store.indicator(it));
    if module != atom::USER {
        culprit = m.store.compound(functor::COLON, &[module.cell(), culprit]);
    }
    Exception::permission(action, "incomplete_table", culprit)
        .because(format!("its recursion goes through {construct}, which needs all of its answers first"))
}
