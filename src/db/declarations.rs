//! What compiled code takes for granted: modes, types, constants, tabling, and which built-ins are redefined.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::scoped::{Scoped, Unresolved};
use crate::code::{Kinds, Shape};
use crate::term::{Atom, AtomMarks, Cell, Functor, Stored};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
    Symbolic,
}

/// A type as it was written. Its depth is limited, so code may recurse over it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Term,
    Integer,
    Float,
    Number,
    Atom,
    String,
    Range(i64, i64),
    List(Arc<Type>),
    Array {
        index: Option<Arc<Type>>,
        element: Arc<Type>,
    },
    Compound(Functor, Arc<[Type]>),
    /// A name, and the module where it was written.
    Named {
        module: Atom,
        name: Atom,
    },
}

impl Type {
    fn parts(&self) -> Vec<&Type> {
        match self {
            Type::List(element) => vec![element],
            Type::Array { index, element } => index.iter().chain([element]).map(|kind| &**kind).collect(),
            Type::Compound(_, args) => args.iter().collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub mode: Mode,
    pub kind: Type,
}

/// A `mode` declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub module: Atom,
    /// The predicate as source text calls it.
    pub declared: Functor,
    pub parameters: Arc<[Parameter]>,
}

impl Signature {
    /// The predicate with each `inout` argument doubled.
    pub fn pair_form(&self) -> Functor {
        let doubled = self.parameters.iter().filter(|parameter| parameter.mode == Mode::InOut).count();
        Functor::new(self.declared.name(), self.declared.arity() + doubled)
    }
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub value: Arc<Stored>,
    pub kind: Type,
}

/// For each argument of a tabled predicate, its answer mode if it has one.
pub type AnswerModes = Vec<Option<Arc<Stored>>>;

/// A run-time check of a declared type: of an argument, or of its elements so many subscripts down.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub signature: u32,
    pub parameter: u16,
    pub depth: u8,
}

impl Check {
    /// The check as a small integer, which can stand in a goal.
    pub fn to_cell(self) -> Cell {
        Cell::int(i64::from(self.signature) << 24 | i64::from(self.parameter) << 8 | i64::from(self.depth))
    }

    pub fn from_cell(cell: Cell) -> Option<Check> {
        let bits = cell.as_int()?;
        Some(Check { signature: (bits >> 24) as u32, parameter: (bits >> 8) as u16, depth: bits as u8 })
    }
}

/// Signatures and constants are only ever added, so code that is still running can go by their numbers.
#[derive(Clone, Default)]
pub struct Declarations {
    signatures: Vec<Signature>,
    by_declared: HashMap<(Atom, Functor), u32>,
    by_pair_form: HashMap<(Atom, Functor), u32>,
    moded_names: HashSet<Atom>,
    constants: Vec<Constant>,
    pub constant_names: Scoped<u32>,
    pub types: Scoped<Type>,
    /// By the form that `table/1` named.
    pub tabled: HashMap<(Atom, Functor), AnswerModes>,
    /// Those of them whose tables follow no change.
    pub opaque: HashSet<(Atom, Functor)>,
    /// By the form that `det/1` named.
    pub det: HashSet<(Atom, Functor)>,
    /// Those that `wrap_predicate/4` has ever been given.
    pub wrapped: HashSet<(Atom, Functor)>,
    pub transparent: HashSet<(Atom, Functor)>,
    /// The built-in names that the program defines for itself, in any module.
    pub redefined: HashSet<Functor>,
    /// Whether run-time checks go all the way down.
    pub deep_checks: bool,
    /// Whether code must heed the flag `occurs_check`.
    pub checks_occurs: bool,
    /// Whether any call has been spied on or traced, after which none may be left out of the code.
    pub is_watched: bool,
}

/// The longest chain of type names that is followed, which ends a definition that is circular.
const MOST_ALIASES: usize = 100;

impl Declarations {
    /// Whether a predicate of this name, in any module and of any arity, has been given modes.
    #[inline]
    pub fn is_moded_name(&self, name: Atom) -> bool {
        self.moded_names.contains(&name)
    }

    pub fn has_modes_or_constants(&self) -> bool {
        !self.moded_names.is_empty() || !self.constants.is_empty()
    }

    pub fn add_signature(&mut self, signature: Signature) {
        let number = self.signatures.len() as u32;
        self.remove_signature(signature.module, signature.declared);
        self.by_declared.insert((signature.module, signature.declared), number);
        self.by_pair_form.insert((signature.module, signature.pair_form()), number);
        self.moded_names.insert(signature.declared.name());
        self.signatures.push(signature);
    }

    pub fn remove_signature(&mut self, module: Atom, declared: Functor) {
        if let Some(old) = self.by_declared.remove(&(module, declared)) {
            self.by_pair_form.retain(|_, number| *number != old);
        }
    }

    pub fn signature(&self, number: u32) -> Option<&Signature> {
        self.signatures.get(number as usize)
    }

    /// The number and signature of a module's predicate, by the name that source text uses.
    pub fn declared(&self, module: Atom, functor: Functor) -> Option<(u32, &Signature)> {
        self.by_declared.get(&(module, functor)).map(|&number| (number, &self.signatures[number as usize]))
    }

    /// The same, by the name that is called at run time.
    pub fn pair_form(&self, module: Atom, functor: Functor) -> Option<(u32, &Signature)> {
        self.by_pair_form.get(&(module, functor)).map(|&number| (number, &self.signatures[number as usize]))
    }

    /// The answer modes of a predicate as it is called at run time, if it is tabled in either form.
    pub fn answer_modes(&self, module: Atom, functor: Functor) -> Option<AnswerModes> {
        let as_declared = || {
            let (_, signature) = self.pair_form(module, functor)?;
            let modes =
                self.tabled.get(&(module, signature.declared))?.iter().zip(signature.parameters.iter());
            let pairs =
                modes.flat_map(|(mode, it)| [(it.mode == Mode::InOut).then_some(None), Some(mode.clone())]);
            Some(pairs.flatten().collect())
        };
        let means_itself = || self.declared(module, functor).is_none_or(|(_, it)| it.pair_form() == functor);
        as_declared().or_else(|| self.tabled.get(&(module, functor)).filter(|_| means_itself()).cloned())
    }

    /// Whether a predicate, as it is called at run time, is declared `det` in either form.
    pub fn is_det(&self, module: Atom, functor: Functor) -> bool {
        self.is_among(&self.det, module, functor)
    }

    /// The same, for a table that is `opaque`.
    pub fn is_opaque(&self, module: Atom, functor: Functor) -> bool {
        !self.opaque.is_empty() && self.is_among(&self.opaque, module, functor)
    }

    fn is_among(&self, named: &HashSet<(Atom, Functor)>, module: Atom, functor: Functor) -> bool {
        let declared = self.pair_form(module, functor).map_or(functor, |(_, signature)| signature.declared);
        named.contains(&(module, declared)) || named.contains(&(module, functor))
    }

    pub fn add_constant(&mut self, module: Atom, name: Atom, constant: Constant) {
        self.constant_names.insert(module, name, self.constants.len() as u32);
        self.constants.push(constant);
    }

    pub fn constant(&self, number: u32) -> Option<&Constant> {
        self.constants.get(number as usize)
    }

    /// A constant as a module names it, with the module that declares it and its number.
    pub fn named_constant(&self, module: Atom, name: Atom) -> Result<(Atom, u32, &Constant), Unresolved> {
        let (owner, &number) = self.constant_names.find(module, name)?;
        Ok((owner, number, &self.constants[number as usize]))
    }

    /// What each name means that some types lead to.
    pub(super) fn named_within<'t>(&'t self, kinds: impl IntoIterator<Item = &'t Type>) -> Vec<Type> {
        let (mut work, mut seen, mut meanings) = (Vec::from_iter(kinds), HashSet::default(), Vec::new());
        while let Some(kind) = work.pop() {
            match *kind {
                Type::Named { module, name } if seen.insert((module, name)) => {
                    meanings.push(self.unfold(kind).clone());
                    work.push(self.unfold(kind));
                }
                _ => work.extend(kind.parts()),
            }
        }
        meanings
    }

    /// What a type is, past any names for it. An unknown name admits any term, and an ambiguous one stays.
    pub fn unfold<'t>(&'t self, mut kind: &'t Type) -> &'t Type {
        for _ in 0..MOST_ALIASES {
            let &Type::Named { module, name } = kind else { return kind };
            kind = match self.types.find(module, name) {
                Ok((_, meaning)) => meaning,
                Err(Unresolved::Unknown) => &Type::Term,
                Err(Unresolved::Ambiguous(_)) => return kind,
            };
        }
        &Type::Term
    }

    /// Whether a type is a name that leads only to other names.
    pub fn is_circular(&self, kind: &Type) -> bool {
        let named = |kind: &&Type| match **kind {
            Type::Named { module, name } => self.types.find(module, name).ok().map(|(_, meaning)| meaning),
            _ => None,
        };
        std::iter::successors(Some(kind), named).nth(MOST_ALIASES).is_some()
    }

    /// The type of an array type's elements.
    pub fn element<'t>(&'t self, kind: &'t Type) -> &'t Type {
        if let Type::Array { element, .. } = self.unfold(kind) { element } else { &Type::Term }
    }

    /// The size of the arrays that have this index type.
    pub fn size(&self, index: Option<&Type>) -> Option<usize> {
        if let Type::Range(0, last) = self.unfold(index?) { usize::try_from(last + 1).ok() } else { None }
    }

    /// The type that a check is of.
    pub fn checked_type(&self, check: Check) -> Option<&Type> {
        let parameter = self.signature(check.signature)?.parameters.get(usize::from(check.parameter))?;
        Some((0..check.depth).fold(&parameter.kind, |kind, _| self.element(kind)))
    }

    /// The outside of the type that a check is of, if that is quick to test.
    pub fn shape(&self, check: Check) -> Option<Shape> {
        Some(match self.unfold(self.checked_type(check)?) {
            Type::Term => Shape::Kinds(Kinds::NONVAR),
            Type::Integer => Shape::Kinds(Kinds::INTEGER),
            Type::Float => Shape::Kinds(Kinds::FLOAT),
            Type::Number => Shape::Kinds(Kinds::NUMBER),
            Type::Atom => Shape::Kinds(Kinds::ATOM),
            Type::String => Shape::Kinds(Kinds::STRING),
            &Type::Range(low, high) => {
                Shape::Range { low: low.try_into().ok()?, high: high.try_into().ok()? }
            }
            Type::List(_) => Shape::List,
            Type::Array { index, .. } => match self.size(index.as_deref()) {
                Some(size) => Shape::Array { size: size.try_into().ok()? },
                None => Shape::AnyArray,
            },
            Type::Compound(..) | Type::Named { .. } => return None,
        })
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let mut types: Vec<&Type> = self.types.iter().map(|(.., kind)| kind).collect();
        for signature in &self.signatures {
            marks.mark(signature.module);
            marks.mark(signature.declared.name());
            types.extend(signature.parameters.iter().map(|parameter| &parameter.kind));
        }
        for (&(module, functor), modes) in &self.tabled {
            marks.mark(module);
            marks.mark(functor.name());
            modes.iter().flatten().for_each(|mode| mode.mark_atoms(marks));
        }
        [&self.det, &self.wrapped, &self.transparent]
            .into_iter()
            .flatten()
            .flat_map(|&(module, functor)| [module, functor.name()])
            .for_each(|name| marks.mark(name));
        for constant in &self.constants {
            constant.value.mark_atoms(marks);
            types.push(&constant.kind);
        }
        while let Some(kind) = types.pop() {
            types.extend(kind.parts());
            match kind {
                Type::Compound(functor, _) => marks.mark(functor.name()),
                &Type::Named { module, name } => [module, name].into_iter().for_each(|atom| marks.mark(atom)),
                _ => {}
            }
        }
        let constants = self.constant_names.iter().flat_map(|(module, name, _)| [module, name]);
        let names = self.types.iter().flat_map(|(module, name, _)| [module, name]).chain(constants);
        names.chain(self.redefined.iter().map(|functor| functor.name())).for_each(|name| marks.mark(name));
    }
}
