//! Telling goals apart by what they do with state.

use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

pub use super::numbers::is_arithmetic;
use super::numbers::{SIZE_OF, computes, has_own_arithmetic, is_constant_name};
use crate::db::{Clause, Inquiry, Mode, Signature};
use crate::goals::{Construct, Role, direct_goal, is_cut, role, templates};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Place, Store, Tag, Visits};

pub type Vars = IndexSet<Cell, RandomState>;

/// What a goal is to the translation of state.
#[derive(Clone)]
pub enum Meaning {
    Control(Role),
    /// It runs the goal at this position as a part of the body around it.
    Around(usize),
    Assign,
    Moded(Signature),
    Plain,
}

/// A goal. Its arguments are references to their cells, which is how a mistake says where it is.
pub struct Goal {
    pub meaning: Meaning,
    pub module: Atom,
    pub functor: Functor,
    pub args: Vec<Cell>,
}

/// The functor of an atom or a compound term, and references to the cells of its arguments.
pub fn parts(store: &Store, term: Cell) -> Option<(Functor, Vec<Cell>)> {
    let term = store.deref(term);
    Some((store.callable(term)?.0, store.places(term).iter().map(Place::reference).collect()))
}

/// What state does at a goal of this name, unless the program has its own.
fn keyword(functor: Functor) -> Option<Meaning> {
    match role(functor) {
        Some(Role::Cut | Role::Module) => None,
        Some(role) => Some(Meaning::Control(role)),
        None if functor == functor::ASSIGN => Some(Meaning::Assign),
        None => direct_goal(functor).map(Meaning::Around),
    }
}

/// Whether translation assumes what a name means.
pub fn is_keyword(functor: Functor) -> bool {
    keyword(functor).is_some()
        || !templates(functor).is_empty()
        || matches!(functor, functor::ARRAY_SIZE | functor::NEW_ARRAY | functor::BREAK)
}

impl Goal {
    pub fn of(store: &Store, db: Inquiry, module: Atom, goal: Cell) -> Option<Goal> {
        let (module, goal) = store.strip_module(module, goal);
        let (functor, args) = parts(store, goal)?;
        if let Some(call) = Goal::of_phrase(store, db, module, functor, &args) {
            return Some(call);
        }
        let meaning = db
            .signature(module, functor)
            .map(Meaning::Moded)
            .or_else(|| keyword(functor).filter(|_| db.keeps_builtin(module, functor)))
            .unwrap_or(Meaning::Plain);
        Some(Goal { meaning, module, functor, args })
    }

    /// `phrase/2,3` of a nonterminal with modes is a call of that nonterminal.
    fn of_phrase(store: &Store, db: Inquiry, module: Atom, phrase: Functor, args: &[Cell]) -> Option<Goal> {
        let (body, span) = match (phrase.name(), args) {
            (atom::PHRASE, &[body, text]) => (body, [text, Cell::NIL]),
            (atom::PHRASE, &[body, text, rest]) => (body, [text, rest]),
            _ => return None,
        };
        let (inner, body) = store.strip_module(module, body);
        let (functor, mut args) = parts(store, body).filter(|_| db.keeps_builtin(module, phrase))?;
        args.extend(span);
        let functor = Functor::new(functor.name(), args.len());
        Some(Goal { meaning: Meaning::Moded(db.signature(inner, functor)?), module: inner, functor, args })
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.meaning, Meaning::Control(Role::For | Role::While))
    }

    /// The arguments that can hold the last goal on a path through this one.
    pub fn tails(&self) -> Vec<Cell> {
        match self.meaning {
            Meaning::Control(Role::And | Role::If) => vec![self.args[1]],
            Meaning::Control(Role::Or | Role::Call | Role::Once | Role::Ignore) => self.args.clone(),
            Meaning::Control(Role::Catch) => vec![self.args[0], self.args[2]],
            Meaning::Around(position) => vec![self.args[position]],
            _ => Vec::new(),
        }
    }

    /// The arguments that are goals, and for each whether what it assigns comes out.
    fn subgoals(&self, db: Inquiry) -> Vec<(Cell, bool)> {
        let comes_out = |position| match self.meaning {
            Meaning::Control(role) => !role.undoes_goals(),
            Meaning::Around(direct) => position == direct,
            _ => false,
        };
        if matches!(self.meaning, Meaning::Assign | Meaning::Moded(_)) {
            return Vec::new();
        }
        let kinds = db.argument_kinds(self.module, self.functor).unwrap_or_default();
        let goals =
            self.args.iter().zip(kinds.iter()).enumerate().filter(|(_, (_, kind))| kind.is_whole_goal());
        goals.map(|(position, (&arg, _))| (arg, comes_out(position))).collect()
    }

    /// The variables and elements that this goal itself assigns.
    pub fn targets(&self) -> Vec<Cell> {
        match &self.meaning {
            Meaning::Assign => vec![self.args[0]],
            Meaning::Moded(signature) => {
                let updated =
                    self.args.iter().zip(signature.parameters.iter()).filter(|(_, p)| p.mode == Mode::InOut);
                updated.map(|(&arg, _)| arg).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A place that is assigned: what is subscripted, and the indices from the outermost array in.
pub fn path(store: &Store, mut place: Cell) -> (Cell, Vec<Cell>) {
    let (mut indices, mut visits) = (Vec::new(), Visits::default());
    while let Some((functor::SUBSCRIPT, args)) =
        parts(store, place).filter(|_| !visits.seen(store.deref(place)))
    {
        indices.push(args[1]);
        place = args[0];
    }
    indices.reverse();
    (place, indices)
}

/// Whether the index of a subscript was written after a dot.
pub fn selects(store: &Store, index: Cell) -> bool {
    store.callable(index).is_some_and(|(it, _)| matches!(it, functor::FIELD | functor::FUNCTION))
}

/// What a body does with state.
#[derive(Default)]
pub struct Usage {
    /// Every variable that is assigned or passed as `inout`.
    pub state: Vars,
    /// Those of them whose new value is still there after the body.
    pub updated: Vars,
    pub has_targets: bool,
    pub has_state_goals: bool,
    /// Whether a cut might reach the clause.
    pub has_cut: bool,
}

impl Usage {
    pub fn of(store: &Store, db: Inquiry, module: Atom, body: Cell) -> Usage {
        let (mut usage, mut work, mut visits) =
            (Usage::default(), vec![(module, body, true, Rc::<Vars>::default())], Visits::default());
        while let Some((module, goal, comes_out, mut local)) = work.pop() {
            let Some(goal) = Goal::of(store, db, module, goal).filter(|_| !visits.seen(store.deref(goal)))
            else {
                continue;
            };
            usage.has_state_goals |=
                goal.is_loop() || matches!(goal.meaning, Meaning::Assign | Meaning::Moded(_));
            usage.has_cut |= comes_out && is_cut(goal.functor);
            let targets = goal.targets();
            usage.has_targets |= !targets.is_empty();
            let roots = targets.into_iter().map(|target| store.deref(path(store, target).0));
            for var in roots.filter(|root| root.is_var() && !local.contains(root)) {
                usage.state.insert(var);
                usage.updated.extend(comes_out.then_some(var));
            }
            // A loop's own variables are not those of the same name around it.
            if matches!(goal.meaning, Meaning::Control(Role::For)) {
                Rc::make_mut(&mut local).extend(store.variables(goal.args[0]));
            }
            let subgoals = goal.subgoals(db);
            let quantified = (goal.functor == functor::CARET).then(|| (goal.args[1], false));
            work.extend(
                subgoals
                    .into_iter()
                    .chain(quantified)
                    .rev()
                    .map(|(inner, flows)| (goal.module, inner, comes_out && flows, local.clone())),
            );
        }
        usage
    }
}

/// Whether a goal assigns to anything.
pub fn assigns<'a>(store: &Store, db: impl Into<Inquiry<'a>>, module: Atom, goal: Cell) -> bool {
    let db = db.into();
    Usage::of(store, db, module, goal).has_targets
}

/// The parameters and the body of `[X, ...]>>Body` or `Shared/[X, ...]>>Body`.
pub fn lambda(store: &Store, term: Cell) -> Option<[Cell; 2]> {
    let (_, args) =
        parts(store, term).filter(|&(functor, _)| functor == Functor::new(atom::SHIFT_RIGHT, 2))?;
    let list = store.args_of(args[0], functor::SLASH).map_or(store.deref(args[0]), |[_, list]| list);
    (list == Cell::NIL || list.tag() == Tag::List).then(|| [args[0], args[1]])
}

fn is_syntax_of_state(functor: Functor) -> bool {
    matches!(functor, functor::SUBSCRIPT | functor::MODED | functor::NEW_ARRAY | SIZE_OF)
        || matches!(functor.name(), atom::ASSIGN | atom::FOR | atom::WHILE)
}

/// Whether a functor, wherever it stands in a clause, could mean that the clause uses state.
fn hints_at_state(store: &Store, db: Inquiry, functor: Functor) -> bool {
    !store.is_iso() && (is_syntax_of_state(functor) || db.is_moded_name(functor.name()))
}

/// A quick test that rules out nearly every clause that does not use state.
pub fn may_be_used<'a>(store: &Store, db: impl Into<Inquiry<'a>>, clause: &Clause) -> bool {
    let db = db.into();
    if db.surely_declares_no_state() {
        return !store.is_iso() && !clause.is_plainly_written(|| !clause.functors().any(is_syntax_of_state));
    }
    clause.functors().any(|functor| hints_at_state(store, db, functor))
        || clause.functors().any(computes) && clause.atoms().any(|name| is_constant_name(db, name))
}

/// Whether even a fact may need code, to check its `out` arguments.
#[inline]
pub fn is_checked_on_exit<'a>(store: &Store, db: impl Into<Inquiry<'a>>, clause: &Clause) -> bool {
    let db = db.into();
    db.deep_checks() && may_be_used(store, db, clause)
}

/// As [`may_be_used`], for a term on the heap.
pub fn is_mentioned<'a>(store: &Store, db: impl Into<Inquiry<'a>>, term: Cell) -> bool {
    let db = db.into();
    store.any_subterm(term, |term| {
        term.is_compound()
            && (hints_at_state(store, db, store.open(term).0) || has_own_arithmetic(store, db, term))
    })
}

/// The functors in a body that could be goals with goal arguments.
pub fn possible_callees(store: &Store, body: Cell) -> IndexSet<Functor, RandomState> {
    let mut functors = IndexSet::default();
    store.any_subterm(body, |term| {
        functors.extend((term.tag() == Tag::Struct).then(|| store.open(term).0));
        false
    });
    functors.retain(|&functor| Construct::find(functor).is_none() && !crate::arith::is_evaluable(functor));
    functors
}
