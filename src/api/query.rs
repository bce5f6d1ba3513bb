//! A query and its parameters, before it runs.

use std::any::Any;
use std::fmt;

use super::answers::{Owner, Variables};
use super::{Answer, Answers, Engine, Error, IntoTerm, Proof, Term};
use crate::program;
use crate::syntax::parse_term;
use crate::system::{Context, Prolog};
use crate::term::names::atom;
use crate::term::{Cell, Functor};

/// A query that has not started yet. [`Engine::query`] makes one.
#[must_use = "a query runs only when it is asked for an answer"]
pub struct Query<'e> {
    engine: Owner<'e>,
    text: String,
    parameters: Vec<(String, Term)>,
    contexts: Vec<Context<'e>>,
}

impl Engine {
    /// Prepares a query, whose `?-` and full stop may be left out. Give it values with [`Query::bind`], and
    /// never by pasting them into the text.
    pub fn query<'e>(&'e mut self, text: &str) -> Query<'e> {
        Query::new(Owner::Borrowed(self), text)
    }

    /// As [`Engine::query`], for a query that owns the engine. Its answers can then be kept anywhere, as a cursor.
    pub fn into_query(self, text: &str) -> Query<'static> {
        Query::new(Owner::Owned(Box::new(self)), text)
    }
}

impl<'e> Query<'e> {
    fn new(engine: Owner<'e>, text: &str) -> Query<'e> {
        Query { engine, text: text.into(), parameters: Vec::new(), contexts: Vec::new() }
    }

    /// Gives a variable of the query a value, in place of any that it was given before.
    ///
    /// The value is data: no text in it is parsed, and variables in it are its own. If the query has no such
    /// variable, running it gives [`Error::UnknownVariable`].
    pub fn bind(mut self, name: &str, value: impl IntoTerm) -> Query<'e> {
        self.parameters.retain(|(own, _)| own != name);
        self.parameters.push((name.into(), value.into_term()));
        self
    }

    /// Lends a value to the functions of [`Engine::define_with`], in place of any earlier one of the same type.
    pub fn context<C: Any + Sync>(mut self, context: &'e C) -> Query<'e> {
        self.contexts.push(context);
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

    /// As [`Query::first`], but it waits for the functions of [`Engine::define_async`], on any executor. A long search
    /// yields now and then. Dropping the future ends the query, as dropping [`Answers`] does.
    ///
    /// # Errors
    /// As for [`Query::first`].
    pub async fn first_async(self) -> Result<Option<Answer>, Error> {
        self.answers().first_async().await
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
        let start = |m: &mut Prolog| {
            let (goal, template, variables) = prepare(m, &self.text, &self.parameters)?;
            m.start(atom::USER, goal, template);
            Ok(variables)
        };
        Answers::start(self.engine, start).with_contexts(self.contexts)
    }

    /// Why the query holds, for its first answer that is true, or else why it does not. The query runs once, but tabled
    /// predicates run again, to find how their answers were derived.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.consult_str("shop.pl", "open(mon). open(tue).\ncan_buy(Day) :- open(Day).")?;
    /// let proof = engine.query("can_buy(Day)").bind("Day", "tue").explain()?;
    /// assert!(proof.holds());
    /// assert_eq!((proof.line(), proof.steps()[0].goal().to_string()), (Some(2), "open(tue)".into()));
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Query::first`]. The work of explaining counts towards the limits.
    pub fn explain(self) -> Result<Proof, Error> {
        let start = |m: &mut Prolog| {
            let ((goal, ..), proof) = (prepare(m, &self.text, &self.parameters)?, m.store.new_var());
            let goal = m.store.named("$explanation", &[goal, proof]);
            let template = m.store.compound(Functor::new(atom::QUERY, 1), &[proof]);
            m.start(atom::USER, goal, template);
            Ok(Variables::named(["Proof".into()].into()))
        };
        let answer = Answers::start(self.engine, start).with_contexts(self.contexts).first()?;
        Proof::of(&answer.ok_or_else(|| Error::UnknownVariable("Proof".into()))?.get("Proof")?)
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Query")
            .field("text", &self.text)
            .field("parameters", &self.parameters)
            .finish_non_exhaustive()
    }
}

/// The goal of a query, a term that has the value of each of its variables, and what else is known of those.
fn prepare(
    m: &mut Prolog,
    text: &str,
    parameters: &[(String, Term)],
) -> Result<(Cell, Cell, Variables), Error> {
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
    let mut inputs = Vec::new();
    for (&cell, (_, value)) in bound.iter().zip(parameters) {
        let built = value.to_heap_with_variables(&mut m.store);
        let (value, unbound) = built.map_err(|exception| Error::raised(m, exception))?;
        if value.is_compound() && unbound.is_empty() {
            inputs.extend(variables.iter().position(|&(_, last)| last == cell));
        }
        if !m.store.unify(cell, value) {
            goal = atom::FAIL.cell();
        }
    }
    m.guard_inputs();
    let template = m.store.most_general(Functor::new(atom::QUERY, variables.len()));
    m.store.places(template).iter().zip(variables).for_each(|(place, (_, last))| m.store.assign(place, last));
    let names = read.variables.into_iter().map(|var| var.name).collect();
    Ok((goal, template, Variables::named(names).with_inputs(inputs)))
}
