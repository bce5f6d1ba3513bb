//! Building and inspecting dicts.

use super::term::DICT;
use super::{Error, IntoTerm, Kind, Term};

impl Term {
    /// The dict with this tag and these keys and values. For no tag, give `Term::variable("_")`.
    ///
    /// ```
    /// use pegboard::Term;
    ///
    /// let point = Term::dict("point", [("y", 2), ("x", 1)])?;
    /// assert_eq!(point.to_string(), "point{x:1,y:2}");
    /// assert_eq!(point.field("y").expect("it has that").get::<i32>()?, 2);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Conversion`] if a key is given twice, or is neither an atom nor an integer of up to 60 bits.
    pub fn dict(
        tag: impl IntoTerm,
        entries: impl IntoIterator<Item = (impl IntoTerm, impl IntoTerm)>,
    ) -> Result<Term, Error> {
        let mut entries =
            Vec::from_iter(entries.into_iter().map(|(key, value)| [key.into_term(), value.into_term()]));
        if let Some([key, _]) =
            entries.iter().find(|[key, _]| key.kind() != Kind::Atom && key.root.part.integer().is_none())
        {
            return Err(Error::conversion("key of a dict", key));
        }
        entries.sort_by(|[a, _], [b, _]| a.cmp(b));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
            return Err(Error::conversion("new key", &pair[1][0]));
        }
        Ok(Term::compound(DICT, std::iter::once(tag.into_term()).chain(entries.into_iter().flatten())))
    }

    /// The tag of a dict, which is most often an atom or a variable.
    pub fn tag(&self) -> Option<Term> {
        self.arg(0).filter(|_| self.kind() == Kind::Dict)
    }

    /// The keys and values of a dict, in the standard order. Any other term has none.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Term, Term)> + DoubleEndedIterator {
        let count = if self.kind() == Kind::Dict { self.args().len() / 2 } else { 0 };
        let part = |n| self.at(self.graph().arg(self.root, n));
        (0..count).map(move |n| (part(2 * n + 1), part(2 * n + 2)))
    }

    /// The value of a key, if this is a dict that has it.
    pub fn field(&self, key: impl IntoTerm) -> Option<Term> {
        let (key, mut low, mut high) = (key.into_term(), 0, self.entries().len());
        while low < high {
            let middle = low.midpoint(high);
            match self.arg(2 * middle + 1)?.cmp(&key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return self.arg(2 * middle + 2),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
