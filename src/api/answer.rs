//! One answer to a query.

use std::fmt;
use std::sync::Arc;

use super::{Error, FromTerm, Term};

/// The values of a query's variables in one answer. A state variable has its last value.
#[derive(Clone, PartialEq, Eq)]
pub struct Answer {
    pub(super) names: Arc<[String]>,
    pub(super) values: Vec<Term>,
    pub(super) goals: Vec<Term>,
}

impl Answer {
    /// The value of a variable. To take it as it is, ask for a [`Term`].
    ///
    /// # Errors
    /// [`Error::UnknownVariable`] if the query has no such variable, and [`Error::Conversion`] if its value
    /// does not fit.
    pub fn get<T: FromTerm>(&self, name: &str) -> Result<T, Error> {
        let value = self.names.iter().position(|own| own == name).and_then(|index| self.values.get(index));
        value.ok_or_else(|| Error::UnknownVariable(name.into()))?.get().map_err(|mut error| {
            if let Error::Conversion { variable, .. } = &mut error {
                *variable = Some(name.into());
            }
            error
        })
    }

    /// Each named variable and its value, in the order that they first appear in the query.
    pub fn bindings(&self) -> impl ExactSizeIterator<Item = (&str, Term)> {
        self.names.iter().map(String::as_str).zip(self.values.iter().cloned())
    }

    /// The goals that are left on the variables of the values: the answer holds only where these do.
    ///
    /// They come from `dif/2`, `freeze/2`, `when/2`, constraints, and any module's `attribute_goals//1`. An
    /// attribute without that hook gives a `put_attr/3` goal. A variable has the same name in every goal and
    /// value of one answer. The atom `undefined` comes last if the answer is neither true nor false, as a tabled
    /// one can be under `tnot/1`.
    ///
    /// ```
    /// use pegboard::{Engine, Term};
    ///
    /// let answer = Engine::new().query("dif(X, tea)").first()?.expect("it can hold");
    /// let x: Term = answer.get("X")?;
    /// assert_eq!(answer.goals(), [Term::compound("dif", [x, Term::atom("tea")])]);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    pub fn goals(&self) -> &[Term] {
        &self.goals
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.bindings()).finish()?;
        if self.goals.is_empty() { Ok(()) } else { write!(f, " if {:?}", self.goals) }
    }
}
