//! A query and its parameters, before it runs.

use super::{Answer, Answers, Engine, Error, IntoTerm, Term};
use crate::program;
use crate::syntax::parse_term;
use crate::system::Prolog;
use crate::term::names::atom;
use crate::term::{Cell, Functor};

/// A query that has not started yet. [`Engine::query`] makes one.
#[derive(Debug)]
#[must_use = "a query runs only when it is asked for an answer"]
pub struct Query<'e> {
    engine: &'e mut Engine,
    text: String,
    parameters: Vec<(String, Term)>,
}

impl Engine {
    /// Prepares a query, whose `?-` and full stop may be left out. Give it values with [`Query::bind`], and
    /// never by pasting them into the text.
    pub fn query<'e>(&'e mut self, text: &str) -> Query<'e> {
        Query { engine: self, text: text.into(), parameters: Vec::new() }
    }
}

impl<'e> Query<'e> {
    /// Gives a variable of the query a value, in place of any that it was given before.
    ///
    /// The value is data: no text in it is parsed, and variables in it are its own. If the query has no such
    /// variable, running it gives [`Error::UnknownVariable`].
    pub fn bind(mut self, name: &str, value: impl IntoTerm) -> Query<'e> {
        self.parameters.retain(|(own, _)| own != name);
        self.parameters.push((name.into(), value.into_term()));
        self
    }

    /// The first answer, if there is one.
    ///
    /// # Errors
    /// If the query cannot be read, or raises an exception, halts, passes a limit or is interrupted. The
    /// `attribute_goals//1` hooks that give [`Answer::goals`] count as part of it.
    pub fn first(self) -> Result<Option<Answer>, Error> {
        self.answers().first()
    }

    /// Whether there is an answer that is true. One that is only undefined does not count.
    ///
    /// # Errors
    /// As for [`Query::first`].
    pub fn succeeds(self) -> Result<bool, Error> {
        self.answers().succeeds()
    }

    /// All the answers, lazily.
    pub fn answers(self) -> Answers<'e> {
        Answers::start(self.engine, |m| start(m, &self.text, &self.parameters))
    }
}

/// Starts a query, and gives the names of its variables.
fn start(m: &mut Prolog, text: &str, parameters: &[(String, Term)]) -> Result<Vec<String>, Error> {
    let read = parse_term(&mut m.store, &m.program.syntax, text).map_err(|error| match error.exhausted {
        Some(exhausted) => Error::raised(m, exhausted),
        None => Error::syntax("query", text, error),
    })?;
    let mut variables: Vec<(&str, Cell)> = read.variables.iter().map(|var| (&*var.name, var.cell)).collect();
    let cell_of = |(name, _): &(String, Term)| {
        let found = variables.iter().find(|(own, _)| own == name);
        found.map(|&(_, cell)| cell).ok_or_else(|| Error::UnknownVariable(name.clone()))
    };
    let bound = parameters.iter().map(cell_of).collect::<Result<Vec<_>, _>>()?;

    let [goal] = m.store.args_of(read.term, Functor::new(atom::QUERY, 1)).unwrap_or([read.term]);
    let goal = program::query_goal(m, atom::USER, goal, &mut variables, &bound);
    let mut goal = goal.map_err(|exception| Error::raised(m, exception))?;
    for (&cell, (_, value)) in bound.iter().zip(parameters) {
        let value = value.to_heap(&mut m.store).map_err(|exception| Error::raised(m, exception))?;
        if !m.store.unify(cell, value) {
            goal = atom::FAIL.cell();
        }
    }
    let values: Vec<Cell> = variables.iter().map(|&(_, cell)| cell).collect();
    let template = m.store.compound(Functor::new(atom::QUERY, values.len()), &values);
    m.start(atom::USER, goal, template);
    Ok(read.variables.into_iter().map(|var| var.name).collect())
}
