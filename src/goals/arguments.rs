//! The kinds of argument.

use std::sync::Arc;

use crate::term::names::atom;
use crate::term::{Cell, Store};

/// What a predicate does with an argument, as `meta_predicate` says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetaArg {
    /// A mode such as `+`, which is only a remark.
    Data(&'static str),
    /// `:`: it depends on the caller's module.
    Qualified,
    /// A digit: a goal that lacks so many arguments.
    Goal(u8),
    /// `^`: a goal, perhaps after `Variable^`.
    Quantified,
    /// `//`: a grammar body.
    Grammar,
    /// The `:` of a built-in that makes the predicate of this clause or head, if there is none.
    Clause,
    /// The `:` of a built-in that makes the predicates with these indicators.
    Indicators,
}

impl MetaArg {
    pub fn of_symbol(symbol: &str) -> Option<MetaArg> {
        let modes = ["?", "+", "-", "*", "@", "++", "--"].map(|mode| (mode, MetaArg::Data(mode)));
        let others = [(":", MetaArg::Qualified), ("^", MetaArg::Quantified), ("//", MetaArg::Grammar)];
        others.into_iter().chain(modes).find(|(own, _)| *own == symbol).map(|(_, kind)| kind)
    }

    /// As `meta_predicate` writes it.
    pub fn specifier(self, store: &mut Store) -> Cell {
        match self {
            MetaArg::Data(mode) => store.atom(mode),
            MetaArg::Qualified | MetaArg::Clause | MetaArg::Indicators => atom::COLON.cell(),
            MetaArg::Goal(missing) => Cell::int(missing.into()),
            MetaArg::Quantified => atom::CARET.cell(),
            MetaArg::Grammar => atom::INT_DIV.cell(),
        }
    }

    pub fn needs_module(self) -> bool {
        !matches!(self, MetaArg::Data(_))
    }

    pub fn is_whole_goal(self) -> bool {
        matches!(self, MetaArg::Goal(0) | MetaArg::Quantified)
    }
}

/// The kinds in a head such as `catch(:Goal, ?Ball, :Recovery)`, if it has a `:`. That stands for `marked`.
pub fn kinds_in_head(head: &'static str, marked: MetaArg) -> Option<Arc<[MetaArg]>> {
    let (_, parameters) = head.split_once('(').filter(|(_, parameters)| parameters.contains(':'))?;
    let modes = parameters.split(", ").map(|parameter| &parameter[..1]);
    Some(modes.map(|mode| if mode == ":" { marked } else { MetaArg::Data(mode) }).collect())
}
