//! What tabling needs of the machine: a look at the choice points.

use super::view::ChoiceKind;
use super::{Machine, Services};

impl<S: Services> Machine<S> {
    /// The newest choice point.
    pub fn level(&self) -> usize {
        self.choice
    }

    /// Whether a `findall/3` that began above a choice point is running.
    pub fn is_collecting_above(&self, level: usize) -> bool {
        self.bags.last().is_some_and(|open| open.level > level)
    }

    /// How many else-branches above a choice point a soft cut has ruled out.
    pub fn soft_cuts_above(&self, level: usize) -> usize {
        let above = self.choices().take_while(|choice| choice.level > level);
        above.filter(|choice| choice.kind() == ChoiceKind::Disarmed).count()
    }

    /// The integers that built-ins have left as the first argument of a retry.
    pub fn saved_integers(&self) -> Vec<i64> {
        let retries = self.choices().filter(|choice| choice.kind() == ChoiceKind::Builtin);
        retries.filter_map(|choice| choice.saved(0).as_int()).collect()
    }
}
