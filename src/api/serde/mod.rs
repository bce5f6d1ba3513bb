//! Any struct or enum as a term, and back.

mod losses;
mod misfit;
mod read;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Term};

/// How deeply values may nest. Serde recurses, so this is what keeps it on the stack.
const DEEPEST: usize = 128;

/// The atom for a field that is left out.
const ABSENT: &str = "$absent";

/// How the fields of a struct are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mapping {
    ByPosition,
    ByName,
}

impl Term {
    /// The ground term for any value that serde can serialize. This needs the feature `serde`.
    ///
    /// | Rust | Prolog |
    /// |---|---|
    /// | numbers, `bool`, text, pairs and longer tuples | as for [`IntoTerm`](crate::IntoTerm) |
    /// | `Point { x, y }`, `Meters(m)` | `point(X,Y)`, `meters(M)` |
    /// | a unit struct or variant, `Color::DarkRed` | the atom `dark_red` |
    /// | any other variant, `Shape::Circle { radius }` | `circle(Radius)` |
    /// | `None`, `Some(x)` | `none`, `some(X)` |
    /// | a sequence, bytes, `()`, `(x,)` | a list |
    /// | a map | a list of `Key-Value` |
    ///
    /// Names are put in snake case, and fields stand in the order of their declaration. One that
    /// `skip_serializing_if` leaves out is the atom `'$absent'`, and text that spells this is a string. A field
    /// that is always skipped has no argument. To serde, `[T; N]` is a tuple.
    ///
    /// ```
    /// # use pegboard::{Engine, Term};
    /// #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
    /// struct Point { x: i32, y: i32 }
    ///
    /// let mut engine = Engine::new();
    /// let point = Term::from_serde(&Point { x: 1, y: 2 })?;
    /// let answer = engine.query("P = point(X, Y), Q = point(Y, X)").bind("P", point).first()?;
    /// let mirrored: Term = answer.expect("it is a point").get("Q")?;
    /// assert_eq!(mirrored.to_serde::<Point>()?, Point { x: 2, y: 1 });
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Serialize`] if the value refuses, or nests more than 128 deep.
    pub fn from_serde(value: &(impl Serialize + ?Sized)) -> Result<Term, Error> {
        write::write(value, Mapping::ByPosition).map_err(|refusal| Error::Serialize(refusal.0))
    }

    /// As [`Term::from_serde`], but as `library(json)` would read the value, so that a rule can go by the names of
    /// fields. This needs the feature `serde`.
    ///
    /// | Rust | Prolog |
    /// |---|---|
    /// | text | a string |
    /// | `Point { x, y }`, `Shape::Circle { radius }` | `point{x:X,y:Y}`, `circle{radius:Radius}` |
    /// | a map | a dict without a tag |
    /// | `None`, `()` | `null` |
    /// | `Some(x)` | `X`, or `some(X)` if that is `null` or `some(_)` |
    /// | a tuple | a list |
    ///
    /// ```
    /// # use pegboard::{Engine, Term};
    /// let order = serde_json::json!({ "item": "bolt", "count": 3, "note": null, "extras": {} });
    /// let term = Term::from_serde_by_name(&order)?;
    /// assert!(Engine::new().query("Order.count > 2").bind("Order", &term).succeeds()?);
    /// assert_eq!(term.to_serde_by_name::<serde_json::Value>()?, order);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Term::from_serde`], and if the key of a map is neither text, a name nor a small integer.
    pub fn from_serde_by_name(value: &(impl Serialize + ?Sized)) -> Result<Term, Error> {
        write::write(value, Mapping::ByName).map_err(|refusal| Error::Serialize(refusal.0))
    }

    /// Undoes [`Term::from_serde_by_name`]. An atom will do for text, and a struct is read from a dict with any tag. This
    /// needs the feature `serde`.
    ///
    /// # Errors
    /// As for [`Term::to_serde`].
    pub fn to_serde_by_name<T: DeserializeOwned>(&self) -> Result<T, Error> {
        read::read::<T>(self, Mapping::ByName).map_err(|misfit| misfit.into_error(self))
    }

    /// Undoes [`Term::from_serde`], and accepts whatever else [`FromTerm`](crate::FromTerm) does. This needs
    /// the feature `serde`.
    ///
    /// A tuple is read from a list too. A field that is `'$absent'` or an unbound variable counts as missing.
    ///
    /// A term has no field names, so a struct needs one argument for each field that it reads. Fields that are
    /// skipped in one direction only do not line up, and are refused. If as many are skipped one way as the other,
    /// that shows only in a term that comes straight from [`Term::from_serde`], so test such a type that way.
    ///
    /// Untagged and internally tagged enums, flattened fields and JSON values do not say what they want. They get
    /// numbers, text, `some(X)`, pairs, lists, and maps from lists of pairs. Other compound terms are refused, and
    /// so are `[]`, `none`, `true` and `false`, each of which stands for several values.
    ///
    /// # Errors
    /// [`Error::Conversion`], which names the field, if the term does not fit. So too if it nests more than
    /// 128 deep, not counting the cells of a list, or if shared parts make it millions of values and
    /// many times its own size.
    pub fn to_serde<T: DeserializeOwned>(&self) -> Result<T, Error> {
        read::read::<T>(self, Mapping::ByPosition).map_err(|misfit| misfit.into_error(self))
    }
}

/// `HttpError` and `HTTPError` are both `http_error`.
fn snake_case(name: &str) -> String {
    let (mut snake, mut before, mut rest) = (String::new(), '_', name.chars().peekable());
    while let Some(letter) = rest.next() {
        let ends_acronym = before.is_uppercase() && rest.peek().is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (before.is_lowercase() || before.is_numeric() || ends_acronym) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
        before = letter;
    }
    snake
}

/// The items as `Key-Value`, if there are some and all are such.
fn as_pairs(items: &[Term]) -> Option<Vec<[Term; 2]>> {
    items.first().and_then(|_| items.iter().map(|item| item.args_of("-")).collect())
}
