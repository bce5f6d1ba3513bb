//! The variables of a query, and copying their values out for an answer.

use std::borrow::Cow;
use std::sync::Arc;

use crate::api::Term;
use crate::system::Prolog;
use crate::term::Cell;

#[derive(Default)]
pub(in crate::api) struct Variables {
    pub names: Arc<[String]>,
    /// The position of each that the host has bound to a ground compound term, and the copy that the answers share.
    inputs: Vec<(usize, Option<Term>)>,
}

impl Variables {
    pub fn named(names: Arc<[String]>) -> Variables {
        Variables { names, inputs: Vec::new() }
    }

    pub fn with_inputs(self, positions: Vec<usize>) -> Variables {
        Variables { inputs: positions.into_iter().map(|position| (position, None)).collect(), ..self }
    }

    /// The cells of the answer in hand, with a stand-in for each that is an input.
    pub fn open_cells<'m>(&mut self, m: &'m Prolog) -> Cow<'m, [Cell]> {
        if !m.are_inputs_intact() {
            self.inputs.clear();
        }
        let mut cells = Cow::Borrowed(m.store.cells(m.store.places(m.template())));
        for position in (0..cells.len()).filter(|&position| self.input_at(m, position).is_some()) {
            cells.to_mut()[position] = Cell::int(0);
        }
        cells
    }

    /// Which of the inputs a variable has for its value.
    fn input_at(&self, m: &Prolog, position: usize) -> Option<usize> {
        let value = |position| value_at(m, position);
        self.inputs.iter().position(|&(own, _)| value(own) == value(position))
    }

    /// Puts the inputs in place of their stand-ins.
    pub fn fill_in(&mut self, m: &Prolog, values: &mut [Term]) {
        for (position, value) in values.iter_mut().enumerate() {
            if let Some(input) = self.input_at(m, position) {
                let copy = || Term::from_heap(&m.store, value_at(m, position));
                *value = self.inputs[input].1.get_or_insert_with(copy).clone();
            }
        }
    }
}

fn value_at(m: &Prolog, position: usize) -> Cell {
    m.store.deref(m.store.get(m.store.places(m.template()).at(position)))
}
