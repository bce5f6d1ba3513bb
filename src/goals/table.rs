//! The goals that the engine knows by name: the declaration of each construct, and the role of each goal that
//! steers the goals around it or inside it.

use std::sync::Arc;

use super::arguments::{MetaArg, kinds_in_head};
use crate::term::names::atom;
use crate::term::{Atom, Functor};

/// How a goal steers control. All but `Cut` run goals that are their arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Cut,
    And,
    Or,
    /// `->` or `*->`. To the left of `;` it takes the right as its else part.
    If,
    Module,
    /// It gives the solutions of its one goal.
    Call,
    Once,
    Ignore,
    Catch,
    Not,
    ForAll,
    /// A template, a goal, and results.
    AllSolutions,
    /// Its first argument has the loop's own variables.
    For,
    While,
}

impl Role {
    /// What the library calls it.
    pub fn name(self) -> &'static str {
        match self {
            Role::Cut => "cut",
            Role::And => "and",
            Role::Or => "or",
            Role::If => "if",
            Role::Module => "module",
            Role::Call => "call",
            Role::Once => "once",
            Role::Ignore => "ignore",
            Role::Catch => "catch",
            Role::Not => "not",
            Role::ForAll => "forall",
            Role::AllSolutions => "all_solutions",
            Role::For => "for",
            Role::While => "while",
        }
    }

    /// Whether its arguments are parts of the body around it. A cut in one of them acts on that body, unless it is
    /// in a condition.
    #[inline(always)]
    pub fn shares_cut(self) -> bool {
        matches!(self, Role::And | Role::Or | Role::If | Role::Module)
    }

    /// Whether backtracking undoes what its goals have done, before it succeeds.
    pub fn undoes_goals(self) -> bool {
        matches!(self, Role::Not | Role::ForAll | Role::AllSolutions)
    }
}

/// The declaration of a goal that compiles to instructions, and so has no function.
pub struct Construct {
    pub functor: Functor,
    pub topic: &'static str,
    /// The name and the modes, where `:` marks a goal.
    pub head: &'static str,
    pub help: &'static str,
    pub is_standard: bool,
}

macro_rules! goals {
    (
        constructs { $($name:ident / $arity:literal $($role:ident)? : $declare:ident($($text:literal),*),)* }
        declared_elsewhere { $($other:ident / $arities:pat => $other_role:ident,)* }
    ) => {
        pub static CONSTRUCTS: &[Construct] = &[$($declare(atom::$name, $arity, [$($text),*])),*];

        /// The role that a goal has unless the program defines its name.
        #[inline(always)]
        pub fn role(functor: Functor) -> Option<Role> {
            match (functor.name(), functor.arity()) {
                $($((atom::$name, $arity) => Some(Role::$role),)?)*
                $((atom::$other, $arities) => Some(Role::$other_role),)*
                _ => None,
            }
        }
    };
}

goals! {
    constructs {
        TRUE/0: standard("control", "true", "Succeeds."),
        FAIL/0: standard("control", "fail", "Fails."),
        FALSE/0: standard("control", "false", "The same as fail/0."),
        CUT/0 Cut: standard("control", "!", "Drops the choices made since the predicate was called."),
        DOLLAR/0 Cut: common("control", "$", "Cuts, and raises an error unless the rest of the clause succeeds without a choice."),
        COMMA/2 And: standard("control", ",(:First, :Second)", "Runs First, and then Second."),
        OR/2 Or: standard("control", ";(:Either, :Or)", "Gives the solutions of Either, and then those of Or."),
        IF/2 If: standard("control", "->(:If, :Then)", "Runs Then for the first solution of If. An else part follows `;`."),
        SOFT_IF/2 If: common("control", "*->(:If, :Then)", "Runs Then for each solution of If. An else part follows `;`."),
        NOT/1 Not: standard("control", "\\+(:Goal)", "Goal has no solution."),
        NEGATION/1 Not: common("control", "not(:Goal)", "Goal has no solution."),
        CALL/1 Call: standard("control", "call(:Goal)", "Runs Goal, whose cuts stay inside it. Any further arguments are added to its own."),
        COLON/2 Module: common("control", ":(+Module, :Goal)", "Runs Goal in Module."),
        ONCE/1 Once: standard("control", "once(:Goal)", "Gives the first solution of Goal."),
        IGNORE/1 Ignore: common("control", "ignore(:Goal)", "Runs Goal once, and succeeds even if it fails."),
        FORALL/2 ForAll: common("control", "forall(:Condition, :Action)", "Action succeeds for each solution of Condition."),
        CATCH/3 Catch: standard("control", "catch(:Goal, ?Ball, :Recovery)", "Runs Goal, and Recovery if Goal raises Ball."),
        FINDALL/3 AllSolutions: standard("bags", "findall(?Template, :Goal, -List)", "List has a copy of Template for each solution of Goal."),
        FINDALL/4 AllSolutions: common("bags", "findall(?Template, :Goal, -List, ?Tail)", "As findall/3, but List ends in Tail."),
        UNIFY/2: standard("terms", "=(?A, ?B)", "Unifies A with B."),
        DIFFERS/2: standard("terms", "\\=(@A, @B)", "A and B do not unify."),
        IDENTICAL/2: standard("terms", "==(@A, @B)", "A and B are identical."),
        NOT_IDENTICAL/2: standard("terms", "\\==(@A, @B)", "A and B are not identical."),
        BEFORE/2: standard("terms", "@<(@A, @B)", "A precedes B in the standard order."),
        AFTER/2: standard("terms", "@>(@A, @B)", "A follows B in the standard order."),
        NOT_AFTER/2: standard("terms", "@=<(@A, @B)", "A does not follow B in the standard order."),
        NOT_BEFORE/2: standard("terms", "@>=(@A, @B)", "A does not precede B in the standard order."),
        ARG/3: standard("terms", "arg(?N, +Term, ?Argument)", "Argument is argument N of Term, counting from 1."),
        VAR/1: standard("terms", "var(@Term)", "Term is an unbound variable."),
        NONVAR/1: standard("terms", "nonvar(@Term)", "Term is not an unbound variable."),
        ATOM/1: standard("terms", "atom(@Term)", "Term is an atom."),
        NUMBER/1: standard("terms", "number(@Term)", "Term is an integer, a rational or a float."),
        INTEGER/1: standard("terms", "integer(@Term)", "Term is an integer."),
        FLOAT/1: standard("terms", "float(@Term)", "Term is a float."),
        STRING/1: common("terms", "string(@Term)", "Term is a string."),
        ATOMIC/1: standard("terms", "atomic(@Term)", "Term is an atom, a number or a string."),
        COMPOUND/1: standard("terms", "compound(@Term)", "Term has arguments."),
        CALLABLE/1: standard("terms", "callable(@Term)", "Term is an atom or a compound term."),
        IS/2: standard("numbers", "is(?Value, +Expression)", "Value is what Expression evaluates to."),
        EQUAL/2: standard("numbers", "=:=(+A, +B)", "The expressions have equal values."),
        UNEQUAL/2: standard("numbers", "=\\=(+A, +B)", "The expressions have different values."),
        LESS/2: standard("numbers", "<(+A, +B)", "The value of A is less than that of B."),
        GREATER/2: standard("numbers", ">(+A, +B)", "The value of A is greater than that of B."),
        AT_MOST/2: standard("numbers", "=<(+A, +B)", "The value of A is at most that of B."),
        AT_LEAST/2: standard("numbers", ">=(+A, +B)", "The value of A is at least that of B."),
    }
    declared_elsewhere {
        TIME/1 => Call,
        CATCH_WITH_BACKTRACE/3 => Catch,
        BAGOF/3 => AllSolutions,
        SETOF/3 => AllSolutions,
        AGGREGATE_ALL/3 => AllSolutions,
        FOR/3..=5 => For,
        WHILE/2 => While,
    }
}

/// Which argument is the goal that a predicate of the library runs once, here and now. The predicate succeeds only
/// with a solution of that goal, and keeps no hold on it. Any other goals that it has may run at other times.
pub fn direct_goal(functor: Functor) -> Option<usize> {
    match (functor.name(), functor.arity()) {
        (atom::CALL_CLEANUP, 2 | 3) => Some(0),
        (atom::SETUP_CALL_CLEANUP, 3) | (atom::SETUP_CALL_CATCHER_CLEANUP, 4) => Some(1),
        (atom::WITH_OUTPUT_TO | atom::CALL_WITH_TIME_LIMIT, 2) => Some(1),
        _ => None,
    }
}

/// The arguments that a predicate of the library looks at after each solution of its goal. Those with the role
/// `AllSolutions` are left out.
pub fn templates(functor: Functor) -> &'static [usize] {
    match (functor.name(), functor.arity()) {
        (atom::AGGREGATE | atom::REDUCED, 3) | (atom::ORDER_BY | atom::DISTINCT, 2) => &[0],
        (atom::AGGREGATE | atom::AGGREGATE_ALL | atom::GROUP_BY, 4) => &[0, 1],
        (atom::FINDNSOLS, 4 | 5) => &[1],
        _ => &[],
    }
}

/// Whether a predicate of the library tells the solutions of its goal apart by all the variables in that goal.
pub fn is_own_template(functor: Functor) -> bool {
    matches!((functor.name(), functor.arity()), (atom::DISTINCT | atom::REDUCED, 1))
}

const fn standard(name: Atom, arity: usize, [topic, head, help]: [&'static str; 3]) -> Construct {
    Construct { functor: Functor::new(name, arity), topic, head, help, is_standard: true }
}

const fn common(name: Atom, arity: usize, texts: [&'static str; 3]) -> Construct {
    Construct { is_standard: false, ..standard(name, arity, texts) }
}

impl Construct {
    /// The declaration of `call/1` stands for every `call/N`.
    pub fn find(functor: Functor) -> Option<&'static Construct> {
        let arity = if functor.name() == atom::CALL { functor.arity().min(1) } else { functor.arity() };
        CONSTRUCTS.iter().find(|construct| construct.functor == Functor::new(functor.name(), arity))
    }

    pub fn name_and_arity(&self) -> (&'static str, usize) {
        (self.head.split('(').next().unwrap_or_default(), self.functor.arity())
    }

    /// The kinds of the arguments of a construct that takes goals.
    pub fn argument_kinds(functor: Functor) -> Option<Arc<[MetaArg]>> {
        let (head, added) = (Construct::find(functor)?.head, functor.arity().checked_sub(1)?);
        match functor.name() {
            atom::CALL => {
                let closure = MetaArg::Goal(added.try_into().ok()?);
                Some(std::iter::once(closure).chain(std::iter::repeat_n(MetaArg::Data("?"), added)).collect())
            }
            // What the goal means is unknown until its module is.
            atom::COLON => kinds_in_head(head, MetaArg::Qualified),
            _ => kinds_in_head(head, MetaArg::Goal(0)),
        }
    }
}
