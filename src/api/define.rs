//! Rust functions as predicates.

use std::sync::Arc;

use super::function::Fault;
use super::function::sealed::{Item, Outcome};
use super::{Engine, Error, HostFunction, HostItem, HostResult, Kind, Term};
use crate::error::{self, Exception, Formal, Raised};
use crate::program;
use crate::system::Solutions;
use crate::term::{Cell, Functor, Opaque, Store};

/// The variables of a goal get names with this start, which tells them from those of an earlier answer.
const GOAL_VARIABLE: &str = "_A";

impl Engine {
    /// Makes a function a predicate that has at most one solution.
    ///
    /// The function's parameters are the first arguments. One that does not fit its type raises a
    /// `type_error`, or an `instantiation_error` if it is unbound. [`HostResult`] lists what the function may
    /// return. An `Err` raises `error(host_error(Message), _)`, unless it is an [`Error::exception`].
    ///
    /// Prolog code cannot change the predicate. Defining it again replaces the function.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.define("shouted", |text: String| Some(text.to_uppercase()))?;
    /// assert!(engine.query("shouted(hey, 'HEY')").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Exception`] if the program or the ISO standard defines a predicate of this name and arity.
    pub fn define<P, F>(&mut self, name: &str, function: F) -> Result<(), Error>
    where
        F: HostFunction<P, Output: HostResult>,
    {
        self.define_rows(name, F::PARAMETERS + F::Output::RESULTS, move |args| {
            Ok(function.apply(args)?.into_solution()?.into_iter().map(Ok))
        })
    }

    /// As [`Engine::define`], with one more argument, which takes each of the function's items in turn.
    ///
    /// Items are asked for one at a time, so there may be no end to them. The iterator is dropped as soon as
    /// Prolog has no more use for it. To raise an error, yield an `Err`.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.define_iter("power_of", |base: u64| (0..).map_while(move |n| base.checked_pow(n)))?;
    /// assert!(engine.query("power_of(2, N), N > 1000, !, N = 1024").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn define_iter<P, F>(&mut self, name: &str, function: F) -> Result<(), Error>
    where
        F: HostFunction<P, Output: IntoIterator<Item: HostItem, IntoIter: Send + 'static>>,
    {
        self.define_rows(name, F::PARAMETERS + 1, move |args| {
            Ok(function.apply(args)?.into_iter().map(|item| Ok(vec![item.into_value()?])))
        })
    }

    /// Makes a predicate that can bind any of its arguments.
    ///
    /// The function gets the arguments as they are, and gives the solutions: an `Option`, a `Vec` or any
    /// iterator of rows. Each row has a term to unify with each argument, and may use the arguments' variables.
    ///
    /// ```
    /// use pegboard::{Engine, IntoTerm, Kind};
    ///
    /// let mut engine = Engine::new();
    /// engine.define_terms("minutes_seconds", 2, |args| {
    ///     let is_unknown = args[0].kind() == Kind::Variable;
    ///     let minutes: f64 = if is_unknown { args[1].get::<f64>()? / 60.0 } else { args[0].get()? };
    ///     Ok(Some(vec![minutes.into_term(), (minutes * 60.0).into_term()]))
    /// })?;
    /// assert!(engine.query("minutes_seconds(1.5, S), minutes_seconds(M, S), M = 1.5").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn define_terms<Rows>(
        &mut self,
        name: &str,
        arity: usize,
        function: impl Fn(&[Term]) -> Result<Rows, Box<dyn std::error::Error + Send + Sync>>
        + Send
        + Sync
        + 'static,
    ) -> Result<(), Error>
    where
        Rows: IntoIterator<Item = Vec<Term>, IntoIter: Send + 'static>,
    {
        let checked = move |row: Vec<Term>| match row.len() {
            length if length == arity => Ok(row),
            length => Err(format!("its function gave a row of {length} terms").into()),
        };
        self.define_rows(name, arity, move |args| Ok(function(args)?.into_iter().map(checked)))
    }

    /// Each row has the values of the last arguments.
    fn define_rows<I>(
        &mut self,
        name: &str,
        arity: usize,
        function: impl Fn(&[Term]) -> Result<I, Fault> + Send + Sync + 'static,
    ) -> Result<(), Error>
    where
        I: Iterator<Item = Result<Vec<Term>, Fault>> + Send + 'static,
    {
        let m = &mut *self.machine;
        let name = m.store.intern(name);
        let functor =
            program::define_for_host(m, name, arity).map_err(|refusal| Error::raised(m, refusal))?;
        let start = move |store: &mut Store, goal| -> error::Result<Box<dyn Solutions>> {
            let mut origin = None;
            let call =
                Term::from_heap_noting(store, goal, GOAL_VARIABLE, |_, own| origin = Some(own.clone()));
            let args: Vec<Term> = call.args().collect();
            let rows = function(&args).map_err(|fault| exception_for(store, functor, fault))?;
            Ok(Box::new(Rows { functor, origin, rows }))
        };
        Arc::make_mut(&mut m.program.host_predicates).insert(functor, Arc::new(start));
        Ok(())
    }
}

struct Rows<I> {
    functor: Functor,
    /// That of the goal's variables, if it has any.
    origin: Option<Opaque>,
    rows: I,
}

impl<I: Iterator<Item = Result<Vec<Term>, Fault>> + Send> Solutions for Rows<I> {
    fn unify_next(&mut self, store: &mut Store, goal: Cell) -> error::Result<Option<bool>> {
        let row = self.rows.next().transpose().map_err(|fault| exception_for(store, self.functor, fault))?;
        row.map(|row| unify_row(store, goal, self.origin.as_ref(), row)).transpose()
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
    let args = store.callable(goal).map(|(_, args)| args.to_vec()).unwrap_or_default();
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
        Term::from_heap_noting(store, goal, GOAL_VARIABLE, |var, _| own.push(var));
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

#[cold]
fn exception_for(store: &mut Store, functor: Functor, fault: Fault) -> Exception {
    let formal = match fault.downcast_ref::<Error>() {
        Some(Error::Exception { ball, .. }) if ball.kind() != Kind::Variable => {
            return ball.to_heap(store).map_or_else(|exhausted| exhausted, |ball| Raised::Ball(ball).into());
        }
        Some(Error::Conversion { found, .. }) if found.kind() == Kind::Variable => {
            Term::atom("instantiation_error")
        }
        Some(Error::Conversion { expected, found, .. }) => {
            Term::compound("type_error", [&Term::atom(expected), found])
        }
        _ => Term::compound("host_error", [fault.to_string()]),
    };
    formal
        .to_heap(store)
        .map_or_else(|exhausted| exhausted, |formal| Formal::Term(formal).into())
        .in_context(functor)
}
