//! Templates that call and return.
//!
//! A call of a small member may keep its frame unwritten and its continuation known. The callee then gets versions
//! for that call alone, and returns by a jump: it has been inlined.

use super::state::Continuation;
use super::versions::Kind;
use super::{Action, Goes, Place, Step, Translator};
use crate::code::{BuiltinId, Offset, PredicateId, Reg};
use crate::machine::native::context::verdict;
use crate::machine::native::flow::Live;
use crate::machine::native::ir::{Address, Op, Relation, Value, Word};
use crate::term::Atom;

/// A callee is inlined only if no more of its instructions have been seen, and no more records are unwritten.
const MOST_INLINED: usize = 200;
const MOST_INLINED_RECORDS: usize = 3;

#[derive(Clone, Copy)]
pub enum Callee {
    Predicate(PredicateId, u16),
    Local(Offset),
}

/// What becomes of the clause that calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Waits,
    Ends,
    PopsFrame,
}

impl Translator<'_> {
    /// An entry of a table whose address and length the machine has in two words.
    pub(super) fn entry_of(&mut self, table: Word, position: u32) -> Step<Value> {
        let (start, length, position) =
            (self.field(table), self.field(table + 1), Value::from(i64::from(position)));
        self.guard(Relation::Below.of(position, length))?;
        Ok(self.compute(Op::Load(Address::Indexed(start.def, position))))
    }

    /// `prepare` finishes the arguments.
    pub(super) fn call(&mut self, callee: Callee, caller: Caller, prepare: impl FnOnce(&mut Self)) -> Step {
        if caller == Caller::PopsFrame {
            self.expect_pop();
        }
        let start = match callee {
            Callee::Local(offset) => Ok(self.place(offset)),
            Callee::Predicate(predicate, arity) => match self.plan.callees.get(&predicate) {
                Some(&member) => Ok(Place { member, offset: 0 }),
                None => {
                    let entry = self.entry_of(self.layout.links, predicate.0)?;
                    self.guard(!Relation::Equal.of(entry, 0))?;
                    if self.path.state.records() > 0 {
                        self.mind_stack();
                    }
                    Err((entry, predicate, arity))
                }
            },
        };
        prepare(self);
        match caller {
            Caller::Waits => self.path.state.now.continuation = Continuation::Known(self.at.skip(1)),
            Caller::PopsFrame => self.pop_frame(),
            Caller::Ends => {}
        }
        (self.path.state.now.has_frame, self.is_midway) = (false, true);
        let (entry, predicate, arity) = match start {
            Ok(start) => return Err(Goes::Call(start)),
            Err(outside) => outside,
        };
        self.live = Live::arguments(arity).unwrap_or_default();
        let instead = self.exit_twin(self.at, Action::Execute { predicate, arity });
        self.go(Some(entry), instead);
        Err(Goes::Nowhere)
    }

    /// Goes to the start of a predicate or a loop, from the instruction in hand.
    pub(super) fn enter(&mut self, start: Place) {
        let is_inlined = self.is_hot(self.at) && self.can_inline(start);
        self.move_to(start);
        self.set_barrier(self.path.state.newest_level());
        (self.is_calling, self.is_midway) = (true, false);
        if self.seen.count == 0 {
            return self.conclude(Err(Goes::Exit));
        } else if !is_inlined {
            self.generalize(Kind::Start);
        }
        self.arrive(Kind::Start);
    }

    /// A recursion would need a version for each depth.
    fn can_inline(&self, start: Place) -> bool {
        let (state, callee) = (&self.path.state, self.member(start));
        let is_inside = |place: Place| {
            place.member == start.member && callee.flow.start_of(place.offset).0 == start.offset
        };
        let continuations =
            state.frames.iter().map(|frame| frame.continuation).chain([state.now.continuation]);
        let mut waiting = continuations
            .filter_map(Continuation::known)
            .chain(state.choices.iter().map(|it| it.alternative));
        let is_small = start.member == self.at.member || callee.size <= MOST_INLINED;
        is_small && state.records() <= MOST_INLINED_RECORDS && !waiting.any(is_inside)
    }

    pub(super) fn proceed(&mut self, pops_frame: bool) -> Step {
        let state = &self.path.state;
        let own = state.now.frame.filter(|_| pops_frame).map(|own| state.frames[own].continuation);
        if own.unwrap_or(state.now.continuation).known().is_none() {
            self.write_choices();
        }
        if pops_frame {
            self.pop_frame();
        }
        let now = &mut self.path.state.now;
        now.registers.clear();
        if let Continuation::Known(place) = now.continuation {
            (now.continuation, now.has_frame) = (Continuation::Spent(place), true);
            self.path.meetings += 2;
            return Err(Goes::To(place));
        }
        (self.live, self.is_midway) = (Live::default(), true);
        let pc = self.name_of(self.path.state.now.continuation);
        self.go(Some(pc), pc);
        Err(Goes::Nowhere)
    }

    pub(super) fn builtin(&mut self, id: BuiltinId, module: Atom, args: &[Reg]) -> Step {
        self.prune();
        self.write_records();
        self.place_fresh(usize::MAX);
        let mut arguments =
            vec![Value::from(crate::machine::native::context::builtin_word(id, module, args.len()))];
        arguments.extend(args.iter().map(|&arg| self.cell(arg)));
        self.effect();
        let continuation = self.name_of(self.path.state.now.continuation);
        self.store(self.layout.frame, self.path.state.written_frame);
        self.store(self.layout.continuation, continuation);
        let outcome = self.help(self.layout.helpers.builtin, &arguments);
        self.take_heap_top();
        self.forget_passing();
        self.finish_if(outcome, verdict::OPEN);
        self.require(Relation::Equal.of(outcome, verdict::TRUE), Goes::Fail)
    }
}
