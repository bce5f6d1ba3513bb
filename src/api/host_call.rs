//! One call of a host function: its arguments going out, and its solutions or its error coming back.

use super::{Error, Kind, Term};
use crate::error::{self, Exception, Formal, Raised};
use crate::system::{Fault, Prolog, Solutions};
use crate::term::{Cell, Functor, Opaque, Store};

/// The variables of a goal get names with this start, which tells them from those of an earlier answer.
const GOAL_VARIABLE: &str = "_A";

#[derive(Clone)]
pub(super) struct Call {
    functor: Functor,
    /// That of the goal's variables, if it has any.
    origin: Option<Opaque>,
}

struct Rows<I> {
    call: Call,
    rows: I,
}

fn args_of(store: &Store, goal: Cell) -> &[Cell] {
    store.callable(goal).map_or(&[], |(_, args)| args)
}

impl Call {
    /// That of a goal, with its arguments.
    pub fn of(store: &Store, functor: Functor, goal: Cell) -> (Call, Vec<Term>) {
        let mut origin = None;
        let args = Term::all_from_heap(store, args_of(store, goal), GOAL_VARIABLE, |_, own| {
            origin = Some(own.clone())
        });
        (Call { functor, origin }, args)
    }

    /// Each row has the values of the last arguments.
    pub fn solutions(
        self,
        rows: impl Iterator<Item = Result<Vec<Term>, Fault>> + Send + 'static,
    ) -> Box<dyn Solutions> {
        Box::new(Rows { call: self, rows })
    }

    #[cold]
    pub fn exception_for(&self, m: &mut Prolog, mut fault: Fault) -> Exception {
        let formal = match fault.downcast_mut::<Error>() {
            Some(Error::Exception { ball, source, .. }) if ball.kind() != Kind::Variable => {
                if let Some(source) = source.take() {
                    m.system.host_calls.get().note_fault(source.to_string(), source);
                }
                return ball
                    .to_heap(&mut m.store)
                    .map_or_else(|exhausted| exhausted, |ball| Raised::Ball(ball).into());
            }
            Some(Error::Conversion { found, .. }) if found.kind() == Kind::Variable => {
                Term::atom("instantiation_error")
            }
            Some(Error::Conversion { expected, found, .. }) => {
                Term::compound("type_error", [&Term::atom(expected), &*found])
            }
            _ => {
                let message = fault.to_string();
                m.system.host_calls.get().note_fault(message.clone(), fault);
                Term::compound("host_error", [message])
            }
        };
        formal
            .to_heap(&mut m.store)
            .map_or_else(|exhausted| exhausted, |formal| Formal::Term(formal).into())
            .in_context(self.functor)
    }
}

impl<I: Iterator<Item = Result<Vec<Term>, Fault>> + Send> Solutions for Rows<I> {
    fn unify_next(&mut self, m: &mut Prolog, goal: Cell) -> error::Result<Option<bool>> {
        let row = self.rows.next().transpose().map_err(|fault| self.call.exception_for(m, fault))?;
        row.map(|row| unify_row(&mut m.store, goal, self.call.origin.as_ref(), row)).transpose()
    }

    fn is_ending(&self) -> bool {
        matches!(self.rows.size_hint(), (_, Some(0 | 1)))
    }
}

fn unify_row(store: &mut Store, goal: Cell, origin: Option<&Opaque>, row: Vec<Term>) -> error::Result<bool> {
    if row.is_empty() {
        return Ok(true);
    }
    let values = to_heap_within(store, goal, origin, &Term::list(row))?;
    let (values, _) = store.list_items(values);
    let args = args_of(store, goal).to_vec();
    Ok(args.into_iter().rev().zip(values.into_iter().rev()).all(|(arg, value)| store.unify(arg, value)))
}

/// Builds a term in which the variables that came from a goal are that goal's again.
fn to_heap_within(
    store: &mut Store,
    goal: Cell,
    origin: Option<&Opaque>,
    term: &Term,
) -> error::Result<Cell> {
    let (built, variables) = term.to_heap_with_variables(store)?;
    let mut own = Vec::new();
    if !variables.is_empty() {
        Term::all_from_heap(store, args_of(store, goal), GOAL_VARIABLE, |var, _| own.push(var));
    }
    for variable in variables.iter().filter(|variable| variable.origin.is_none() || variable.origin == origin)
    {
        let number =
            variable.name.strip_prefix(GOAL_VARIABLE).and_then(|digits| digits.parse::<usize>().ok());
        if let Some(&original) = number.and_then(|number| own.get(number.checked_sub(1)?)) {
            store.unify(variable.cell, original);
        }
    }
    Ok(built)
}
