//! Why a query holds or does not, as data.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Error, Term};

/// A goal, whether it holds, and the steps that show why. [`Query::explain`](crate::Query::explain) gives one.
///
/// The steps of a goal that holds are the goals of the clause that proved it. Those of one that does not are the goals of a
/// clause that held, and then the furthest that failed. If several clauses were tried, there is one step for each of them.
/// A built-in, a function of the host and a fact have no steps. A negation that fails has the solution that it found.
///
/// A clone is cheap, and a tabled answer that is used twice is one shared step. So a proof may be deep, and far larger as a
/// tree than it is. With the feature `serde`, it serializes as a flat list of nodes, the first of which is itself. Each has
/// `goal` as text, `holds`, `file`, `line`, and `steps` as positions in that list.
#[derive(Clone)]
pub struct Proof(Arc<Node>);

struct Node {
    goal: Term,
    holds: bool,
    place: Option<(Term, usize)>,
    steps: Vec<Proof>,
}

impl Proof {
    /// Whether the goal is true. One that is only undefined is not.
    pub fn holds(&self) -> bool {
        self.0.holds
    }

    /// The goal, with the values that it was proved for. Within a failure, large terms are shortened with `...`.
    pub fn goal(&self) -> &Term {
        &self.0.goal
    }

    /// The file of the clause that proved the goal, or that was tried for it. An asserted clause has none.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref()?.0.name()
    }

    /// The line in [`Proof::file`] where that clause starts, counted from 1.
    pub fn line(&self) -> Option<usize> {
        Some(self.0.place.as_ref()?.1)
    }

    /// What the goal holds or fails by, in the order that it ran.
    pub fn steps(&self) -> &[Proof] {
        &self.0.steps
    }

    /// The same as a term of `why/2`, which has no cycle through its steps.
    pub(super) fn of(root: &Term) -> Result<Proof, Error> {
        let (mut work, mut made) = (vec![(root.clone(), false)], HashMap::default());
        while let Some((term, has_steps_made)) = work.pop() {
            if !has_steps_made && made.contains_key(&term.root) {
                continue;
            }
            let misfit = || Error::conversion("proof", &term);
            let [goal, place, steps] = term.name().and_then(|name| term.args_of(name)).ok_or_else(misfit)?;
            let steps: Vec<Term> = steps.get()?;
            if has_steps_made {
                let steps = steps.iter().filter_map(|step| made.get(&step.root).cloned().flatten()).collect();
                let place = place.args_of(":").and_then(|[file, line]| Some((file, line.get().ok()?)));
                let node = Node { goal, holds: term.name() == Some("proof"), place, steps };
                made.insert(term.root, Some(Proof(Arc::new(node))));
            } else {
                made.insert(term.root, None);
                work.push((term, true));
                work.extend(steps.into_iter().map(|step| (step, false)));
            }
        }
        made.remove(&root.root).flatten().ok_or_else(|| Error::conversion("proof", root))
    }
}

impl Drop for Node {
    /// Frees a deep proof without recursion.
    fn drop(&mut self) {
        while let Some(Proof(step)) = self.steps.pop() {
            if let Some(mut node) = Arc::into_inner(step) {
                self.steps.append(&mut node.steps);
            }
        }
    }
}

/// It shows only the top.
impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = f.debug_struct("Proof");
        shown.field("goal", self.goal()).field("holds", &self.holds());
        shown.field("file", &self.file()).field("line", &self.line()).finish_non_exhaustive()
    }
}

#[cfg(feature = "serde")]
mod serialized {
    use serde::ser::{Serialize, SerializeStruct, Serializer};

    use super::*;

    /// A step, with the positions of its own.
    struct Flat<'p>(&'p Proof, Vec<usize>);

    impl Serialize for Proof {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let (mut nodes, mut positions, mut done) = (vec![Flat(self, Vec::new())], HashMap::default(), 0);
            while let Some(&Flat(proof, _)) = nodes.get(done) {
                for step in proof.steps() {
                    let position = *positions.entry(Arc::as_ptr(&step.0)).or_insert_with(|| {
                        nodes.push(Flat(step, Vec::new()));
                        nodes.len() - 1
                    });
                    nodes[done].1.push(position);
                }
                done += 1;
            }
            serializer.collect_seq(nodes)
        }
    }

    impl Serialize for Flat<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let (Flat(proof, steps), mut node) = (self, serializer.serialize_struct("Proof", 5)?);
            node.serialize_field("goal", &proof.goal().to_string())?;
            node.serialize_field("holds", &proof.holds())?;
            node.serialize_field("file", &proof.file())?;
            node.serialize_field("line", &proof.line())?;
            node.serialize_field("steps", steps)?;
            node.end()
        }
    }
}
