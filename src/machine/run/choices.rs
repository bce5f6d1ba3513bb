//! Instructions that pick clauses, backtrack, cut and collect solutions.

use crate::code::{Instruction, Offset, Part, Reg, Register};
use crate::machine::OpenBag;
use crate::machine::stack::BASE;
use crate::machine::{Machine, Pc, Services};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Tag, keep_rolled};

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(super) fn switch<const ON: bool>(&mut self, pc: Pc) -> Pc {
        let Instruction::Switch { arg, mask, var, list, other } = pc.instruction() else { return pc };
        let mut term = self.registers[usize::from(*arg)];
        if term.is_var() {
            term = self.store.deref(term);
            self.registers[usize::from(*arg)] = term;
        }
        if term.tag() == Tag::List {
            if *list == Offset::FAIL {
                return self.fail();
            }
            // Most clauses that recurse start by reading the list cell, and a branch for that beats a dispatch.
            return match pc.jump(*list).instruction() {
                Instruction::GetListVarVar { term: read, args } if ON && read.0 == u16::from(*arg) => {
                    self.read_pair::<true, true>(pc.jump(*list), term.index(), args)
                }
                _ => pc.jump(*list),
            };
        }
        let Some(wanted) = self.store.key_unless_list(term) else { return pc.jump(*var) };
        let mut case = pc.next();
        if *mask != 0 {
            // As a branch, this lets the search of a short table start before the hash could be known.
            keep_rolled();
            case = case.skip(Instruction::first_case(wanted, *mask));
        }
        loop {
            match *case.instruction() {
                Instruction::Case { key, target } if key == wanted => return pc.jump(target),
                Instruction::Case { key, .. } if key != Instruction::NO_KEY => case = case.next(),
                _ => return self.jump_or_fail(pc, *other),
            }
        }
    }

    /// Reads a list cell at once if a clause starts with that, as `switch` does.
    #[inline(always)]
    fn start_clause<const ON: bool>(&mut self, pc: Pc) -> Pc {
        match pc.instruction() {
            Instruction::GetListVarVar { term, args } if ON && self.get(*term).tag() == Tag::List => {
                self.read_pair::<true, true>(pc, self.get(*term).index(), args)
            }
            _ => pc,
        }
    }

    #[inline(always)]
    pub(super) fn try_clause(&mut self, pc: Pc, saved: u16, target: Offset) -> Pc {
        self.push_choice(saved.into(), pc.next());
        pc.jump(target)
    }

    #[inline(always)]
    pub(super) fn try_if_alike<const ON: bool>(&mut self, pc: Pc, part: Part, arg: u8, or: &Offset) -> Pc {
        let arg = self.store.deref(self.registers[usize::from(arg)]);
        self.try_unless::<ON>(pc, !arg.is_var() && self.store.clash(arg, self.part(part)), or)
    }

    #[inline(always)]
    pub(super) fn try_along<const ON: bool>(
        &mut self,
        pc: Pc,
        list: u8,
        position: u8,
        arg: u8,
        or: &Offset,
    ) -> Pc {
        let (arg, position) = (self.store.deref(self.registers[usize::from(arg)]), usize::from(position));
        let (store, mut rest) = (&mut self.store, self.registers[usize::from(list)]);
        let clashes = loop {
            let mut part = store.deref(store.cell_at(rest.index()));
            if position > 0 {
                let Some((_, parts)) = store.struct_parts(part) else { break false };
                let Some(&inner) = parts.get(position - 1) else { break true };
                part = store.deref(inner);
            }
            if !store.clash(arg, part) {
                break false;
            }
            let (tail, fuel) = (store.deref(store.cell_at(rest.index() + 1)), store.budget.fuel.get_mut());
            if tail.tag() != Tag::List || *fuel <= 0 {
                break true;
            }
            (rest, *fuel) = (tail, *fuel - 1);
        };
        self.registers[usize::from(list)] = rest;
        self.try_unless::<ON>(pc, clashes, or)
    }

    #[inline(always)]
    pub(super) fn try_if_key<const ON: bool>(&mut self, pc: Pc, part: Part, key: Cell, or: &Offset) -> Pc {
        let part = self.part(part);
        let own = if part.tag() == Tag::List {
            Some(functor::DOT.header())
        } else {
            self.store.key_unless_list(part)
        };
        self.try_unless::<ON>(pc, own.is_some_and(|own| own != key), or)
    }

    #[inline(always)]
    fn part(&self, part: Part) -> Cell {
        let compound = self.registers[usize::from(part.arg)];
        self.store.deref(self.store.cell_at(compound.index() + usize::from(part.offset)))
    }

    #[inline(always)]
    fn try_unless<const ON: bool>(&mut self, pc: Pc, clashes: bool, or: &Offset) -> Pc {
        match *pc.next().instruction() {
            _ if clashes => self.start_clause::<ON>(pc.jump(*or)),
            Instruction::Try { saved, target } if ON => self.try_clause(pc.next(), saved, target),
            _ => pc.next(),
        }
    }

    #[inline(always)]
    pub(super) fn retry_clause(&mut self, pc: Pc, saved: u16, target: Offset) -> Pc {
        self.barrier = self.previous_choice();
        self.set_alternative(self.choice, pc.next());
        self.restore(saved.into());
        pc.jump(target)
    }

    #[inline(always)]
    pub(super) fn trust_clause<const ON: bool>(&mut self, pc: Pc, saved: u16, target: Offset) -> Pc {
        self.restore(saved.into());
        self.pop_choice();
        self.barrier = self.choice;
        self.start_clause::<ON>(pc.jump(target))
    }

    #[inline(always)]
    pub(super) fn try_else(&mut self, pc: Pc, saved: u16, alternative: Offset, level: Register) -> Pc {
        let before = self.choice;
        self.push_choice(saved.into(), pc.jump(alternative));
        self.mark(pc, level, before)
    }

    #[inline(always)]
    pub(super) fn take_else(&mut self, pc: Pc, saved: u16) -> Pc {
        self.restore(saved.into());
        self.pop_choice();
        if self.doubts.has_begun {
            self.carry_doubt();
        }
        self.count_step(pc.next())
    }

    /// Backtracks through a choice point that has nothing to try.
    #[inline(always)]
    pub(super) fn pass_choice(&mut self) -> Pc {
        self.pop_choice();
        self.fail()
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, pc: Pc, level: Register, choice: usize) -> Pc {
        self.put(pc, level, |_| Cell::count(choice))
    }

    #[inline(always)]
    pub(super) fn cut(&mut self, pc: Pc, level: usize) -> Pc {
        if level < self.cleanup {
            return self.cut_through_cleanups(pc, level);
        }
        self.drop_choices_to(level);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn refute(&mut self, pc: Pc, level: Reg) -> Pc {
        let own = self.read(level).index();
        if self.doubts.has_begun || own < self.cleanup {
            return self.refute_slowly(pc, level);
        }
        self.drop_choices_to(own);
        self.fail()
    }

    #[inline(always)]
    pub(super) fn heed(&mut self, pc: Pc, level: Reg) -> Pc {
        if self.doubts.has_begun {
            self.doubt_negation(level);
        }
        pc.next()
    }

    #[inline(always)]
    pub(super) fn soft_cut(&mut self, pc: Pc, level: Reg) -> Pc {
        match self.read(level).index() {
            level if level == self.choice => self.pop_choice(),
            level if level < BASE => return self.cut_to_nothing(pc, level),
            level => self.set_alternative(level, Pc::disarmed()),
        }
        pc.next()
    }

    #[inline(never)]
    pub(super) fn open_bag(&mut self, pc: Pc) -> Pc {
        self.bags.push(OpenBag { level: self.choice, outer_bytes: self.bag_bytes(), ..OpenBag::default() });
        pc.next()
    }

    #[inline(never)]
    pub(super) fn add_to_bag(&mut self, pc: Pc, term: Reg) -> Pc {
        let term = self.read(term);
        self.use_solution();
        match self.bags.last_mut().map(|open| self.store.add_to_bag(&mut open.bag, term)) {
            Some(Err(exhausted)) => self.raise_at(pc, exhausted.into()),
            _ => self.fail(),
        }
    }

    #[inline(never)]
    pub(super) fn close_bag(&mut self, pc: Pc, to: Register, tail: Reg) -> Pc {
        let OpenBag { bag, is_undefined, .. } = self.bags.pop().unwrap_or_default();
        if is_undefined {
            self.delay(atom::UNDEFINED.cell());
        }
        let list = self.store.load_bag(bag, self.read(tail));
        self.deliver(pc, to, list.map_err(Into::into))
    }
}
