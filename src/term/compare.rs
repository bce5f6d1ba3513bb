//! The standard order of terms.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Atom, Big, Cell, Store, View, Visits};

/// Compares exactly, where converting either number to the other's type would round. `None` for NaN.
pub fn compare_integer_with_float(integer: &IBig, float: f64) -> Option<Ordering> {
    match IBig::try_from(float.trunc()) {
        Ok(whole) => Some(integer.cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
        Err(_) => 0.0.partial_cmp(&float),
    }
}

pub fn compare_rational_with_float(rational: &RBig, float: f64) -> Option<Ordering> {
    RBig::try_from(float).map_or_else(|_| 0.0.partial_cmp(&float), |exact| Some(rational.cmp(&exact)))
}

fn rank(view: View) -> u8 {
    match view {
        View::Var(_) => 0,
        View::Float(_) | View::Int(_) | View::Big(_) | View::Rational(_) => 1,
        View::Atom(_) => 3,
        View::String(_) => 2,
        View::Compound(..) => 4,
    }
}

/// The numerator and the denominator of an exact number.
fn fraction(view: View) -> [IBig; 2] {
    match view {
        View::Int(value) => [value.into(), IBig::ONE],
        View::Big(value) => [value.value(), IBig::ONE],
        View::Rational(value) => value.parts().map(Big::value),
        View::Var(_) | View::Float(_) | View::Atom(_) | View::String(_) | View::Compound(..) => {
            [IBig::ZERO, IBig::ONE]
        }
    }
}

impl Store {
    /// Variables by age, then numbers, strings, atoms, and compound terms by arity, name and arguments.
    #[inline]
    pub fn compare(&self, a: Cell, b: Cell) -> Ordering {
        let (a, b) = (self.deref(a), self.deref(b));
        if a.is_compound() && b.is_compound() {
            self.compare_compounds(a, b)
        } else {
            self.compare_leaves(a, b)
        }
    }

    /// `==/2`.
    #[inline(always)]
    pub fn identical(&self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.deref(a), self.deref(b));
        a == b
            || (a.tag_bits() == b.tag_bits()
                && !a.is_immediate()
                && !a.is_var()
                && self.compare(a, b).is_eq())
    }

    #[inline(always)]
    fn compare_leaves(&self, a: Cell, b: Cell) -> Ordering {
        if Cell::both_ints(a, b) {
            a.int_value().cmp(&b.int_value())
        } else if a == b {
            Ordering::Equal
        } else {
            self.compare_views(self.view(a), self.view(b))
        }
    }

    fn compare_views(&self, a: View, b: View) -> Ordering {
        match (a, b) {
            (View::Atom(a), View::Atom(b)) => self.compare_atoms(a, b),
            (View::Var(a), View::Var(b)) => a.index().cmp(&b.index()),
            (View::String(a), View::String(b)) => self.compare_texts(a, b),
            (View::Float(a), View::Float(b)) => b.is_nan().cmp(&a.is_nan()).then(a.total_cmp(&b)),
            (View::Big(a), View::Big(b)) => a.compare(b),
            (View::Big(a), View::Int(_)) => a.sign * Ordering::Greater,
            (View::Int(_), View::Big(b)) => b.sign * Ordering::Less,
            _ if rank(a) != rank(b) => rank(a).cmp(&rank(b)),
            (_, View::Float(b)) => self.compare_with_float(a, b),
            (View::Float(a), _) => self.compare_with_float(b, a).reverse(),
            _ => self.compare_fractions(fraction(a), fraction(b)),
        }
    }

    fn compare_fractions(&self, [a, b]: [IBig; 2], [c, d]: [IBig; 2]) -> Ordering {
        let (left, right) = (a * d, c * b);
        self.budget.count(size_of_val(left.as_sign_words().1));
        left.cmp(&right)
    }

    /// A float precedes an exact number of the same value, and NaN precedes every number.
    fn compare_with_float(&self, exact: View, float: f64) -> Ordering {
        let by_value = match fraction(exact) {
            [whole, below] if below.is_one() => compare_integer_with_float(&whole, float),
            parts => match RBig::try_from(float).map(RBig::into_parts) {
                Ok((above, below)) => Some(self.compare_fractions(parts, [above, below.into()])),
                Err(_) => 0.0.partial_cmp(&float),
            },
        };
        by_value.filter(|order| order.is_ne() && !self.is_iso()).unwrap_or(Ordering::Greater)
    }

    /// The empty list comes first. Beside it, only a handle can have the text of another atom.
    fn compare_atoms(&self, a: Atom, b: Atom) -> Ordering {
        let by_kind = self.atoms.is_spelled(a).cmp(&self.atoms.is_spelled(b));
        by_kind.then_with(|| self.compare_texts(self.text(a), self.text(b))).then(a.cmp(&b))
    }

    fn compare_texts(&self, a: &str, b: &str) -> Ordering {
        self.budget.count(a.len().min(b.len()) / size_of::<Cell>());
        a.cmp(b)
    }

    fn compare_compounds(&self, a: Cell, b: Cell) -> Ordering {
        let mut steps = 0;
        let order = self.compare_pairs(a, b, &mut steps);
        self.budget.count(steps);
        order
    }

    #[inline(always)]
    fn compare_pairs(&self, mut a: Cell, mut b: Cell, steps: &mut usize) -> Ordering {
        let mut visits = Visits::default();
        let mut unfinished = Vec::new();
        loop {
            let ((functor, mut left), (other, mut right)) = (self.open_unchecked(a), self.open_unchecked(b));
            if functor != other {
                let by_arity = functor.arity().cmp(&other.arity());
                return by_arity.then_with(|| self.compare_atoms(functor.name(), other.name()));
            }
            // A pair that was met before has shown no difference so far.
            let mut remaining = if a == b || visits.seen((a, b)) { 0 } else { functor.arity() };
            loop {
                if remaining == 0 {
                    let Some(next) = unfinished.pop() else { return Ordering::Equal };
                    (left, right, remaining) = next;
                }
                (a, b) = (self.deref(self.heap.get(left)), self.deref(self.heap.get(right)));
                (left, right, remaining) = (left + 1, right + 1, remaining - 1);
                *steps += 1;
                if a.is_compound() && b.is_compound() {
                    break;
                }
                let order = self.compare_leaves(a, b);
                if order.is_ne() {
                    return order;
                }
            }
            if remaining > 0 {
                unfinished.push((left, right, remaining));
            }
        }
    }
}
