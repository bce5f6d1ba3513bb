//! From a clause to its operations.

mod conditions;
mod constraints;
mod control;
mod dollar;
mod inline;
mod occurs;

use foldhash::HashSet;
pub use inline::changes_calls;

use super::assembler::Label;
use super::goals::operation;
use super::ir::{Callee, Clause, Kind, Op, Or, Point, Test};
use super::{Compiler, TooLarge};
use crate::code::MAX_PREDICATE_ARITY;
use crate::db::{Check, Entry, Key};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

const MOST_STEPS: usize = 4000;
/// The most arguments of a built-in that is run without a call.
const MOST_BUILTIN_ARGS: usize = 4;

const TRUE: Cell = atom::TRUE.cell();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Return,
    /// The code that follows gets the same arguments.
    FallThrough,
    /// The clause is a loop, which calls itself at this label.
    Loop(Label),
}

/// Where a goal stands.
#[derive(Clone, Copy)]
struct Context {
    module: Atom,
    /// The variable that holds the level which a cut goes back to.
    cut: Cell,
    is_last: bool,
    site: u16,
}

impl Context {
    fn inner(self) -> Context {
        Context { is_last: false, ..self }
    }

    fn opaque(self, cut: Cell) -> Context {
        Context { cut, ..self.inner() }
    }
}

enum Task {
    Goal(Cell, Context),
    Emit(Op),
}

fn emit(kind: Kind, args: &[Cell]) -> Task {
    Task::Emit(Op::new(kind, args))
}

struct Lowering<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    ops: Vec<Op>,
    tasks: Vec<Task>,
    points: usize,
    /// The variables of the operations so far, on any path.
    seen: HashSet<Cell>,
    /// The level of the clause's own cut.
    barrier: Cell,
    /// Whether the machine's barrier register is still the clause's.
    is_at_neck: bool,
    again: Option<(Functor, Label)>,
    checks_occurs: bool,
    may_have_dollar: bool,
    /// That of the goal in hand.
    site: u16,
    /// How many more subterms may be inlined.
    allowance: usize,
}

impl Compiler<'_> {
    pub(super) fn lower(
        &mut self,
        module: Atom,
        terms: [Cell; 2],
        ending: Ending,
    ) -> Result<Clause, TooLarge> {
        let mut lowering = Lowering::new(self);
        let [head, body] = if lowering.checks_occurs { lowering.with_linear_head(terms)? } else { terms };
        let (functor, args) = lowering.parts(head).ok_or(TooLarge)?;
        if let Ending::Loop(entry) = ending {
            lowering.again = Some((functor, entry));
        }
        let mut clause = lowering.head(&args);
        let context =
            Context { module, cut: lowering.barrier, is_last: ending != Ending::FallThrough, site: 0 };
        lowering.body(body, context)?;
        if ending == Ending::FallThrough {
            lowering.emit(Kind::Keep, &clause.parameters);
        }
        clause.ops = lowering.finish();
        if !super::flow::is_small(self.store, &clause.ops) {
            return Err(TooLarge);
        }
        Ok(clause)
    }

    /// A clause that copies itself to the heap, unifies its head and calls its body.
    pub(super) fn lower_as_term(&mut self, module: Atom, [head, body]: [Cell; 2]) -> Clause {
        let mut lowering = Lowering::new(self);
        let (functor, mut parts) = lowering.parts(head).unwrap_or((functor::TRUE, Vec::new()));
        let store = &mut *lowering.compiler.store;
        let keys = parts.iter().map(|&arg| store.key(arg)).collect();
        parts.push(body);
        let mut vars: Vec<Cell> = parts.iter().map(|_| store.new_var()).collect();
        let packed = Functor::new(atom::CALL, functor.arity() + 1);
        let (whole, pattern, copy) =
            (store.compound(packed, &parts), store.compound(packed, &vars), store.new_var());
        let body = vars.pop().unwrap_or(TRUE);
        lowering.emit(Kind::Literal(whole), &[copy]);
        match lowering.compiler.db.builtin(functor::CHECKED_UNIFY).filter(|_| lowering.checks_occurs) {
            Some(checked) => lowering.emit(Kind::Builtin(checked.id, module), &[copy, pattern]),
            None => lowering.emit(Kind::Unify, &[copy, pattern]),
        }
        lowering.call_transparent(body, Context { module, cut: lowering.barrier, is_last: true, site: 0 });
        Clause { parameters: vars, keys, head_len: 0, ops: lowering.finish() }
    }
}

impl<'c, 'a> Lowering<'c, 'a> {
    fn new(compiler: &'c mut Compiler<'a>) -> Self {
        let barrier = compiler.store.new_var();
        let (ops, tasks, seen) = Default::default();
        let checks_occurs = compiler.db.declarations().checks_occurs;
        Lowering {
            compiler,
            ops,
            tasks,
            points: 0,
            seen,
            barrier,
            is_at_neck: true,
            again: None,
            checks_occurs,
            may_have_dollar: false,
            site: 0,
            allowance: inline::ALLOWANCE,
        }
    }

    fn parts(&self, term: Cell) -> Option<(Functor, Vec<Cell>)> {
        let store = &*self.compiler.store;
        store
            .callable(term)
            .map(|(functor, args)| (functor, args.iter().map(|&arg| store.deref(arg)).collect()))
    }

    fn new_var(&mut self) -> Cell {
        self.compiler.store.new_var()
    }

    fn build(&mut self, functor: Functor, args: &[Cell]) -> Cell {
        self.compiler.store.compound(functor, args)
    }

    fn new_point(&mut self) -> Point {
        self.points += 1;
        self.points - 1
    }

    fn is_new(&self, term: Cell) -> bool {
        term.is_var() && !self.seen.contains(&term)
    }

    fn emit(&mut self, kind: Kind, args: &[Cell]) {
        self.push(Op::new(kind, args));
    }

    fn push(&mut self, op: Op) {
        for &arg in &op.args {
            self.compiler.store.for_each_var(arg, |var| _ = self.seen.insert(var));
        }
        self.is_at_neck &= !op.kind.suspends() && !matches!(op.kind, Kind::Try(_) | Kind::Catch(_));
        self.ops.push(Op { site: self.site, ..op });
    }

    /// Schedules tasks to run next, in the order given.
    fn then<const N: usize>(&mut self, tasks: [Task; N]) {
        self.tasks.extend(tasks.into_iter().rev());
    }

    fn head(&mut self, args: &[Cell]) -> Clause {
        let parameters: Vec<Cell> = args
            .iter()
            .map(|&arg| if arg.is_var() && self.seen.insert(arg) { arg } else { self.new_var() })
            .collect();
        for (&parameter, &arg) in parameters.iter().zip(args).filter(|(parameter, arg)| parameter != arg) {
            self.emit(Kind::Unify, &[parameter, arg]);
        }
        let keys = args.iter().map(|&arg| self.compiler.store.key(arg)).collect();
        Clause { parameters, keys, head_len: self.ops.len(), ops: Vec::new() }
    }

    fn body(&mut self, body: Cell, context: Context) -> Result<(), TooLarge> {
        self.may_have_dollar = self.compiler.store.any_subterm(body, |part| part == atom::DOLLAR.cell());
        self.tasks.push(Task::Goal(body, context));
        for _ in 0..MOST_STEPS {
            match self.tasks.pop() {
                Some(Task::Goal(goal, context)) => self.goal(goal, context),
                Some(Task::Emit(op)) => self.push(op),
                None => return Ok(()),
            }
        }
        Err(TooLarge)
    }

    fn finish(mut self) -> Vec<Op> {
        if self.seen.contains(&self.barrier) {
            let is_guard = |op: &&Op| {
                matches!(op.kind, Kind::Unify | Kind::Wake | Kind::Test(_, Or::Fail) | Kind::NeckCut)
            };
            let guard_len = self.ops.iter().take_while(is_guard).count();
            self.ops.insert(guard_len, Op::new(Kind::MarkBarrier, &[self.barrier]));
        }
        self.ops
    }

    fn goal(&mut self, goal: Cell, context: Context) {
        let (module, goal) = self.compiler.store.strip_module(context.module, goal);
        let context = Context { module, ..context };
        self.site = context.site;
        match self.parts(goal) {
            Some((functor, args)) if functor != functor::COLON && args.len() <= MAX_PREDICATE_ARITY => {
                if !self.compiler.db.keeps_builtin(module, functor) {
                    self.own_goal(functor, &args, context);
                } else if !self.control(functor, &args, context)
                    && !self.checked_goal(functor, &args, context)
                    && !self.constraint(functor, &args, context)
                {
                    self.simple_goal(functor, &args, context);
                }
            }
            _ => self.call(Key::new(module, functor::CALL), &[goal], context),
        }
    }

    fn simple_goal(&mut self, functor: Functor, args: &[Cell], context: Context) {
        let is_watched = self.compiler.db.declarations().is_watched;
        let builtin =
            self.compiler.db.builtin(functor).filter(|b| b.deterministic && args.len() <= MOST_BUILTIN_ARGS);
        match (functor, args) {
            (functor::TRUE, _) => {}
            (functor::FAIL | functor::FALSE, _) => return self.emit(Kind::Fail, &[]),
            (functor::CUT, _) if context.cut == self.barrier && self.is_at_neck => {
                self.emit(Kind::NeckCut, &[])
            }
            (functor::CUT, _) => self.emit(Kind::Cut, &[context.cut]),
            (functor::UNIFY, _) => {
                self.emit(Kind::Wake, &[]);
                self.emit(Kind::Unify, args);
            }
            (functor::ANY_ELEMENT, &[array, index, value]) if self.is_new(index) && array != index => {
                let is_search = array.is_var() && value.is_immediate();
                self.emit(Kind::Scan, &[array, index, value][..2 + usize::from(is_search)]);
                self.emit(Kind::Element { enumerates: true }, args);
            }
            _ if let Some(op) = self.operation(functor, args) => self.push(op),
            (functor::BETWEEN, &[.., result]) if self.is_only_result(args, result) => {
                self.emit(Kind::Between, args)
            }
            (functor::MEMBER, _) if !is_watched && !self.checks_occurs => self.emit(Kind::Member, args),
            (functor::FUNCTOR, &[_, name, arity])
                if let Some(builtin) = builtin
                    && self.is_only_result(args, name)
                    && self.is_only_result(args, arity) =>
            {
                self.emit(Kind::Decompose(builtin.id), args)
            }
            (functor::FUNCTOR, &[term, ..])
                if let Some(builtin) = builtin
                    && self.is_only_result(args, term) =>
            {
                self.emit(Kind::Compose(builtin.id), args)
            }
            (functor::CHECK, &[value, check])
                if let Some(builtin) = builtin
                    && let Some(shape) =
                        Check::from_cell(check).and_then(|c| self.compiler.db.declarations().shape(c)) =>
            {
                let (fits, end) = (self.new_point(), self.new_point());
                self.emit(Kind::Fork(fits), &[]);
                self.emit(Kind::Test(Test::Misfits(shape), Or::Point(fits)), &[value]);
                self.emit(Kind::Builtin(builtin.id, context.module), args);
                for kind in [Kind::Jump(end), Kind::Otherwise(fits), Kind::Jump(end), Kind::Join(end)] {
                    self.emit(kind, &[]);
                }
            }
            _ if let Some(builtin) = builtin => self.emit(Kind::Builtin(builtin.id, context.module), args),
            _ if let Some((_, entry)) = self.again.filter(|&(again, _)| again == functor) => {
                return self
                    .emit(Kind::Call { callee: Callee::Local(entry), is_last: context.is_last }, args);
            }
            _ => return self.own_goal(functor, args, context),
        }
        if context.is_last {
            self.emit(Kind::Proceed, &[]);
        }
    }

    fn own_goal(&mut self, functor: Functor, args: &[Cell], context: Context) {
        if !self.inline(functor, args, context) {
            self.call(Key::new(context.module, functor), args, context);
        }
    }

    /// Whether an argument is a new variable that no other mentions.
    fn is_only_result(&self, args: &[Cell], var: Cell) -> bool {
        let has_it = |&&arg: &&Cell| self.compiler.store.any_subterm(arg, |part| part == var);
        self.is_new(var) && args.iter().filter(has_it).count() == 1
    }

    fn operation(&self, functor: Functor, args: &[Cell]) -> Option<Op> {
        if let (functor::CONSTANT, &[number, value]) = (functor, args) {
            return Some(Op::new(Kind::Constant(number.as_int()?.try_into().ok()?), &[value]));
        }
        operation(functor).map(|kind| Op::new(kind, args))
    }

    fn call(&mut self, key: Key, args: &[Cell], context: Context) {
        let (db, Key { module, functor, entry }) = (&mut *self.compiler.db, key);
        let is_native = context.is_last && entry == Entry::Public && db.keeps_builtin(module, functor);
        let callee = match db.builtin(functor) {
            Some(builtin) if is_native => Callee::Builtin(builtin.id, module),
            _ if is_native && functor.name() == atom::CALL && (1..=8).contains(&args.len()) => {
                Callee::Goal(module)
            }
            _ => Callee::Predicate(db.id(key)),
        };
        self.emit(Kind::Call { callee, is_last: context.is_last }, args);
    }

    fn call_transparent(&mut self, goal: Cell, context: Context) {
        let key =
            Key { module: context.module, functor: Functor::new(atom::CALL, 2), entry: Entry::Transparent };
        self.call(key, &[goal, context.cut], context);
    }
}
