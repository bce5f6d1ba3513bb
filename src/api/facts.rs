//! Rust values as facts, in bulk.

use super::{Engine, Error, IntoTerm, Kind, Term};
use crate::error::Result as Raising;
use crate::program;
use crate::system::Prolog;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// The arguments of one fact, for [`Engine::add_facts`] and [`Engine::remove_facts`]: a tuple of one to eight [`IntoTerm`] values, or an
/// array or a `Vec` of any number. No other type can implement it.
pub trait Row: sealed::Row {}

impl<T: sealed::Row> Row for T {}

mod sealed {
    pub trait Row {
        /// How many arguments every row of this type has.
        const ARITY: Option<usize>;

        fn into_args(self) -> impl AsRef<[super::Term]>;
    }
}

impl<T: IntoTerm> sealed::Row for Vec<T> {
    const ARITY: Option<usize> = None;

    fn into_args(self) -> impl AsRef<[Term]> {
        self.into_iter().map(T::into_term).collect::<Vec<_>>()
    }
}

impl<T: IntoTerm, const N: usize> sealed::Row for [T; N] {
    const ARITY: Option<usize> = Some(N);

    fn into_args(self) -> impl AsRef<[Term]> {
        self.map(T::into_term)
    }
}

macro_rules! rows {
    ($($arity:literal: $($type:ident $field:tt)*;)*) => {$(
        impl<$($type: IntoTerm),*> sealed::Row for ($($type,)*) {
            const ARITY: Option<usize> = Some($arity);

            fn into_args(self) -> impl AsRef<[Term]> {
                [$(self.$field.into_term()),*]
            }
        }
    )*};
}

rows! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}

impl Engine {
    /// Adds the fact `name(args...)` for each row, after any clauses that the predicate has. It is dynamic,
    /// so Prolog code can `retract/1` them. Tuples and arrays define it even if there are no rows.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.add_facts("road", [("york", "leeds", 24), ("york", "hull", 38)])?;
    /// engine.add_facts("port", [("hull",)])?;
    /// assert!(engine.query("road(york, Town, 38), port(Town)").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the predicate is static or built in, if the rows differ in length, or if the facts do not fit in
    /// the engine's memory. None of them is added then.
    pub fn add_facts<R: Row>(&mut self, name: &str, rows: impl IntoIterator<Item = R>) -> Result<(), Error> {
        let mut facts = Vec::new();
        let functor = self.for_each_head(name, rows, |m, functor, head| {
            program::fact(m, atom::USER, functor, head).map(|fact| facts.push(fact))
        })?;
        let m = &mut *self.machine;
        // Or else each of this engine's forks would find that its atoms have outgrown those of its base.
        m.store.atoms.review_inherited(false);
        let added = functor.map_or(Ok(()), |functor| {
            program::vouching(m, |m| program::add_facts(m, atom::USER, functor, facts))
        });
        added.map_err(|exception| Error::raised(m, exception))
    }

    /// Removes each fact that unifies with `name(args...)` for one of the rows, and gives how many those were. So a
    /// [`Term::variable`] in a row stands for any value. Rules stay, and earlier forks keep all that they had.
    ///
    /// ```
    /// use pegboard::{Engine, IntoTerm, Term};
    ///
    /// let mut engine = Engine::new();
    /// engine.add_facts("road", [("york", "leeds"), ("york", "hull"), ("hull", "leeds")])?;
    /// assert_eq!(engine.remove_facts("road", [("hull", "leeds"), ("hull", "bath")])?, 1);
    /// assert_eq!(engine.remove_facts("road", [("york", Term::variable("_"))])?, 2);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the predicate is undefined, static or built in, or if the rows differ in length. None is removed then.
    pub fn remove_facts<R: Row>(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<usize, Error> {
        let mut doomed = Vec::new();
        self.for_each_head(name, rows, |m, functor, head| {
            program::facts_matching(m, atom::USER, functor, head).map(|found| doomed.extend(found))
        })?;
        doomed.retain(|&fact| {
            let is_left = fact.follow(self.machine.db()).is_some();
            self.machine.erase_clause(fact.predicate, fact.id);
            is_left
        });
        Ok(doomed.len())
    }

    /// Shows `take` each row as a head, which lasts until the next. Gives their functor, if that is known.
    fn for_each_head<R: Row>(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = R>,
        mut take: impl FnMut(&mut Prolog, Functor, Cell) -> Raising<()>,
    ) -> Result<Option<Functor>, Error> {
        self.begin();
        let m = &mut *self.machine;
        m.count_memory();
        let (name, mut arity) = (m.store.intern(name), R::ARITY);
        for row in rows {
            let args = row.into_args();
            let (args, arity) = (args.as_ref(), *arity.get_or_insert(args.as_ref().len()));
            if args.len() != arity {
                return Err(Error::conversion(
                    &format!("a row of {arity}, like the first"),
                    &Term::list(args),
                ));
            }
            let mark = m.store.mark();
            let taken = head(m, name, args).and_then(|head| take(m, Functor::new(name, arity), head));
            taken.map_err(|exception| Error::raised(m, exception))?;
            m.store.release(mark);
        }
        Ok(arity.map(|arity| Functor::new(name, arity)))
    }
}

fn head(m: &mut Prolog, name: Atom, args: &[Term]) -> Raising<Cell> {
    m.store.reserve(args.len())?;
    // Arguments that may share a variable have to be built together.
    if args.iter().any(|arg| matches!(arg.kind(), Kind::Variable | Kind::Compound)) {
        return Term::compound(m.store.text(name), args).to_heap(&mut m.store);
    }
    let head = m.store.most_general(Functor::new(name, args.len()));
    for (n, arg) in args.iter().enumerate() {
        let value = arg.to_heap(&mut m.store)?;
        m.store.assign(m.store.places(head).at(n), value);
    }
    Ok(head)
}
