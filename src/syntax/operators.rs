//! The operator table.

use std::sync::Arc;

use indexmap::IndexMap;

use self::Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};
use crate::term::names::atom;
use crate::term::{Atom, Store};

const STANDARD: &[(u16, Specifier, &[&str])] = &[
    (1200, Xfx, &[":-", "-->"]),
    (1200, Fx, &[":-", "?-"]),
    (1100, Xfy, &[";"]),
    (1050, Xfy, &["->"]),
    (1000, Xfy, &[","]),
    (900, Fy, &["\\+"]),
    (700, Xfx, &["=", "\\=", "==", "\\==", "@<", "@=<", "@>", "@>=", "=.."]),
    (700, Xfx, &["is", "=:=", "=\\=", "<", "=<", ">", ">="]),
    (500, Yfx, &["+", "-", "/\\", "\\/"]),
    (400, Yfx, &["*", "/", "//", "rem", "mod", "div", "<<", ">>"]),
    (200, Xfx, &["**"]),
    (200, Xfy, &["^"]),
    (200, Fy, &["-", "+", "\\"]),
];

const EVERYDAY: &[(u16, Specifier, &[&str])] = &[
    (1200, Xfx, &["=>"]),
    (1150, Fx, &["dynamic", "discontiguous", "initialization", "meta_predicate", "module_transparent"]),
    (1150, Fx, &["multifile", "public", "table", "thread_initialization", "thread_local", "volatile"]),
    (1105, Xfy, &["|"]),
    (1050, Xfy, &["*->"]),
    (800, Xfx, &[":="]),
    (700, Xfx, &["=@=", "\\=@=", "as", ">:<", ":<"]),
    (600, Xfy, &[":"]),
    (450, Xfx, &[".."]),
    (400, Yfx, &["xor", "rdiv"]),
    (1, Fx, &["$"]),
];

/// Where an operator stands. A name has at most one definition for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// An operator's place and associativity: an operand `y` may have the operator's own priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

impl Specifier {
    pub const ALL: [Specifier; 7] = [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf];

    pub fn from_name(name: &str) -> Option<Specifier> {
        Specifier::ALL.into_iter().find(|specifier| specifier.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Fx => "fx",
            Fy => "fy",
            Xfx => "xfx",
            Xfy => "xfy",
            Yfx => "yfx",
            Xf => "xf",
            Yf => "yf",
        }
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    /// The highest priority of the left operand.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority of the right operand.
    pub fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

/// A name's prefix, infix and postfix definitions.
pub(super) type Definitions = [Option<Operator>; 3];

#[derive(Clone)]
pub struct Operators(Arc<IndexMap<Atom, Definitions, foldhash::fast::RandomState>>);

impl Operators {
    pub(super) fn new(store: &mut Store, iso: bool) -> Operators {
        let mut table = IndexMap::<Atom, Definitions, _>::with_capacity_and_hasher(72, Default::default());
        for &(priority, specifier, names) in STANDARD.iter().chain(if iso { &[] } else { EVERYDAY }) {
            for name in names {
                let definitions = table.entry(store.intern(name)).or_default();
                definitions[specifier.fixity() as usize] = Some(Operator { priority, specifier });
            }
        }
        Operators(Arc::new(table))
    }

    #[inline]
    pub(super) fn definitions(&self, name: Atom) -> Definitions {
        self.0.get(&name).copied().unwrap_or_default()
    }

    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.definitions(name)[fixity as usize]
    }

    pub fn is_operator(&self, name: Atom) -> bool {
        self.0.contains_key(&name)
    }

    /// Whether a definition leaves the punctuation readable: the comma is fixed, `[]` and `{}` are never
    /// operators, and the bar is only ever an infix operator above the comma.
    pub fn allows(name: Atom, priority: u16, specifier: Specifier) -> bool {
        match name {
            atom::COMMA | atom::NIL | atom::CURLY => false,
            atom::BAR => specifier.fixity() == Fixity::Infix && !(1..=1000).contains(&priority),
            _ => true,
        }
    }

    /// Defines an operator, or removes it if the priority is 0. It must be one that [`Self::allows`].
    pub fn set(&mut self, name: Atom, priority: u16, specifier: Specifier) {
        debug_assert!(priority <= super::MAX_PRIORITY && Operators::allows(name, priority, specifier));
        let table = Arc::make_mut(&mut self.0);
        let definitions = table.entry(name).or_default();
        definitions[specifier.fixity() as usize] = (priority > 0).then_some(Operator { priority, specifier });
        if *definitions == Definitions::default() {
            table.shift_remove(&name);
        }
    }

    pub fn extend(&mut self, definitions: &[(Atom, Operator)]) {
        definitions.iter().for_each(|&(name, op)| self.set(name, op.priority, op.specifier));
    }

    /// Every definition, in the order that the names became operators.
    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> {
        self.0.iter().flat_map(|(&name, definitions)| definitions.iter().flatten().map(move |&op| (name, op)))
    }
}
