//! What a cell may be. The same sets say what has been seen and what is known.

use std::ops::{BitAnd, BitOr, Sub};

use crate::term::{Cell, Store, Tag};

/// A larger set always says less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Types(pub u16);

impl Types {
    pub const NONE: Types = Types(0);
    pub const INT: Types = Types(1);
    pub const ATOM: Types = Types(1 << 1);
    pub const LIST: Types = Types(1 << 2);
    /// A structure that is neither an array nor a dict.
    pub const RECORD: Types = Types(1 << 3);
    pub const SHARED: Types = Types(1 << 4);
    pub const OWNED: Types = Types(1 << 5);
    pub const FLOAT: Types = Types(1 << 6);
    /// A big integer, a rational or a string.
    pub const LONG: Types = Types(1 << 7);
    /// An unbound variable without attributes.
    pub const VAR: Types = Types(1 << 8);
    pub const ATTRIBUTED: Types = Types(1 << 9);
    /// A variable that is bound.
    pub const REFERENCE: Types = Types(1 << 10);

    /// Of a variable: it may be older than the newest choice point.
    pub const OLD: Types = Types(1 << 11);
    /// It may be the same as another. Those that lack this differ from each other.
    pub const ALIASED: Types = Types(1 << 12);
    /// Its cell may be an argument of a term, which `setarg/3` could overwrite.
    pub const INSIDE: Types = Types(1 << 13);

    pub const IMMEDIATE: Types = Types::INT.or(Types::ATOM);
    /// An array or a dict.
    pub const ARRAY: Types = Types::SHARED.or(Types::OWNED);
    pub const STRUCT: Types = Types::RECORD.or(Types::ARRAY);
    pub const COMPOUND: Types = Types::LIST.or(Types::STRUCT);
    pub const BOXED: Types = Types::FLOAT.or(Types::LONG);
    pub const NONVAR: Types = Types::IMMEDIATE.or(Types::COMPOUND).or(Types::BOXED);
    pub const UNBOUND: Types = Types::VAR.or(Types::ATTRIBUTED);
    pub const VARIABLE: Types = Types::UNBOUND.or(Types::REFERENCE);
    pub const TERM: Types = Types::NONVAR.or(Types::VARIABLE);
    pub const DOUBTS: Types = Types::OLD.or(Types::ALIASED).or(Types::INSIDE);
    pub const ANY: Types = Types::TERM.or(Types::DOUBTS);

    /// The types that each tag may stand for.
    const BY_TAG: [(Tag, Types); 7] = [
        (Tag::Int, Types::INT),
        (Tag::Atom, Types::ATOM),
        (Tag::List, Types::LIST),
        (Tag::Struct, Types::STRUCT),
        (Tag::Boxed, Types::BOXED),
        (Tag::Var, Types::VAR.or(Types::REFERENCE)),
        (Tag::Attributed, Types::ATTRIBUTED.or(Types::REFERENCE)),
    ];

    pub const fn or(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }

    /// That of the term which a cell leads to, with [`Types::REFERENCE`] if it is not that itself.
    #[inline]
    pub fn of(store: &Store, cell: Cell) -> Types {
        let term = store.deref(cell);
        let own = match term.tag() {
            Tag::Int => Types::INT,
            Tag::Atom => Types::ATOM,
            Tag::List => Types::LIST,
            Tag::Struct if store.is_owned(term) => Types::OWNED,
            Tag::Struct if store.can_be_owned(term) => Types::SHARED,
            Tag::Struct => Types::RECORD,
            Tag::Boxed if store.as_float(term).is_some() => Types::FLOAT,
            Tag::Boxed | Tag::Header => Types::LONG,
            Tag::Var => Types::VAR,
            Tag::Attributed => Types::ATTRIBUTED,
        };
        if term == cell { own } else { own | Types::REFERENCE }
    }

    pub fn with_tag(tag: Tag) -> Types {
        Types::BY_TAG.iter().find(|it| it.0 == tag).map_or(Types::NONE, |it| it.1)
    }

    pub fn meets(self, other: Types) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether each kind of term in this is in another set, whatever the doubts.
    pub fn is_within(self, other: Types) -> bool {
        !(self - other).meets(Types::TERM)
    }

    /// A bit for each tag that a cell may have.
    pub fn tags(self) -> u16 {
        Types::BY_TAG.iter().filter(|it| self.meets(it.1)).fold(0, |tags, it| tags | 1 << it.0 as u8)
    }

    /// With all that only a header tells apart from it.
    pub fn by_tag(self) -> Types {
        [Types::STRUCT, Types::BOXED].into_iter().filter(|&alike| self.meets(alike)).fold(self, Types::or)
    }

    /// Those that are also in another set. Doubts stay for as long as it may be a variable.
    pub fn narrowed(self, to: Types) -> Types {
        let terms = self & to & Types::TERM;
        if terms.meets(Types::VARIABLE) { terms | self & Types::DOUBTS } else { terms }
    }

    /// What is left once a variable may have been bound.
    pub fn perhaps_bound(self) -> Types {
        if self.meets(Types::UNBOUND) { self | Types::REFERENCE } else { self }
    }

    /// What is left once any goal may have run.
    pub fn lasting(self) -> Types {
        let variable =
            if self.meets(Types::VARIABLE) { Types::VARIABLE | Types::OLD | Types::ALIASED } else { self };
        let array = if self.meets(Types::ARRAY) { Types::ARRAY } else { self };
        self | variable | array
    }
}

impl BitOr for Types {
    type Output = Types;

    fn bitor(self, other: Types) -> Types {
        self.or(other)
    }
}

impl BitAnd for Types {
    type Output = Types;

    fn bitand(self, other: Types) -> Types {
        Types(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Types;

    fn sub(self, other: Types) -> Types {
        Types(self.0 & !other.0)
    }
}
