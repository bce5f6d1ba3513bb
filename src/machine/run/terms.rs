//! Instructions that move, build and unify terms.

use crate::code::{Instruction, Offset, Reg, Register, Slot};
use crate::machine::{Machine, Pc, Services};
use crate::term::names::functor;
use crate::term::{Cell, Functor, Store, Stored, Tag};

/// `open_args` while the arguments of a term are being built. No term has arguments at this index.
const BUILDING: usize = 0;

/// So many cells are no more than a few instructions could build, so the heap's limit can wait for the next poll.
const SMALL_LITERAL: usize = 32;

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(super) fn moves<const N: usize>(
        &mut self,
        pc: Pc,
        to: &[impl Copy + Into<Register>; N],
        from: &[Reg; N],
    ) -> Pc {
        self.moved(to, from);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn moved<const N: usize>(
        &mut self,
        to: &[impl Copy + Into<Register>; N],
        from: &[Reg; N],
    ) -> &mut Self {
        for n in 0..N {
            self.set(to[n].into(), self.read(from[n]));
        }
        self
    }

    #[inline(always)]
    pub(super) fn saves<const N: usize>(&mut self, pc: Pc, to: &[Slot; N], from: &[Register; N]) -> Pc {
        for n in 0..N {
            self.save(to[n], self.get(from[n]));
        }
        pc.next()
    }

    #[inline(always)]
    pub(super) fn put(&mut self, pc: Pc, to: Register, make: impl FnOnce(&mut Store) -> Cell) -> Pc {
        let term = make(&mut self.store);
        self.set(to, term);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn put_literal<const ON: bool>(&mut self, pc: Pc, to: Register, term: &Stored) -> Pc {
        if term.cells() > SMALL_LITERAL {
            return self.put_large_literal(pc, to, term);
        }
        let next = self.put(pc, to, |store| store.load_regardless(term));
        // A row of a table ends with a jump, and a branch for that beats a dispatch.
        if ON && let Instruction::Jump { target } = *next.instruction() { next.jump(target) } else { next }
    }

    #[inline(never)]
    fn put_large_literal(&mut self, pc: Pc, to: Register, term: &Stored) -> Pc {
        let term = self.store.load(term);
        self.deliver(pc, to, term.map_err(Into::into))
    }

    #[inline(always)]
    pub(super) fn put_saved_var(&mut self, pc: Pc, to: Register, slot: Slot) -> Pc {
        let var = self.store.new_var();
        self.save(slot, var);
        self.put(pc, to, |_| var)
    }

    #[inline(always)]
    pub(super) fn put_saved_vars(&mut self, pc: Pc, to: &[Register; 2], slots: &[Slot; 2]) -> Pc {
        let vars = self.new_pair::<true, true>(to, self.store.heap_top());
        self.save(slots[0], vars[0]);
        self.save(slots[1], vars[1]);
        self.set_args(pc, vars)
    }

    #[inline(always)]
    pub(super) fn put_var_list(&mut self, pc: Pc, to: Register, head: Register, tail: Reg) -> Pc {
        let tail = self.read(tail);
        let head = self.build_arg::<true>(head, self.store.heap_top());
        self.put(pc, to, |store| store.cons(head, tail))
    }

    #[inline(always)]
    pub(super) fn put_list(&mut self, pc: Pc, to: Register, head: Reg, tail: Reg) -> Pc {
        let (head, tail) = (self.read(head), self.read(tail));
        self.put(pc, to, |store| store.cons(head, tail))
    }

    #[inline(always)]
    pub(super) fn open_struct<const N: usize>(
        &mut self,
        pc: Pc,
        to: u8,
        functor: Functor,
        from: &[Reg; N],
    ) -> Pc {
        self.put(pc, to.into(), |store| store.open_struct(functor));
        self.set_args::<N>(pc, std::array::from_fn(|n| self.read(from[n])))
    }

    #[inline(always)]
    pub(super) fn set_args<const N: usize>(&mut self, pc: Pc, args: [Cell; N]) -> Pc {
        self.store.push_args(|_| args);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn set_vars(&mut self, pc: Pc, to: &[Register; 2]) -> Pc {
        let pair = self.new_pair::<true, true>(to, self.store.heap_top());
        self.set_args(pc, pair)
    }

    #[inline(always)]
    pub(super) fn get_ground(&mut self, pc: Pc, term: Register, ground: &Stored, matched: Offset) -> Pc {
        let term = self.store.deref(self.get(term));
        if term.tag() != Tag::Var {
            return pc.next();
        }
        let copy = self.store.load_regardless(ground);
        self.store.bind_unchecked(term, copy);
        pc.jump(matched)
    }

    /// Goes to `next` if the term unifies with a constant.
    #[inline(always)]
    pub(super) fn get_const(&mut self, pc: Pc, term: Cell, value: Cell, next: Pc) -> Pc {
        let term = self.store.deref(term);
        if !term.is_var() {
            return if term == value { next } else { self.fail() };
        } else if term.has_attributes() {
            return self.unify_slowly(pc, term, value);
        }
        self.store.bind_unchecked(term, value);
        next
    }

    #[inline(always)]
    fn unify_then_next(&mut self, pc: Pc, a: Cell, b: Cell) -> Pc {
        self.unify_then(pc, a, b, pc.next())
    }

    /// Goes to `next` if two terms are quick to unify, and to the next instruction if they are not.
    #[inline(always)]
    pub(super) fn unify_then(&mut self, pc: Pc, a: Cell, b: Cell, next: Pc) -> Pc {
        match self.store.unify_quickly(a, b) {
            Some(true) => next,
            Some(false) => self.fail(),
            None => self.unify_slowly(pc, a, b),
        }
    }

    #[inline(never)]
    fn unify_slowly(&mut self, pc: Pc, a: Cell, b: Cell) -> Pc {
        if self.store.unify(a, b) { self.next_or_detour(pc) } else { self.fail() }
    }

    #[inline(always)]
    pub(super) fn get_list(&mut self, pc: Pc, term: Register) -> Pc {
        let term = self.store.deref(self.get(term));
        if !term.is_var() {
            self.open_args = term.index();
            return if term.tag() == Tag::List { pc.next() } else { self.fail() };
        } else if term.has_attributes() {
            return self.bind_to_general(pc, term, functor::DOT, &[], &[]);
        }
        self.open_args = BUILDING;
        self.store.bind_unchecked(term, self.store.open_list());
        pc.next()
    }

    #[inline(always)]
    pub(super) fn get_struct(&mut self, pc: Pc, term: Register, functor: &Functor) -> Pc {
        let term = self.store.deref(self.get(term));
        if !term.is_var() {
            self.open_args = term.index() + 1;
            return if self.store.is_struct(term, *functor) { pc.next() } else { self.fail() };
        } else if term.has_attributes() {
            return self.bind_to_general(pc, term, *functor, &[], &[]);
        }
        self.open_args = BUILDING;
        let built = self.store.open_struct(*functor);
        self.store.bind_unchecked(term, built);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn get_list_pair<const A: bool, const B: bool>(
        &mut self,
        pc: Pc,
        term: Register,
        args: &[Register; 2],
    ) -> Pc {
        let term = self.store.deref(self.get(term));
        if !term.is_var() {
            return if term.tag() == Tag::List {
                self.read_pair::<A, B>(pc, term.index(), args)
            } else {
                self.fail()
            };
        } else if term.has_attributes() {
            return self.bind_to_general(pc, term, functor::DOT, &const { [A, B] }, args);
        }
        let list = self.store.open_list();
        let pair = self.new_pair::<A, B>(args, list.index());
        self.store.push_args(|_| pair);
        self.store.bind_unchecked(term, list);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn get_struct_pair<const A: bool, const B: bool>(
        &mut self,
        pc: Pc,
        term: Register,
        functor: &Functor,
        args: &[Register; 2],
    ) -> Pc {
        let term = self.store.deref(self.get(term));
        if !term.is_var() {
            if !self.store.is_struct(term, *functor) {
                return self.fail();
            }
            self.open_args = term.index() + 1;
            return self.read_pair::<A, B>(pc, term.index() + 1, args);
        } else if term.has_attributes() {
            return self.bind_to_general(pc, term, *functor, &const { [A, B] }, args);
        }
        let at = self.store.heap_top();
        self.open_args = BUILDING;
        let [first, second] = self.new_pair::<A, B>(args, at + 1);
        self.store.push_args(|_| [functor.header(), first, second]);
        self.store.bind_unchecked(term, Cell::pointer(Tag::Struct, at));
        pc.next()
    }

    #[inline(always)]
    pub(super) fn get_struct_one<const NEW: bool>(
        &mut self,
        pc: Pc,
        term: Register,
        functor: &Functor,
        arg: Register,
    ) -> Pc {
        let term = self.store.deref(self.get(term));
        if !term.is_var() {
            self.open_args = term.index() + 1;
            return if self.store.is_struct(term, *functor) {
                self.unify_one::<NEW>(pc, 0, arg)
            } else {
                self.fail()
            };
        } else if term.has_attributes() {
            return self.bind_to_general(pc, term, *functor, &const { [NEW] }, &[arg]);
        }
        let at = self.store.heap_top();
        self.open_args = BUILDING;
        let first = self.build_arg::<NEW>(arg, at + 1);
        self.store.push_args(|_| [functor.header(), first]);
        self.store.bind_unchecked(term, Cell::pointer(Tag::Struct, at));
        pc.next()
    }

    /// Binds an attributed variable to a term of new variables, and reads the arguments that its
    /// instruction names.
    #[cold]
    #[inline(never)]
    fn bind_to_general(
        &mut self,
        pc: Pc,
        var: Cell,
        functor: Functor,
        are_new: &[bool],
        args: &[Register],
    ) -> Pc {
        let term = self.store.most_general(functor);
        self.open_args = self.store.open_unchecked(term).1;
        self.store.bind_attributed(var, term);
        for (n, (&is_new, &arg)) in are_new.iter().zip(args).enumerate() {
            let cell = self.store.cell_at(self.open_args + n);
            if is_new { self.set(arg, cell) } else { _ = self.store.unify(cell, self.get(arg)) }
        }
        self.next_or_detour(pc)
    }

    #[inline(always)]
    pub(super) fn unify_one<const NEW: bool>(&mut self, pc: Pc, position: u16, arg: Register) -> Pc {
        if self.open_args == BUILDING {
            return if NEW { self.put(pc, arg, Store::new_var) } else { self.set_args(pc, [self.get(arg)]) };
        }
        let cell = self.store.cell_at(self.open_args + usize::from(position));
        if NEW { self.put(pc, arg, |_| cell) } else { self.unify_then_next(pc, cell, self.get(arg)) }
    }

    #[inline(always)]
    pub(super) fn unify_voids(&mut self, pc: Pc, count: u16) -> Pc {
        if self.open_args == BUILDING {
            (0..count).for_each(|_| _ = self.store.new_var());
        }
        pc.next()
    }

    #[inline(always)]
    pub(super) fn unify_const(&mut self, pc: Pc, position: u16, value: Cell) -> Pc {
        if self.open_args == BUILDING {
            return self.set_args(pc, [value]);
        }
        self.get_const(pc, self.store.cell_at(self.open_args + usize::from(position)), value, pc.next())
    }

    #[inline(always)]
    pub(super) fn unify_var_and_const<const VAR_FIRST: bool>(
        &mut self,
        pc: Pc,
        position: u16,
        arg: Register,
        value: Cell,
    ) -> Pc {
        let (var_at, const_at) = (usize::from(!VAR_FIRST), usize::from(VAR_FIRST));
        if self.open_args == BUILDING {
            let var = self.build_arg::<true>(arg, self.store.heap_top() + var_at);
            return self.set_args(pc, if VAR_FIRST { [var, value] } else { [value, var] });
        }
        let at = self.open_args + usize::from(position);
        self.set(arg, self.store.cell_at(at + var_at));
        self.get_const(pc, self.store.cell_at(at + const_at), value, pc.next())
    }

    #[inline(always)]
    pub(super) fn unify_pair<const A: bool, const B: bool>(
        &mut self,
        pc: Pc,
        position: u16,
        args: &[Register; 2],
    ) -> Pc {
        if self.open_args == BUILDING {
            let pair = self.new_pair::<A, B>(args, self.store.heap_top());
            return self.set_args(pc, pair);
        }
        self.read_pair::<A, B>(pc, self.open_args + usize::from(position), args)
    }

    /// Two arguments that are to go at heap index `at`. `A` and `B` say which of them are new variables.
    #[inline(always)]
    fn new_pair<const A: bool, const B: bool>(&mut self, args: &[Register; 2], at: usize) -> [Cell; 2] {
        [self.build_arg::<A>(args[0], at), self.build_arg::<B>(args[1], at + 1)]
    }

    #[inline(always)]
    fn build_arg<const NEW: bool>(&mut self, arg: Register, at: usize) -> Cell {
        if !NEW {
            return self.get(arg);
        }
        let var = Cell::pointer(Tag::Var, at);
        self.set(arg, var);
        var
    }

    /// Reads or unifies the two arguments at heap index `at`.
    #[inline(always)]
    pub(super) fn read_pair<const A: bool, const B: bool>(
        &mut self,
        pc: Pc,
        at: usize,
        args: &[Register; 2],
    ) -> Pc {
        let (first, second) = (self.store.cell_at(at), self.store.cell_at(at + 1));
        if A {
            self.set(args[0], first);
            return if B {
                self.put(pc, args[1], |_| second)
            } else {
                self.unify_then_next(pc, second, self.get(args[1]))
            };
        }
        let known = self.get(args[0]);
        if B {
            self.set(args[1], second);
            return self.unify_then_next(pc, first, known);
        }
        match self.store.unify_quickly(first, known) {
            Some(true) => self.unify_then_next(pc, second, self.get(args[1])),
            None if self.store.unify(first, known) => self.unify_slowly(pc, second, self.get(args[1])),
            _ => self.fail(),
        }
    }
}
