//! From clauses on the heap to operations on terms of their own.

mod apply;
mod conditions;
mod constraints;
mod control;
mod depth;
mod dollar;
mod inline;
mod lookup;
mod occurs;
mod simple;

use foldhash::{HashMap, HashSet};

use super::ir::{Callee, Clause, Op, Or, Point, Rule, Step, Term, Terms, TooLarge};
use crate::code::{MAX_PREDICATE_ARITY, Site};
use crate::db::{Entry, Inquiry, Key};
use crate::goals::{Mentions, is_control};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Place, Store};

const MOST_STEPS: usize = 4000;
/// The most subterms that a clause may have outside its literals. A cyclic one has more.
const MOST_SUBTERMS: usize = 8000;
/// The most loops in one procedure. A cyclic term can hold endlessly many.
const MOST_LOOPS: usize = 1000;

const TRUE: Cell = atom::TRUE.cell();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Return,
    /// The code that follows gets the same arguments.
    FallThrough,
    /// The clause is the loop of this number.
    Loop(usize),
}

/// A loop that has been called, and is lowered after the clauses.
#[derive(Clone, Copy)]
pub struct Loop {
    pub module: Atom,
    pub clause: [Cell; 2],
    pub site: u32,
}

/// What the clauses of one procedure have in common while they are lowered.
pub struct Compiler<'a> {
    pub store: &'a mut Store,
    pub db: Inquiry<'a>,
    pub key: Key,
    pub terms: Terms,
    pub mentions: &'a mut Mentions,
    pub sites: Vec<Site>,
    pub loops: Vec<Loop>,
}

/// Where a goal stands.
#[derive(Clone, Copy)]
struct Context {
    module: Atom,
    /// The variable that holds the level which a cut goes back to.
    cut: Cell,
    is_last: bool,
    site: u32,
    /// How much deeper than the clause a call is here, for code that counts that.
    depth: u32,
}

impl Context {
    fn inner(self) -> Context {
        Context { is_last: false, ..self }
    }

    fn opaque(self, cut: Cell) -> Context {
        Context { cut, ..self.inner() }
    }

    fn emit(self, op: Op<Cell>) -> Task {
        Task::Emit(Step { op, site: self.site })
    }
}

enum Task {
    Goal(Cell, Context),
    Emit(Step<Cell>),
    EndShortcut(Shortcut, Context),
}

/// One that has been started.
#[derive(Clone, Copy)]
struct Shortcut {
    goal: Cell,
    end: Point,
}

struct Lowering<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    steps: Vec<Step<Cell>>,
    tasks: Vec<Task>,
    points: usize,
    /// The variables of the operations so far, on any path.
    seen: HashSet<Cell>,
    /// The level of the clause's own cut.
    barrier: Cell,
    /// Whether the machine's barrier register is still the clause's.
    is_at_neck: bool,
    again: Option<(Functor, usize)>,
    /// The levels at which each `forall/2` began.
    negations: Vec<Cell>,
    checks_occurs: bool,
    /// The variable that holds the depth of the clause, in code that counts that.
    depth: Option<Cell>,
    may_have_dollar: bool,
    /// That of the goal in hand.
    site: u32,
    /// How many more subterms may be inlined.
    allowance: usize,
}

impl Compiler<'_> {
    /// The number of a new site.
    pub fn site(&mut self, site: Site) -> u32 {
        self.sites.push(site);
        self.sites.len() as u32
    }

    pub fn lower(
        &mut self,
        module: Atom,
        terms: [Cell; 2],
        site: u32,
        ending: Ending,
    ) -> Result<Rule, TooLarge> {
        let (terms, shared) = self.without_marks(terms);
        let mut lowering = Lowering::new(self, site);
        let [head, body] = if lowering.checks_occurs { lowering.with_linear_head(terms)? } else { terms };
        let (functor, args) = lowering.parts(head).ok_or(TooLarge)?;
        if let Ending::Loop(number) = ending {
            lowering.again = Some((functor, number));
        }
        let parameters = lowering.parameters(&args);
        let (is_last, depth) = (ending != Ending::FallThrough, lowering.first_depth(terms[0], terms[1]));
        lowering.body(body, Context { module, cut: lowering.barrier, is_last, site, depth })?;
        if ending == Ending::FallThrough {
            lowering.emit(Op::Keep(parameters.clone()));
        }
        Ok(Rule { shared, ..lowering.finish(&parameters, &args, &args, site)? })
    }

    /// A clause that copies itself to the heap, unifies its head and calls its body.
    pub fn lower_as_term(&mut self, terms: [Cell; 2], site: u32) -> Result<Rule, TooLarge> {
        let ([head, body], shared) = self.without_marks(terms);
        let (module, mut lowering) = (self.key.module, Lowering::new(self, site));
        let (functor, args) = lowering.parts(head).ok_or(TooLarge)?;
        let store = &mut *lowering.compiler.store;
        let parts = [&args[..], &[body]].concat();
        let vars: Vec<Cell> = parts.iter().map(|_| store.new_var()).collect();
        let packed = Functor::new(atom::CALL, functor.arity() + 1);
        let (whole, pattern, copy) =
            (store.compound(packed, &parts), store.compound(packed, &vars), store.new_var());
        let term = store.save(whole).map_err(|_| TooLarge)?.into();
        let (parameters, context) =
            (&vars[..args.len()], Context { module, cut: lowering.barrier, is_last: true, site, depth: 1 });
        lowering.seen.extend(parameters);
        lowering.emit(Op::Copy { result: copy, term });
        lowering.unify(copy, pattern, context);
        lowering.call_transparent(vars[args.len()], context);
        Ok(Rule { shared, ..lowering.finish(parameters, parameters, &args, site)? })
    }

    /// A clause without the marks on the arguments that are to be shared first, and the positions of those.
    fn without_marks(&mut self, [head, body]: [Cell; 2]) -> ([Cell; 2], Vec<usize>) {
        let (functor, args) = self.store.callable(head).unwrap_or((functor::TRUE, &[]));
        let inner = |&arg: &Cell| self.store.args_of(arg, functor::SHARED_ARGUMENT).map(|[inner]| inner);
        let shared: Vec<usize> = (0..args.len()).filter(|&n| inner(&args[n]).is_some()).collect();
        if shared.is_empty() {
            return ([head, body], shared);
        }
        let args: Vec<Cell> = args.iter().map(|arg| inner(arg).unwrap_or(*arg)).collect();
        ([self.store.compound(functor, &args), body], shared)
    }

    /// The loops that the clauses so far have called, and those that these call.
    pub fn lower_loops(&mut self) -> Result<Vec<Rule>, TooLarge> {
        let mut rules = Vec::new();
        while let Some(&Loop { module, clause, site }) = self.loops.get(rules.len()) {
            if rules.len() == MOST_LOOPS {
                return Err(TooLarge);
            }
            rules.push(self.lower(module, clause, site, Ending::Loop(rules.len()))?);
        }
        Ok(rules)
    }
}

impl<'c, 'a> Lowering<'c, 'a> {
    fn new(compiler: &'c mut Compiler<'a>, site: u32) -> Self {
        let (steps, tasks, seen) = Default::default();
        Lowering {
            barrier: compiler.store.new_var(),
            checks_occurs: compiler.db.checks_occurs(),
            depth: compiler.db.counts_depth().then(|| compiler.store.new_var()),
            compiler,
            steps,
            tasks,
            points: 0,
            seen,
            is_at_neck: true,
            again: None,
            negations: Vec::new(),
            may_have_dollar: false,
            site,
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

    fn see(&mut self, term: Cell) {
        self.compiler.store.for_each_var(term, |var| _ = self.seen.insert(var));
    }

    fn emit(&mut self, op: Op<Cell>) {
        op.for_each_operand(|term| self.see(term));
        self.is_at_neck &= !op.suspends() && !matches!(op, Op::Try { .. } | Op::Catch { .. });
        self.steps.push(Step { op, site: self.site });
    }

    /// Schedules tasks to run next, in the order given.
    fn then<const N: usize>(&mut self, tasks: [Task; N]) {
        self.tasks.extend(tasks.into_iter().rev());
    }

    /// Says that the next operations do the work of a goal. Its variables stay new until they are used there.
    fn start_shortcut(&mut self, functor: Functor, args: &[Cell], context: Context) -> Shortcut {
        let (goal, end) = (self.build(functor, args), self.new_point());
        let op = Op::Shortcut { goal, module: context.module, verdict: None, end };
        self.steps.push(Step { op, site: context.site });
        Shortcut { goal, end }
    }

    fn end_shortcut(&mut self, Shortcut { goal, end }: Shortcut) {
        self.see(goal);
        self.emit(Op::EndShortcut(end));
    }

    /// A distinct variable for each argument of a head: the argument itself, where it can be.
    fn parameters(&mut self, args: &[Cell]) -> Vec<Cell> {
        let own = |&arg: &Cell| if arg.is_var() && self.seen.insert(arg) { arg } else { self.new_var() };
        let parameters: Vec<Cell> = args.iter().map(own).collect();
        args.iter().chain(&parameters).for_each(|&term| self.see(term));
        parameters
    }

    fn body(&mut self, body: Cell, context: Context) -> Result<(), TooLarge> {
        self.may_have_dollar = self.compiler.store.any_subterm(body, |part| part == atom::DOLLAR.cell());
        self.tasks.push(Task::Goal(body, context));
        for _ in 0..MOST_STEPS {
            match self.tasks.pop() {
                Some(Task::Goal(goal, context)) => self.goal(goal, context),
                Some(Task::Emit(Step { op, site })) => {
                    self.site = site;
                    self.emit(op);
                }
                Some(Task::EndShortcut(shortcut, context)) => {
                    self.site = context.site;
                    self.end_shortcut(shortcut);
                    self.end_goal(context);
                }
                None => return Ok(()),
            }
        }
        Err(TooLarge)
    }

    fn goal(&mut self, goal: Cell, context: Context) {
        let site = self.site_of(goal, context.site);
        let (module, goal) = self.compiler.store.strip_module(context.module, goal);
        let context = Context { module, site, ..context };
        self.site = context.site;
        match self.parts(goal) {
            Some((functor, mut args)) if functor != functor::COLON && args.len() <= MAX_PREDICATE_ARITY => {
                let context = self.count(functor, &mut args, context);
                if !self.compiler.db.keeps_builtin(module, functor) {
                    self.own_goal(functor, &args, context);
                } else if !self.control(goal, functor, &args, context)
                    && !self.constraint(functor, &args, context)
                {
                    self.simple_goal(functor, &args, context);
                }
            }
            _ => {
                self.step(context);
                self.call(Key::new(module, functor::CALL), &[goal], context);
            }
        }
    }

    /// The site of a goal that stands within another, if its source is known.
    fn site_of(&mut self, goal: Cell, outer: u32) -> u32 {
        let Compiler { store, mentions, sites, .. } = &*self.compiler;
        let is_leaf = store.callable(goal).is_some_and(|(functor, _)| !is_control(functor));
        let site = Site::chain(sites, outer).next().copied();
        match (site, is_leaf.then(|| mentions.of(store, goal)).flatten()) {
            (Some(outer), goal @ Some(_)) => self.compiler.site(Site { goal, ..outer }),
            _ => outer,
        }
    }

    /// References to the arguments of a term, by which atoms that are goals can be told apart.
    fn goals_in(&self, term: Cell) -> Vec<Cell> {
        let store = &*self.compiler.store;
        store.places(store.deref(term)).iter().map(Place::reference).collect()
    }

    fn end_goal(&mut self, context: Context) {
        if context.is_last {
            self.emit(Op::Proceed);
        }
    }

    fn own_goal(&mut self, functor: Functor, args: &[Cell], context: Context) {
        let ways = [Self::inline, Self::look_up, Self::apply];
        if !ways.into_iter().any(|lower| lower(self, functor, args, context)) {
            self.call(Key::new(context.module, functor), args, context);
        }
    }

    fn call(&mut self, key: Key, args: &[Cell], context: Context) {
        let (db, Key { module, functor, .. }) = (self.compiler.db, key);
        let is_native =
            context.is_last && key == Key::new(module, functor) && db.keeps_builtin(module, functor);
        let callee = match db.builtin(functor) {
            Some(builtin) if is_native => Callee::Builtin(builtin.id, module),
            _ if is_native && functor.name() == atom::CALL && (1..=8).contains(&args.len()) => {
                Callee::Goal(module)
            }
            _ => Callee::Predicate(key),
        };
        self.emit(Op::Call { callee, args: args.into(), is_last: context.is_last });
    }

    fn call_transparent(&mut self, goal: Cell, context: Context) {
        let key = Key { entry: Entry::Transparent, ..Key::new(context.module, Functor::new(atom::CALL, 2)) };
        self.call(key, &[goal, context.cut], context);
    }

    /// Inserts a step after the leading tests, which selection may then move, and outside any shortcut.
    fn insert_early(&mut self, step: Step<Cell>) {
        let (mut depth, mut place) = (0, 0);
        for (at, Step { op, .. }) in self.steps.iter().enumerate() {
            match op {
                Op::Shortcut { .. } => depth += 1,
                Op::EndShortcut(_) => depth -= 1,
                Op::Unify(..) | Op::Wake | Op::Test(_, Or::Fail) | Op::NeckCut => {}
                _ => break,
            }
            place = if depth == 0 { at + 1 } else { place };
        }
        self.steps.insert(place, step);
    }

    /// Takes the clause off the heap. Each parameter is to be unified with its pattern.
    fn finish(
        mut self,
        parameters: &[Cell],
        patterns: &[Cell],
        args: &[Cell],
        site: u32,
    ) -> Result<Rule, TooLarge> {
        if let Some(question) = self.depth_question(site) {
            self.insert_early(question);
        }
        if self.seen.contains(&self.barrier) {
            self.insert_early(Step { op: Op::MarkBarrier { level: self.barrier }, site });
        }
        let Compiler { store, terms, .. } = self.compiler;
        let keys = args.iter().map(|&arg| store.key(arg)).collect();
        let mut numbers: HashMap<Cell, usize> = parameters.iter().copied().zip(0..).collect();
        let mut allowance = Some(MOST_SUBTERMS);
        let mut import = |term| {
            let size =
                if store.is_ground(term) { 0 } else { store.subterms(term).take(MOST_SUBTERMS + 1).count() };
            allowance = allowance.and_then(|left| left.checked_sub(size));
            let imported = allowance.and_then(|_| terms.import(store, term, &mut numbers).ok());
            allowance = imported.and(allowance);
            imported.unwrap_or(Term::Immediate(TRUE))
        };
        let pairs = parameters.iter().zip(patterns).filter(|(parameter, pattern)| parameter != pattern);
        let head = pairs.map(|(&parameter, &pattern)| [import(parameter), import(pattern)]).collect();
        let steps =
            self.steps.iter().map(|step| Step { op: step.op.map(&mut import), site: step.site }).collect();
        allowance.ok_or(TooLarge)?;
        Ok(Rule {
            shared: Vec::new(),
            head,
            keys,
            body: Clause { arity: parameters.len(), variables: numbers.len(), site, steps },
        })
    }
}
