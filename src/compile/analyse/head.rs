//! The head of a clause, split at what is known of a call.

use foldhash::HashMap;

use crate::code::Accept;
use crate::compile::ir::{Op, Or, Rule, Term, Terms, Test, Var};
use crate::term::Cell;

/// The most arguments of a compound argument that are read ahead.
const MOST_READ: usize = 16;

/// A set of argument positions. Only the first 64 can be in it.
pub type Positions = u64;

/// What a test's operand is, in terms that two clauses can compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Int(Cell),
    Argument(usize),
    Within(usize, usize),
}

pub type Comparison = (Accept, Source, Source);

pub struct Head {
    /// These unifications only read arguments whose functor is known.
    pub reads: Vec<[Term; 2]>,
    /// These may bind or fail.
    pub rest: Vec<[Term; 2]>,
    /// How many variables the clause has, with those that are read into.
    pub variables: usize,
    /// The variables that have a value after the reads.
    sources: HashMap<Var, Source>,
}

impl Head {
    /// Where the rule has a key in a position that is `matched`, the call's argument has the same.
    pub fn of(terms: &mut Terms, rule: &Rule, matched: Positions) -> Head {
        let sources = (0..rule.body.arity).map(|at| (at, Source::Argument(at))).collect();
        let mut head = Head { reads: Vec::new(), rest: Vec::new(), variables: rule.body.variables, sources };
        for &[parameter, pattern] in &rule.head {
            let known = parameter.var().filter(|&at| at < Positions::BITS as usize && matched >> at & 1 != 0);
            match (known, terms.parts(pattern)) {
                (Some(_), None) if pattern.immediate().is_some() => {}
                (Some(at), Some((functor, args))) if args.len() <= MOST_READ => {
                    let read = args.iter().enumerate().map(|(n, &arg)| head.read(arg, Source::Within(at, n)));
                    let args: Vec<Term> = read.collect();
                    head.reads.push([parameter, terms.compound(functor, &args)]);
                }
                _ => head.rest.push([parameter, pattern]),
            }
        }
        head
    }

    /// A new variable to read an argument into.
    fn read(&mut self, pattern: Term, source: Source) -> Term {
        let var = pattern.var().filter(|var| !self.sources.contains_key(var)).unwrap_or_else(|| {
            self.rest.push([Term::Var(self.variables), pattern]);
            self.variables += 1;
            self.variables - 1
        });
        self.sources.insert(var, source);
        Term::Var(var)
    }

    /// Where a variable gets its value from.
    pub fn place(&self, term: Term) -> Option<Source> {
        self.sources.get(&term.var()?).copied()
    }

    fn source(&self, term: Term) -> Option<Source> {
        term.int().map(Source::Int).or_else(|| self.place(term))
    }

    /// What an operation compares, if it is arithmetic on plain parts of the call.
    pub fn comparison(&self, op: &Op) -> Option<Comparison> {
        let Op::Test(Test::Compare(accept, a, b), Or::Fail) = *op else { return None };
        Some((accept, self.source(a)?, self.source(b)?))
    }

    /// What a clause compares: in its first goal, or else by unifying two parts of the call, at this place in `rest`.
    pub fn first_comparison(&self, first: &Op) -> Option<(Comparison, Option<usize>)> {
        let alike = |(at, &[a, b]): (usize, &[Term; 2])| {
            Some(((Accept::EQUAL, self.place(a)?, self.place(b)?), Some(at)))
        };
        let tested = self.comparison(first).map(|comparison| (comparison, None));
        tested.or_else(|| self.rest.iter().enumerate().find_map(alike))
    }
}
