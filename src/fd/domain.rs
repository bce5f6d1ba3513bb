//! Sets of integers.

use super::bound::{Bound, ONE, Range};

/// Ranges in ascending order, none of which is empty or touches the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Domain(pub(super) Vec<Range>);

impl From<Range> for Domain {
    fn from(range: Range) -> Domain {
        Domain(if range.is_empty() { Vec::new() } else { vec![range] })
    }
}

/// The union of any ranges.
impl FromIterator<Range> for Domain {
    fn from_iter<I: IntoIterator<Item = Range>>(ranges: I) -> Domain {
        let mut ranges: Vec<Range> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by(|a, b| a.low.cmp(&b.low));
        ranges.dedup_by(|next, kept| {
            let touches = next.low <= &kept.high + ONE;
            if touches && next.high > kept.high {
                kept.high = next.high.clone();
            }
            touches
        });
        Domain(ranges)
    }
}

impl Domain {
    pub fn ranges(&self) -> &[Range] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least range that covers it.
    pub fn hull(&self) -> Option<Range> {
        Some(Range { low: self.0.first()?.low.clone(), high: self.0.last()?.high.clone() })
    }

    pub fn meet(&self, other: &Domain) -> Domain {
        let (mut a, mut b, mut common) = (&*self.0, &*other.0, Vec::new());
        while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
            common.extend(Some(x.meet(y)).filter(|range| !range.is_empty()));
            if x.high < y.high { a = after_x } else { b = after_y }
        }
        Domain(common)
    }

    pub fn join(self, other: Domain) -> Domain {
        self.0.into_iter().chain(other.0).collect()
    }

    pub fn complement(&self) -> Domain {
        let lows = [Bound::Inf].into_iter().chain(self.0.iter().map(|range| &range.high + ONE));
        let highs = self.0.iter().map(|range| &range.low - ONE).chain([Bound::Sup]);
        Domain(lows.zip(highs).map(|(low, high)| Range { low, high }).filter(|gap| !gap.is_empty()).collect())
    }

    pub fn negated(mut self) -> Domain {
        self.0.reverse();
        self.0.iter_mut().for_each(|range| *range = range.negated());
        self
    }

    pub fn shifted(mut self, offset: &Bound) -> Domain {
        for range in &mut self.0 {
            *range = Range { low: &range.low + offset, high: &range.high + offset };
        }
        self
    }

    pub fn narrow(&mut self, within: &Range) {
        self.0.retain_mut(|range| {
            *range = range.meet(within);
            !range.is_empty()
        });
    }

    pub fn remove(&mut self, value: &Bound) {
        let at = self.0.partition_point(|range| range.high < *value);
        let Some(range) = self.0.get_mut(at).filter(|range| range.low <= *value) else { return };
        match (range.low == *value, range.high == *value) {
            (true, true) => _ = self.0.remove(at),
            (true, false) => range.low = value + ONE,
            (false, true) => range.high = value - ONE,
            (false, false) => {
                let high = std::mem::replace(&mut range.high, value - ONE);
                self.0.insert(at + 1, Range { low: value + ONE, high });
            }
        }
    }

    /// In ascending order. There may be no end to them.
    pub fn values(&self) -> impl Iterator<Item = Bound> {
        self.0.iter().flat_map(|range| {
            std::iter::successors(Some(range.low.clone()), |value| (*value < range.high).then(|| value + ONE))
        })
    }
}
