//! Arithmetic as source text may write it: with the names of constants, and with the sizes of arrays.

use foldhash::HashMap;

use crate::arith::{Arith, is_evaluable};
use crate::db::{Declarations, Inquiry, Type, Unresolved};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

/// `array_size(A)`
pub const SIZE_OF: Functor = Functor::new(atom::ARRAY_SIZE, 1);

/// The most parts of a constant's value, with those of the constants that it names. This ends a circular one.
const MOST_PARTS: usize = 10_000;

/// Whether a goal evaluates both of its arguments.
pub fn compares(functor: Functor) -> bool {
    functor.arity() == 2
        && matches!(
            functor.name(),
            atom::LESS | atom::GREATER | atom::AT_MOST | atom::AT_LEAST | atom::EQUAL | atom::UNEQUAL
        )
}

pub fn computes(functor: Functor) -> bool {
    functor == functor::IS || compares(functor)
}

/// Whether the top of a term is an arithmetic function with arguments.
pub fn is_arithmetic(store: &Store, term: Cell) -> bool {
    let is_function = |functor| is_evaluable(functor) || functor == SIZE_OF;
    store.callable(term).is_some_and(|(functor, args)| !args.is_empty() && is_function(functor))
}

pub fn is_numeric(declarations: &Declarations, kind: &Type) -> bool {
    matches!(declarations.unfold(kind), Type::Integer | Type::Float | Type::Number | Type::Range(..))
}

/// Whether any module has a constant of this name.
pub fn is_constant_name(db: Inquiry, name: Atom) -> bool {
    !matches!(db.constant(atom::SYSTEM, name), Err(Unresolved::Unknown))
}

/// Whether a dereferenced term, as a goal, may compute in a way that plain Prolog does not.
pub fn has_own_arithmetic(store: &Store, db: Inquiry, goal: Cell) -> bool {
    let is_name = |part: Cell| part.as_atom().is_some_and(|name| is_constant_name(db, name));
    match store.callable(goal) {
        Some((functor::NEW_ARRAY, args)) => {
            store.any_subterm(args[0], |part| is_name(part) || is_arithmetic(store, part))
        }
        Some((functor, _)) if computes(functor) => {
            store.any_subterm(goal, |part| is_name(part) || store.is_struct(part, SIZE_OF))
        }
        _ => false,
    }
}

/// What a ground expression comes to, if each of its names is a function or a named number. That is a number, unless
/// evaluating it raises an error or could give another one the next time.
pub fn value_of(store: &mut Store, db: Inquiry, module: Atom, expression: Cell) -> Option<Cell> {
    enum Step {
        Visit(Atom, Cell),
        Build(Functor),
    }
    let (mut steps, mut values, mut is_fixed) = (vec![Step::Visit(module, expression)], Vec::new(), true);
    for _ in 0..MOST_PARTS {
        match steps.pop() {
            None => {
                let number = is_fixed.then(|| Arith::default().eval(store, values[0]).ok());
                return number.flatten().or(values.pop());
            }
            Some(Step::Build(functor)) => {
                let args = values.split_off(values.len() - functor.arity());
                values.push(store.compound(functor, &args));
            }
            Some(Step::Visit(module, term)) => match store.callable(term) {
                None if store.deref(term).is_var() => return None,
                None => values.push(term),
                Some((functor, args)) if is_evaluable(functor) => {
                    is_fixed &= !matches!(
                        functor.name(),
                        atom::RANDOM | atom::RANDOM_FLOAT | atom::CPUTIME | atom::REALTIME
                    );
                    steps.push(Step::Build(functor));
                    steps.extend(args.iter().rev().map(|&arg| Step::Visit(module, arg)));
                }
                Some((SIZE_OF, &[array])) => {
                    let (_, array) = constant(store, db, module, array)?;
                    values.push(Cell::count(store.array_size(array)?));
                }
                Some(_) => {
                    steps.push(constant(store, db, module, term).map(|(it, value)| Step::Visit(it, value))?)
                }
            },
        }
    }
    None
}

/// The module that declares a constant, and a copy of its value.
fn constant(store: &mut Store, db: Inquiry, module: Atom, name: Cell) -> Option<(Atom, Cell)> {
    let (owner, _, constant) = db.constant(module, store.deref(name).as_atom()?).ok()?;
    Some((owner, store.load(&constant.value).ok().map(|value| store.deref(value))?))
}

/// The numbers that a declaration writes as expressions, as far as the constants so far tell them: the ends of its
/// ranges, and the value of a constant with a type.
#[derive(Default)]
pub struct Numbers(HashMap<Cell, Option<Cell>>);

impl Numbers {
    pub fn of<'a>(store: &mut Store, db: impl Into<Inquiry<'a>>, module: Atom, declaration: Cell) -> Numbers {
        let (db, mut written) = (db.into(), Vec::new());
        store.any_subterm(declaration, |term| {
            written.extend(store.args_of::<2>(term, functor::RANGE).into_iter().flatten());
            if let Some([subject, value]) = store.args_of(term, functor::UNIFY)
                && store.args_of::<2>(subject, functor::COLON).is_some()
                && (is_arithmetic(store, value) || store.deref(value).as_atom().is_some())
            {
                written.push(value);
            }
            false
        });
        written.retain(|&term| store.callable(term).is_some());
        let value = |term| (store.deref(term), value_of(store, db, module, term));
        Numbers(written.into_iter().map(value).collect())
    }

    pub fn value(&self, store: &Store, written: Cell) -> Option<Cell> {
        *self.0.get(&store.deref(written))?
    }

    pub fn integer(&self, store: &Store, written: Cell) -> Option<i64> {
        self.value(store, written).unwrap_or(store.deref(written)).as_int()
    }

    /// Whether a constant that is declared later could change any of them.
    pub fn may_change(&self) -> bool {
        !self.0.is_empty()
    }
}
