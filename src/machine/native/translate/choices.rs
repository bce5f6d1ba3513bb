//! Templates that pick clauses, backtrack and cut.

use super::state::Term;
use super::values::{Subject, has_tag};
use super::{Goes, Place, Step, Translator};
use crate::code::{Offset, Part, Reg, Register};
use crate::machine::native::context::verdict;
use crate::machine::native::flow::{self, BARRIER};
use crate::machine::native::ir::{End, Integer, Relation, Value};
use crate::machine::native::types::Types;
use crate::machine::stack::choice;
use crate::term::names::functor;
use crate::term::raw::{HOLDS_OWNED, NAME_SHIFT, OWNED, TAG_BITS};
use crate::term::{Cell, Functor, Tag};

/// So many keys are quicker to try in turn than to look up.
const FEW_KEYS: usize = 5;

impl Translator<'_> {
    /// A header without its flags, which only an array or a dict can have.
    fn functor_of(&mut self, structure: Value, keys: impl IntoIterator<Item = Cell>) -> Value {
        let header = self.header(structure);
        let has_array = keys.into_iter().any(|key| Functor::from_header(key).can_be_owned());
        if has_array { self.integer(Integer::And, header, !(OWNED | HOLDS_OWNED) as i64) } else { header }
    }

    pub(super) fn switch(&mut self, arg: Register, [var, list, other]: [Goes; 3]) -> Step {
        let term = self.operand(arg)?;
        self.write_back(arg, term.cell);
        let cases = flow::cases(self.member(self.at).code, self.at.offset);
        let cases = Vec::from_iter(cases.map(|(key, target)| (key, self.place(target))));
        let with_tag =
            |wanted: fn(&Cell) -> bool| Vec::from_iter(cases.iter().copied().filter(|it| wanted(&it.0)));
        self.case(term, Types::LIST, |_| Err(list))?;
        self.case(term, Types::UNBOUND, |_| Err(var))?;
        self.case(term, Types::STRUCT, |this| {
            let cases = with_tag(|key| key.tag() == Tag::Header);
            let (key, index) =
                (this.functor_of(term.cell, cases.iter().map(|it| it.0)), this.index(term.cell));
            let is_header = key == this.header(term.cell);
            this.select(key, cases, NAME_SHIFT, other, &|this, key| {
                is_header.then(|| this.know_header(index, key.into()));
            })
        })?;
        if with_tag(|key| key.tag() == Tag::Boxed).is_empty() {
            self.case(term, Types::BOXED, |_| Err(other))?;
        }
        self.expect(term, Types::IMMEDIATE)?;
        self.select(term.cell, with_tag(|key| key.is_immediate()), TAG_BITS, other, &|this, key| {
            this.set(arg, key.into())
        })
    }

    /// Goes to the place of a key. Keys differ most in the bits from `shift` on.
    fn select(
        &mut self,
        key: Value,
        mut cases: Vec<(Cell, Place)>,
        shift: u32,
        mut other: Goes,
        found: &dyn Fn(&mut Self, Cell),
    ) -> Step {
        let is_other_seen = if other == Goes::Fail { self.seen.fails > 0 } else { self.chance(other) > 0.0 };
        if let Some(constant) = key.constant() {
            cases.retain(|it| it.0.bits() as i64 == constant);
        } else if !is_other_seen && cases.iter().any(|it| self.count_at(it.1) == 0) {
            cases.retain(|it| self.count_at(it.1) > 0);
            other = Goes::Exit;
        }
        if other == Goes::Exit {
            // One checkpoint serves all the keys.
            self.exit(self.blame());
        }
        cases.sort_by_key(|it| std::cmp::Reverse(self.count_at(it.1)));
        let try_each = |this: &mut Self, cases: &[(Cell, Place)]| {
            let mut left =
                cases.iter().map(|it| this.count_at(it.1) as f32).sum::<f32>() + f32::from(is_other_seen);
            for &(own, place) in cases {
                let chance = this.count_at(place) as f32 / left.max(1.0);
                left -= this.count_at(place) as f32;
                this.divert(Relation::Equal.of(key, own), chance, |this| {
                    found(this, own);
                    Err(Goes::To(place))
                })?;
            }
            Err(other)
        };
        if cases.len() <= FEW_KEYS {
            return try_each(self, &cases);
        }
        let mask = (2 * cases.len()).next_power_of_two() - 1;
        let shifted = self.integer(Integer::Right, key, i64::from(shift));
        let bucket = self.integer(Integer::And, shifted, mask as i64);
        let mut buckets = vec![Vec::new(); mask + 1];
        cases.iter().for_each(|case| buckets[(case.0.bits() >> shift) as usize & mask].push(*case));
        let (empty, chance) = (self.new_block(0.02), 1.0 / cases.len() as f32);
        let blocks = Vec::from_iter(
            buckets.iter().map(|own| if own.is_empty() { empty } else { self.new_block(chance) }),
        );
        self.end(End::Table(bucket, blocks.clone()));
        for (block, own) in blocks.into_iter().zip(&buckets).filter(|it| !it.1.is_empty()) {
            self.aside(block, |this| try_each(this, own));
        }
        self.block = empty;
        Err(other)
    }

    pub(super) fn try_clause(&mut self, saved: u16, target: Offset) -> Step {
        self.expect_choice();
        self.push_choice(saved, self.at.skip(1));
        Err(self.or(target))
    }

    pub(super) fn retry_clause(&mut self, target: Offset) -> Step {
        let next = self.at.skip(1);
        let barrier = if let Some(own) = self.path.state.choices.last_mut() {
            own.alternative = next;
            Term::Level(self.path.state.choices.len().checked_sub(2))
        } else {
            self.effect();
            let (own, (address, twin)) =
                (self.written_choice(), self.alternative(next, &self.path.state.now.clone()));
            self.poke(own, choice::ALTERNATIVE, address);
            self.path.state.alternative = twin;
            let previous = self.peek(own, choice::PREVIOUS);
            Term::Cell(self.tagged(Tag::Int, previous))
        };
        self.set_barrier(barrier);
        Err(self.or(target))
    }

    pub(super) fn trust_clause(&mut self, target: Offset) -> Step {
        self.pop_choice();
        self.set_barrier(self.path.state.newest_level());
        Err(self.or(target))
    }

    pub(super) fn try_else(&mut self, saved: u16, alternative: Offset, level: Register) {
        self.expect_choice();
        let position = self.path.state.now.clone();
        self.set_term(level, self.path.state.newest_level());
        self.push_choice_from(position, saved, self.place(alternative));
    }

    pub(super) fn take_else(&mut self) {
        self.burn();
        self.pop_choice();
    }

    pub(super) fn mark_barrier(&mut self, level: Register) {
        let barrier = self.barrier();
        self.set_term(level, barrier);
    }

    pub(super) fn neck_cut(&mut self) -> Step {
        let barrier = self.barrier();
        self.cut(barrier)
    }

    fn barrier(&mut self) -> Term {
        let barrier = self.path.state.now.registers.get(BARRIER).copied().flatten();
        barrier.unwrap_or_else(|| Term::Cell(self.flaw("no barrier")))
    }

    pub(super) fn cut(&mut self, level: Term) -> Step {
        if let Term::Level(own) = level {
            self.path.state.keep_choices(own.map_or(0, |own| own + 1));
        } else {
            let level = self.cell_of(level);
            let (level, cleanup) = (self.index(level), self.field(self.layout.cleanup));
            self.guard(!Relation::Below.of(level, cleanup))?;
            self.drop_choices_to(level);
        }
        self.is_midway = true;
        Ok(())
    }

    fn part(&mut self, compound: Value, offset: u8, seen: Types) -> Step<Subject> {
        let index = self.index(compound) + i64::from(offset);
        let cell = self.cell_at(index);
        self.dereference(Subject { cell, seen }, false)
    }

    fn part_of_call(&mut self, Part { arg, offset }: Part) -> Step<Subject> {
        let compound = self.cell(arg.into());
        self.part(compound, offset, self.seen.parts[0])
    }

    /// Goes on if a glance shows that an argument and a part do not unify, and otherwise to the next instruction.
    fn require_clash(
        &mut self,
        arg: Subject,
        part: &dyn Fn(&mut Self) -> Step<Subject>,
        then: &dyn Fn(&mut Self) -> Step,
    ) -> Step {
        self.case(arg, Types::IMMEDIATE, |this| {
            let part = part(this)?;
            this.require(!Relation::Equal.of(arg.cell, part.cell), this.next())?;
            this.case(part, Types::UNBOUND, |_| Ok(()))?;
            this.assume(part.cell, Types::NONVAR).and_then(|()| then(this))
        })?;
        self.case(arg, Types::STRUCT, |this| {
            let part = part(this)?;
            let outcome = this.help(this.layout.helpers.clash, &[arg.cell, part.cell]);
            this.require(Relation::Equal.of(outcome, verdict::TRUE), this.next()).and_then(|()| then(this))
        })?;
        self.assume(arg.cell, Types::TERM - Types::IMMEDIATE - Types::STRUCT)
    }

    pub(super) fn try_if_alike(&mut self, part: Part, arg: u8, or: Goes) -> Step {
        let arg = self.operand(arg)?;
        self.require_clash(arg, &|this| this.part_of_call(part), &|_| Err(or))
    }

    pub(super) fn try_along(&mut self, list: u8, position: u8, arg: u8, or: Goes) -> Step {
        let (arg, rest) = (self.operand(arg)?, self.cell(list.into()));
        let mut part = self.part(rest, 0, self.seen.parts[0])?;
        if position > 0 {
            self.case(part, Types::TERM - Types::STRUCT, |_| Ok(()))?;
            self.assume(part.cell, Types::STRUCT)?;
            let arity = self.arity_of(part.cell);
            self.guard(Relation::Below.of(i64::from(position) - 1, arity))?;
            part = self.part(part.cell, position, Types::TERM)?;
        }
        self.require_clash(arg, &|_| Ok(part), &|this| {
            let tail = this.part(rest, 1, this.seen.parts[1] | Types::LIST | Types::ATOM)?;
            this.divert(!has_tag(tail.cell, Tag::List), 0.2, |_| Err(or))?;
            this.set_types(tail.cell, Types::LIST);
            this.burn();
            this.set(list.into(), tail.cell);
            this.path.meetings += 2;
            Err(Goes::To(this.at))
        })
    }

    pub(super) fn try_if_key(&mut self, part: Part, key: Cell, or: Goes) -> Step {
        let part = self.part_of_call(part)?;
        self.case(part, Types::UNBOUND, |_| Ok(()))?;
        self.assume(part.cell, Types::NONVAR)?;
        let own = match key.tag() {
            _ if key == functor::DOT.header() => return self.require_type(part.cell, Types::LIST, or),
            Tag::Header => {
                self.require_type(part.cell, Types::STRUCT, or)?;
                self.functor_of(part.cell, [key])
            }
            Tag::Boxed => return Err(Goes::Interpret),
            _ => part.cell,
        };
        self.branch(Relation::Equal.of(own, key), self.next(), or)
    }

    pub(super) fn cut_to(&mut self, level: Reg) -> Step {
        let level = self.term(level);
        self.cut(level)
    }
}
