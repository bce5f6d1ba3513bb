//! Rust functions as predicates.

use std::any::{Any, type_name};
use std::sync::Arc;
use std::task::{self, Poll, ready};

use super::function::sealed::{FunctionWith, Item, Outcome};
use super::host_call::Call;
use super::{Engine, Error, HostFunction, HostItem, HostResult, Term};
use crate::error::Result as Raising;
use crate::program;
use crate::system::{Caller, Fault, Prolog, Reply};

/// What a call of a function that has at most one solution comes to.
type Solution = Result<Option<Vec<Term>>, Fault>;

impl Engine {
    /// Makes a function a predicate that has at most one solution.
    ///
    /// The function's parameters are the first arguments. One that does not fit its type raises a
    /// `type_error`, or an `instantiation_error` if it is unbound. [`HostResult`] lists what the function may
    /// return. An `Err` raises `error(host_error(Message), _)`, unless it is an [`Error::exception`]. If nothing
    /// catches that, the function's own error is the [`source`](std::error::Error::source) of the query's.
    ///
    /// Prolog code cannot change the predicate. Defining it again replaces the function.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.define("shouted", |text: String| Some(text.to_uppercase()))?;
    /// assert!(engine.query("shouted(hey, 'HEY')").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Exception`] if the program or the ISO standard defines a predicate of this name and arity.
    pub fn define<P, F>(&mut self, name: &str, function: F) -> Result<(), Error>
    where
        F: HostFunction<P, Output: HostResult>,
    {
        self.define_rows(name, F::PARAMETERS + F::Output::RESULTS, move |args| {
            Ok(function.apply(args)?.into_solution()?.into_iter().map(Ok))
        })
    }

    /// As [`Engine::define`], for a function whose first parameter borrows the [`context`](crate::Query::context) of that
    /// type from the query. It takes no argument of the predicate. A call in a query without such a context raises a
    /// `host_error`.
    ///
    /// ```
    /// struct Request { user: String }
    ///
    /// let mut engine = pegboard::Engine::new();
    /// engine.define_with("caller", |request: &Request| Some(request.user.clone()))?;
    /// let request = Request { user: "ann".into() };
    /// assert!(engine.query("caller(ann)").context(&request).succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn define_with<C: Any, P, F>(&mut self, name: &str, function: F) -> Result<(), Error>
    where
        F: FunctionWith<C, P, Output: HostResult>,
    {
        let function = Arc::new(function);
        self.define_request(name, F::PARAMETERS + F::Output::RESULTS, move |args| {
            let function = function.clone();
            move |caller: Caller| {
                let context = caller.contexts.iter().rev().find_map(|&it| <dyn Any>::downcast_ref::<C>(it));
                let missing = || format!("it needs a query with a context of type {}", type_name::<C>());
                Poll::Ready(function.apply_with(context.ok_or_else(missing)?, &args)?.into_solution())
            }
        })
    }

    /// As [`Engine::define`], for a function that gives a future. The query waits for that, if it is run by
    /// [`Query::first_async`](crate::Query::first_async) or [`Answers::next_async`](crate::Answers::next_async). Otherwise a
    /// call raises a `host_error`.
    ///
    /// ```
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<(), pegboard::Error> {
    /// let mut engine = pegboard::Engine::new();
    /// engine.define_async("stock", |item: String| async move {
    ///     tokio::task::yield_now().await;
    ///     (item == "nut").then_some(12)
    /// })?;
    /// let answer = engine.query("stock(nut, Count)").first_async().await?;
    /// assert_eq!(answer.expect("there are nuts").get::<u32>("Count")?, 12);
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn define_async<P, F, R>(&mut self, name: &str, function: F) -> Result<(), Error>
    where
        F: HostFunction<P, Output: Future<Output = R> + Send + 'static>,
        R: HostResult,
    {
        let function = Arc::new(function);
        self.define_request(name, F::PARAMETERS + R::RESULTS, move |args| {
            let (function, mut started) = (function.clone(), None);
            move |caller: Caller| {
                let waker =
                    caller.waker.ok_or("it is async, so its query needs first_async or next_async")?;
                let future = match &mut started {
                    Some(future) => future,
                    none => none.insert(Box::pin(function.apply(&args)?)),
                };
                future.as_mut().poll(&mut task::Context::from_waker(waker)).map(R::into_solution)
            }
        })
    }

    /// As [`Engine::define`], with one more argument, which takes each of the function's items in turn.
    ///
    /// Items are asked for one at a time, so there may be no end to them. The iterator is dropped as soon as
    /// Prolog has no more use for it. To raise an error, yield an `Err`.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.define_iter("power_of", |base: u64| (0..).map_while(move |n| base.checked_pow(n)))?;
    /// assert!(engine.query("power_of(2, N), N > 1000, !, N = 1024").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn define_iter<P, F>(&mut self, name: &str, function: F) -> Result<(), Error>
    where
        F: HostFunction<P, Output: IntoIterator<Item: HostItem, IntoIter: Send + 'static>>,
    {
        self.define_rows(name, F::PARAMETERS + 1, move |args| {
            Ok(function.apply(args)?.into_iter().map(|item| Ok(vec![item.into_value()?])))
        })
    }

    /// Makes a predicate that can bind any of its arguments.
    ///
    /// The function gets the arguments as they are, and gives the solutions: an `Option`, a `Vec` or any
    /// iterator of rows. Each row has a term to unify with each argument, and may use the arguments' variables.
    ///
    /// ```
    /// use pegboard::{Engine, IntoTerm, Kind};
    ///
    /// let mut engine = Engine::new();
    /// engine.define_terms("minutes_seconds", 2, |args| {
    ///     let is_unknown = args[0].kind() == Kind::Variable;
    ///     let minutes: f64 = if is_unknown { args[1].get::<f64>()? / 60.0 } else { args[0].get()? };
    ///     Ok(Some(vec![minutes.into_term(), (minutes * 60.0).into_term()]))
    /// })?;
    /// assert!(engine.query("minutes_seconds(1.5, S), minutes_seconds(M, S), M = 1.5").succeeds()?);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn define_terms<Rows>(
        &mut self,
        name: &str,
        arity: usize,
        function: impl Fn(&[Term]) -> Result<Rows, Box<dyn std::error::Error + Send + Sync>>
        + Send
        + Sync
        + 'static,
    ) -> Result<(), Error>
    where
        Rows: IntoIterator<Item = Vec<Term>, IntoIter: Send + 'static>,
    {
        let checked = move |row: Vec<Term>| match row.len() {
            length if length == arity => Ok(row),
            length => Err(format!("its function gave a row of {length} terms").into()),
        };
        self.define_rows(name, arity, move |args| Ok(function(args)?.into_iter().map(checked)))
    }

    /// Each row has the values of the last arguments.
    fn define_rows<I>(
        &mut self,
        name: &str,
        arity: usize,
        function: impl Fn(&[Term]) -> Result<I, Fault> + Send + Sync + 'static,
    ) -> Result<(), Error>
    where
        I: Iterator<Item = Result<Vec<Term>, Fault>> + Send + 'static,
    {
        self.define_calls(name, arity, move |m, call, args| match function(&args) {
            Ok(rows) => Ok(Reply::Now(call.solutions(rows))),
            Err(fault) => Err(call.exception_for(m, fault)),
        })
    }

    /// `start` gives what the query's caller polls for the solution.
    fn define_request<R>(
        &mut self,
        name: &str,
        arity: usize,
        start: impl Fn(Vec<Term>) -> R + Send + Sync + 'static,
    ) -> Result<(), Error>
    where
        R: FnMut(Caller) -> Poll<Solution> + Send + 'static,
    {
        self.define_calls(name, arity, move |_, call, args| {
            let mut request = start(args);
            Ok(Reply::Later(Box::new(move |caller| {
                let solution = ready!(request(caller));
                Poll::Ready(call.clone().solutions(solution.transpose().into_iter()))
            })))
        })
    }

    fn define_calls(
        &mut self,
        name: &str,
        arity: usize,
        reply: impl Fn(&mut Prolog, Call, Vec<Term>) -> Raising<Reply> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.before_change();
        let m = &mut *self.machine;
        let name = m.store.intern(name);
        let defined = program::vouching(m, |m| program::define_for_host(m, name, arity));
        let functor = defined.map_err(|refusal| Error::raised(m, refusal))?;
        let start = move |m: &mut Prolog, goal| {
            let (call, args) = Call::of(&m.store, functor, goal);
            reply(m, call, args)
        };
        Arc::make_mut(&mut m.program.host_predicates).insert(functor, Arc::new(start));
        Ok(())
    }
}
