//! Deserializing a value from a term.

use std::cell::{Cell, LazyCell};

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::losses::Losses;
use super::misfit::{Misfit, Step};
use super::{ABSENT, DEEPEST, Mapping, as_pairs, snake_case};
use crate::api::{Kind, Term};

type Result<T> = std::result::Result<T, Box<Misfit>>;
type Names = &'static [&'static str];

/// So many values may be read from any term, and `MOST_REPEATS` more for each of its parts. Sharing can make
/// them endless.
const SPARE_VALUES: usize = 1 << 20;
const MOST_REPEATS: usize = 16;

pub(super) fn read<T: DeserializeOwned>(term: &Term, mapping: Mapping) -> Result<T> {
    let (count, most) = (Cell::new(0), LazyCell::new(|| SPARE_VALUES + MOST_REPEATS * term.size()));
    let may_go_on = || count.replace(count.get() + 1) < SPARE_VALUES || count.get() <= *most;
    T::deserialize(Reader {
        term,
        depth: 0,
        mapping,
        is_key: false,
        may_go_on: &may_go_on,
        losses: term.note().unwrap_or(&Losses::default()),
    })
}

#[derive(Clone, Copy)]
struct Reader<'r> {
    term: &'r Term,
    depth: usize,
    mapping: Mapping,
    /// Whether the term is the key of a dict, which may always be taken as text.
    is_key: bool,
    /// Asked before each value.
    may_go_on: &'r dyn Fn() -> bool,
    losses: &'r Losses,
}

impl Reader<'_> {
    /// Every part is read through this, which holds the limits and says where an error lies.
    fn part<T>(self, step: Option<Step>, term: Term, read: impl FnOnce(Reader) -> Result<T>) -> Result<T> {
        let value = if self.depth == DEEPEST {
            Err(Misfit::expected(format_args!("at most {DEEPEST} levels of nesting")))
        } else if (self.may_go_on)() {
            read(Reader { term: &term, depth: self.depth + 1, is_key: false, ..self })
        } else {
            Err(Misfit::expected("fewer repeats of shared parts"))
        };
        value.map_err(|misfit| misfit.within(step, term))
    }

    /// The arguments, if the term has the name that Rust's becomes, and so many of them.
    fn args<const N: usize>(self, name: &str) -> Result<[Term; N]> {
        let name = snake_case(name);
        self.term.args_of(&name).ok_or_else(|| Misfit::expected(format_args!("{name}/{N}")))
    }

    fn check_name(self, name: &str) -> Result<()> {
        let name = snake_case(name);
        let is_named = self.term.name() == Some(&name);
        if is_named { Ok(()) } else { Err(Misfit::expected(format_args!("a term named {name}"))) }
    }

    fn sequence<'de, V: Visitor<'de>>(self, items: Vec<Term>, visitor: V) -> Result<V::Value> {
        Items { reader: self, rest: items.into_iter().enumerate(), are_fields: false }.visit(visitor)
    }

    fn arguments<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let args: Vec<Term> = self.term.args().collect();
        Items { reader: self, rest: args.into_iter().enumerate(), are_fields: true }.visit(visitor)
    }

    fn fields<'de, V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value> {
        if self.mapping == Mapping::ByName || self.term.kind() == Kind::Dict {
            return self.dict(names, visitor);
        } else if !self.losses.allow_fields(self.term, names) {
            return Err(Misfit::expected(format_args!("a term written for the fields {}", names.join("/"))));
        }
        // The names include aliases, so only the visitor knows whether another number of arguments is wrong.
        if names.len() != self.term.args().len() {
            return self.arguments(visitor);
        }
        let given = names.iter().zip(self.term.args()).filter(|(_, arg)| !is_absent(arg));
        let entries = given.map(|(name, arg)| (Step::Field(name), [Term::atom(name), arg]));
        visitor.visit_map(Entries { reader: self, rest: entries, value: None })
    }

    fn dict<'de, V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value> {
        self.term.tag().ok_or_else(|| Misfit::expected("a dict"))?;
        let entries = self.term.entries().enumerate().map(|(position, (key, value))| {
            let name = names.iter().find(|&&name| key.name() == Some(name));
            // Serde would take an integer for the position of a field.
            let key =
                if names.is_empty() || key.kind() == Kind::Atom { key } else { Term::atom(&key.to_string()) };
            (name.map_or(Step::Position(position), |name| Step::Field(name)), [key, value])
        });
        visitor.visit_map(Entries { reader: self, rest: entries, value: None })
    }

    fn pairs<'de, V: Visitor<'de>>(self, pairs: Vec<[Term; 2]>, visitor: V) -> Result<V::Value> {
        let entries = pairs.into_iter().enumerate().map(|(position, pair)| (Step::Position(position), pair));
        visitor.visit_map(Entries { reader: self, rest: entries, value: None })
    }
}

/// The parts of `K-V` or of `(A,B,...)`.
fn tuple_parts(term: &Term, length: usize) -> Option<Vec<Term>> {
    if let (2, Some(pair)) = (length, term.args_of::<2>("-")) {
        return Some(pair.into());
    }
    let mut parts = vec![term.clone()];
    while parts.len() < length {
        let last = parts.pop()?;
        parts.extend(last.args_of::<2>(",")?);
    }
    (length > 1).then_some(parts)
}

fn is_absent(field: &Term) -> bool {
    field.kind() == Kind::Variable || field.args_of::<0>(ABSENT).is_some()
}

fn ambiguous() -> Box<Misfit> {
    Misfit::expected("a term with one meaning (its type is untagged, internally tagged or flattened)")
}

macro_rules! plain {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.term.get()?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Box<Misfit>;

    plain! {
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_i128 visit_i128, deserialize_u8 visit_u8,
        deserialize_u16 visit_u16, deserialize_u32 visit_u32, deserialize_u64 visit_u64,
        deserialize_u128 visit_u128, deserialize_f32 visit_f32, deserialize_f64 visit_f64,
        deserialize_bool visit_bool, deserialize_char visit_char,
        deserialize_bytes visit_byte_buf, deserialize_byte_buf visit_byte_buf
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_number = self.is_key && self.term.kind() == Kind::Integer;
        visitor.visit_string(if is_number { self.term.to_string() } else { self.term.get()? })
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_string(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_string(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (term, is_by_name) = (self.term, self.mapping == Mapping::ByName);
        match (term.kind(), term.name(), term.args().len()) {
            (Kind::Dict, ..) => self.dict(&[], visitor),
            (Kind::Atom, ..) if self.is_key && !self.losses.is_name(term) => self.deserialize_string(visitor),
            (Kind::Atom, Some("null"), _) if is_by_name => visitor.visit_unit(),
            (Kind::Atom, Some("true" | "false"), _) if is_by_name => self.deserialize_bool(visitor),
            (_, Some("."), 2) if is_by_name => self.deserialize_seq(visitor),
            _ if is_by_name && term.is_empty_list() => self.deserialize_seq(visitor),
            (Kind::Atom, ..) if is_by_name && !self.losses.is_name(term) => self.deserialize_string(visitor),
            (Kind::Integer, ..) if let Ok(value) = term.get() => visitor.visit_u64(value),
            (Kind::Integer, ..) if let Ok(value) = term.get() => visitor.visit_i64(value),
            (Kind::Integer, ..) if let Ok(value) = term.get() => visitor.visit_u128(value),
            (Kind::Integer, ..) => self.deserialize_i128(visitor),
            (Kind::Float | Kind::Rational, ..) => self.deserialize_f64(visitor),
            (_, Some("some"), 1) => self.deserialize_option(visitor),
            (_, Some("-"), 2) => self.sequence(term.args().collect(), visitor),
            (_, Some("."), 2) => {
                let items: Vec<Term> = term.get()?;
                match as_pairs(&items) {
                    Some(_) if self.losses.has_list_of_pairs => Err(ambiguous()),
                    Some(pairs) => self.pairs(pairs, visitor),
                    None => self.sequence(items, visitor),
                }
            }
            (_, Some("true" | "false" | "none" | ABSENT), 0) | (Kind::Compound, ..) => Err(ambiguous()),
            (Kind::Atom, ..) if term.is_empty_list() || self.losses.is_name(term) => Err(ambiguous()),
            (Kind::Atom | Kind::String, ..) => self.deserialize_string(visitor),
            _ => Err(Misfit::expected("a value")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_by_name = self.mapping == Mapping::ByName;
        match (self.term.args_of(if is_by_name { "null" } else { "none" }), self.term.args_of("some")) {
            (Some([]), _) => visitor.visit_none(),
            (_, Some([value])) => self.part(None, value, |part| visitor.visit_some(part)),
            _ if is_by_name => self.part(None, self.term.clone(), |part| visitor.visit_some(part)),
            _ => Err(Misfit::expected("none or some(_)")),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.mapping {
            Mapping::ByName => self.args("null").and_then(|[]| visitor.visit_unit()),
            Mapping::ByPosition if self.term.is_empty_list() => visitor.visit_unit(),
            Mapping::ByPosition => Err(Misfit::expected("[]")),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value> {
        self.args(name).and_then(|[]| visitor.visit_unit())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value> {
        let [value] = self.args(name)?;
        self.part(None, value, |part| visitor.visit_newtype_struct(part))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.sequence(self.term.get()?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let parts = tuple_parts(self.term, length).or_else(|| self.term.get().ok());
        self.sequence(parts.ok_or_else(|| Misfit::expected(format_args!("a tuple of {length}")))?, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, name: &str, _: usize, visitor: V) -> Result<V::Value> {
        self.check_name(name)?;
        self.arguments(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.term.kind() == Kind::Dict {
            return self.dict(&[], visitor);
        }
        let pairs: Vec<(Term, Term)> = self.term.get().map_err(|_| Misfit::expected("a list of pairs"))?;
        self.pairs(pairs.into_iter().map(Into::into).collect(), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &str, fields: Names, visitor: V) -> Result<V::Value> {
        if self.mapping == Mapping::ByPosition && self.term.kind() != Kind::Dict {
            self.check_name(name)?;
        }
        self.fields(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Result<V::Value> {
        let named = self.term.tag().unwrap_or_else(|| self.term.clone());
        let own = named.name().ok_or_else(|| <Box<Misfit> as de::Error>::unknown_variant("", variants))?;
        let mut meant = variants.iter().filter(|name| snake_case(name) == own);
        match (meant.next(), meant.next()) {
            (Some(one), Some(other)) => {
                Err(Misfit::expected(format_args!("a name that tells {one} from {other}")))
            }
            (name, _) => visitor.visit_enum(Variant { reader: self, name: name.unwrap_or(&own) }),
        }
    }
}

struct Items<'r> {
    reader: Reader<'r>,
    rest: std::iter::Enumerate<std::vec::IntoIter<Term>>,
    /// If fields run out, the one that is missing may be any of them, so no default can stand in.
    are_fields: bool,
}

impl Items<'_> {
    fn visit<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let value = visitor.visit_seq(&mut self)?;
        let surplus = self.rest.next();
        surplus.map_or(Ok(value), |(count, _)| Err(Misfit::expected(format_args!("only {count} parts"))))
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Box<Misfit>;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.rest.next() {
            None if self.are_fields => Err(Misfit::expected("an argument for each field")),
            Some((position, item)) if !(self.are_fields && is_absent(&item)) => self
                .reader
                .part(Some(Step::Position(position)), item, |part| seed.deserialize(part))
                .map(Some),
            _ => Ok(None),
        }
    }
}

struct Entries<'r, I> {
    reader: Reader<'r>,
    rest: I,
    /// That of the key that was read last.
    value: Option<(Step, Term)>,
}

impl<'de, I: Iterator<Item = (Step, [Term; 2])>> de::MapAccess<'de> for Entries<'_, I> {
    type Error = Box<Misfit>;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((step, [key, value])) = self.rest.next() else { return Ok(None) };
        self.value = Some((step, value));
        let is_key = self.reader.term.kind() == Kind::Dict;
        self.reader.part(Some(step), key, |part| seed.deserialize(Reader { is_key, ..part })).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (step, value) = self.value.take().ok_or_else(|| Misfit::expected("a key before its value"))?;
        self.reader.part(Some(step), value, |part| seed.deserialize(part))
    }
}

struct Variant<'r> {
    reader: Reader<'r>,
    /// As Rust has it.
    name: &'r str,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Box<Misfit>;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Box<Misfit>>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Box<Misfit>;

    fn unit_variant(self) -> Result<()> {
        self.reader.args(self.name).map(|[]| ())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let [value] = self.reader.args(self.name)?;
        self.reader.part(None, value, |part| seed.deserialize(part))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.reader.arguments(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.reader.fields(fields, visitor)
    }
}
