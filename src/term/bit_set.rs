//! Sets of small numbers, for marking.

pub(super) const WORD: usize = u64::BITS as usize;

/// A set of the numbers up to a bound, the bound included.
pub struct BitSet(pub(super) Vec<u64>);

impl BitSet {
    pub fn new(bound: usize) -> BitSet {
        BitSet(vec![0; bound / WORD + 1])
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.0[number / WORD] >> (number % WORD) & 1 != 0
    }

    /// Returns whether the number is new.
    #[inline]
    pub fn insert(&mut self, number: usize) -> bool {
        let is_new = !self.contains(number);
        self.0[number / WORD] |= 1 << (number % WORD);
        is_new
    }

    /// Adds a run of numbers, from `first` to `last`.
    #[inline]
    pub(super) fn insert_all(&mut self, first: usize, last: usize) {
        let mut bits = u64::MAX << (first % WORD);
        for word in &mut self.0[first / WORD..last / WORD] {
            *word |= std::mem::replace(&mut bits, u64::MAX);
        }
        self.0[last / WORD] |= bits & u64::MAX >> (WORD - 1 - last % WORD);
    }

    pub(super) fn remove(&mut self, number: usize) {
        self.0[number / WORD] &= !(1 << (number % WORD));
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (position, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                visit(position * WORD + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}
