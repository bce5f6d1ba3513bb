//! A procedure as text.

use std::fmt::{self, Debug, Write};

use super::operations::{Callee, Op, Step};
use super::procedure::{Body, Clause, Next, Node, Procedure};
use super::terms::Term;
use crate::term::{Cell, Functor, Store, Tag};

/// Text that `Debug` writes as it is.
struct Shown(String);

impl Debug for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

struct Printer<'a> {
    procedure: &'a Procedure,
    store: &'a mut Store,
    show: &'a dyn Fn(&Store, Cell) -> String,
    out: String,
}

impl Procedure {
    /// `show` writes a term, in which a variable is `'$VAR'(Number)`.
    pub fn print(&self, store: &mut Store, show: &dyn Fn(&Store, Cell) -> String) -> String {
        let mut printer = Printer { procedure: self, store, show, out: String::new() };
        _ = printer.procedure();
        printer.out
    }
}

fn node(next: Next) -> String {
    next.map_or("fail".into(), |number| format!("node {number}"))
}

impl Printer<'_> {
    fn procedure(&mut self) -> fmt::Result {
        if let Some(prologue) = &self.procedure.prologue {
            writeln!(self.out, "prologue:")?;
            self.clause(prologue)?;
        }
        match &self.procedure.body {
            Body::Stored(_) => writeln!(self.out, "stored clauses")?,
            Body::Loop => {}
            Body::Selection(nodes) => nodes.iter().enumerate().try_for_each(|(n, it)| self.node(n, it))?,
        }
        self.procedure.loops.iter().enumerate().try_for_each(|(number, clause)| {
            writeln!(self.out, "loop {number}:")?;
            self.clause(clause)
        })
    }

    fn node(&mut self, number: usize, it: &Node) -> fmt::Result {
        write!(self.out, "node {number}: ")?;
        match *it {
            Node::Clause { ref clause, next_clause: None, undecided: None } => {
                writeln!(self.out, "clause")?;
                self.clause(clause)
            }
            Node::Clause { ref clause, next_clause, undecided } => {
                writeln!(
                    self.out,
                    "clause, or else {}; if undecided, {}",
                    node(next_clause),
                    node(undecided)
                )?;
                self.clause(clause)
            }
            Node::Switch { arg, var, list, other, ref cases } => {
                let arg = self.term(Term::Var(arg));
                writeln!(self.out, "switch on {arg:?}")?;
                for &(key, next) in cases {
                    let key = self.key(key);
                    writeln!(self.out, "    {key}: {}", node(next))?;
                }
                writeln!(
                    self.out,
                    "    list: {}\n    unbound: {}\n    other: {}",
                    node(list),
                    node(var),
                    node(other)
                )
            }
            Node::Tries { filter, ref clauses } => {
                let clauses: Vec<String> = clauses.iter().map(|&clause| node(Some(clause))).collect();
                let filter = filter.map(|(_, next)| format!("; if filtered out, {}", node(next)));
                writeln!(self.out, "try {}{}", clauses.join(", "), filter.unwrap_or_default())
            }
        }
    }

    fn clause(&mut self, clause: &Clause) -> fmt::Result {
        clause.steps.iter().try_for_each(|Step { op, .. }| match op.map(|term| self.term(term)) {
            Op::Call { callee: Callee::Predicate(key), args, is_last } => {
                let name = self.store.text(key.functor.name());
                writeln!(self.out, "    Call {{ callee: {name}, args: {args:?}, is_last: {is_last} }}")
            }
            Op::Shortcut { goal, end, .. } => {
                writeln!(self.out, "    Shortcut {{ goal: {goal:?}, end: {end} }}")
            }
            op => writeln!(self.out, "    {op:?}"),
        })
    }

    fn term(&mut self, term: Term) -> Shown {
        let numbered = |store: &mut Store, var| store.named("$VAR", &[Cell::count(var)]);
        let term = self.procedure.terms.export(self.store, term, numbered);
        Shown((self.show)(self.store, term))
    }

    fn key(&mut self, key: Cell) -> String {
        let term = match key.tag() {
            Tag::Header => self.store.indicator(Functor::from_header(key)),
            _ if key.is_immediate() => key,
            _ => return "<hash>".into(),
        };
        (self.show)(self.store, term)
    }
}
