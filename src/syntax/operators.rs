//! The operator table.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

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

impl Fixity {
    pub const ALL: [Fixity; 3] = [Fixity::Prefix, Fixity::Infix, Fixity::Postfix];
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

/// The operators that one module has defined. One of priority 0 hides that of another module.
#[derive(Clone, Default)]
pub struct OperatorTable(Arc<IndexMap<Atom, Definitions, foldhash::fast::RandomState>>);

impl OperatorTable {
    /// Defines an operator, which must be one that [`Operators::allows`].
    pub fn set(&mut self, name: Atom, op: Operator) {
        debug_assert!(
            op.priority <= super::MAX_PRIORITY && Operators::allows(name, op.priority, op.specifier)
        );
        Arc::make_mut(&mut self.0).entry(name).or_default()[op.specifier.fixity() as usize] = Some(op);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = Atom> {
        self.0.keys().copied()
    }
}

/// The operators that hold in a module.
#[derive(Clone)]
pub struct Operators {
    /// Those of the module and of its bases, innermost first.
    own: Vec<OperatorTable>,
    /// Those of `user`, which all modules have beneath their own.
    common: OperatorTable,
}

impl Operators {
    pub(super) fn new(store: &mut Store, iso: bool) -> Operators {
        let mut table = IndexMap::<Atom, Definitions, _>::with_capacity_and_hasher(72, Default::default());
        for &(priority, specifier, names) in STANDARD.iter().chain(if iso { &[] } else { EVERYDAY }) {
            for name in names {
                let definitions = table.entry(store.intern(name)).or_default();
                definitions[specifier.fixity() as usize] = Some(Operator { priority, specifier });
            }
        }
        Operators { own: Vec::new(), common: OperatorTable(Arc::new(table)) }
    }

    /// These operators, beneath some tables. The first of those wins.
    pub fn beneath(&self, own: Vec<OperatorTable>) -> Operators {
        Operators { own, common: self.common.clone() }
    }

    #[inline]
    pub(super) fn definitions(&self, name: Atom) -> Definitions {
        let mut found = self.common.0.get(&name).copied().unwrap_or_default();
        for own in self.own.iter().rev().filter_map(|table| table.0.get(&name)) {
            for (slot, op) in found.iter_mut().zip(own) {
                *slot = op.or(*slot).filter(|op| op.priority > 0);
            }
        }
        found
    }

    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.definitions(name)[fixity as usize]
    }

    pub fn is_operator(&self, name: Atom) -> bool {
        self.definitions(name) != Definitions::default()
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

    /// Defines a common operator, or removes it if the priority is 0. It must be one that [`Self::allows`].
    pub fn set(&mut self, name: Atom, op: Operator) {
        self.common.set(name, op);
        let table = Arc::make_mut(&mut self.common.0);
        table[&name].iter_mut().for_each(|slot| _ = slot.take_if(|op| op.priority == 0));
        if table[&name] == Definitions::default() {
            table.shift_remove(&name);
        }
    }

    pub(super) fn tables(&self) -> impl DoubleEndedIterator<Item = &OperatorTable> {
        self.own.iter().chain([&self.common])
    }

    pub(super) fn is_clone_of(&self, other: &Operators) -> bool {
        let address = |table: &OperatorTable| Arc::as_ptr(&table.0);
        self.tables().map(address).eq(other.tables().map(address))
    }

    /// Every definition, in the order that the names became operators.
    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> {
        let names: IndexSet<Atom, foldhash::fast::RandomState> =
            self.tables().rev().flat_map(OperatorTable::names).collect();
        names
            .into_iter()
            .flat_map(|name| self.definitions(name).into_iter().flatten().map(move |op| (name, op)))
    }
}
