//! The Rust functions that can be predicates, and what they may return.

use super::{Error, FromTerm, IntoTerm, Term};
use crate::system::Fault;

/// A function or closure of up to eight [`FromTerm`] parameters, for [`Engine::define`],
/// [`Engine::define_iter`] and [`Engine::define_async`]. Forks share it, so it is `Send + Sync`.
///
/// [`Engine::define`]: crate::Engine::define
/// [`Engine::define_iter`]: crate::Engine::define_iter
/// [`Engine::define_async`]: crate::Engine::define_async
pub trait HostFunction<Parameters>: sealed::Function<Parameters> + Send + Sync + 'static {
    /// What it returns.
    type Output;

    #[doc(hidden)]
    fn apply(&self, args: &[Term]) -> Result<Self::Output, Error>;
}

/// What a function for [`Engine::define`](crate::Engine::define) may return.
///
/// | Type | The predicate |
/// |---|---|
/// | `()` | succeeds |
/// | `bool` | succeeds if it is `true` |
/// | `Option<T>` | has one more argument, for the [`IntoTerm`] value, and fails on `None` |
/// | `Result` of one of these | raises an exception on `Err` |
pub trait HostResult: sealed::Outcome {}

/// What an iterator for [`Engine::define_iter`](crate::Engine::define_iter) may yield: an [`IntoTerm`] value,
/// or a `Result` of one.
pub trait HostItem: sealed::Item {}

/// No other crate can name these, so they can change.
pub(super) mod sealed {
    use super::{Error, Fault, Term};

    pub trait Function<Parameters> {
        const PARAMETERS: usize;
    }

    /// A function whose first parameter borrows a context.
    pub trait FunctionWith<Context, Parameters>: Send + Sync + 'static {
        const PARAMETERS: usize;

        type Output;

        fn apply_with(&self, context: &Context, args: &[Term]) -> Result<Self::Output, Error>;
    }

    pub trait Outcome {
        /// How many arguments it binds.
        const RESULTS: usize;

        fn into_solution(self) -> Result<Option<Vec<Term>>, Fault>;
    }

    pub trait Item {
        fn into_value(self) -> Result<Term, Fault>;
    }
}

macro_rules! functions {
    ($($count:literal: ($($position:literal $type:ident),*))*) => {$(
        impl<Function: Fn($($type),*) -> Output, Output, $($type),*> sealed::Function<($($type,)*)> for Function {
            const PARAMETERS: usize = $count;
        }

        impl<Function, Output, $($type: FromTerm),*> HostFunction<($($type,)*)> for Function
        where
            Function: Fn($($type),*) -> Output + Send + Sync + 'static,
        {
            type Output = Output;

            fn apply(&self, _args: &[Term]) -> Result<Output, Error> {
                Ok(self($(_args[$position].get::<$type>()?),*))
            }
        }

        impl<Function, Output, Context, $($type: FromTerm),*> sealed::FunctionWith<Context, ($($type,)*)> for Function
        where
            Function: Fn(&Context, $($type),*) -> Output + Send + Sync + 'static,
        {
            const PARAMETERS: usize = $count;

            type Output = Output;

            fn apply_with(&self, context: &Context, _args: &[Term]) -> Result<Output, Error> {
                Ok(self(context, $(_args[$position].get::<$type>()?),*))
            }
        }
    )*};
}

functions! {
    0: ()
    1: (0 A)
    2: (0 A, 1 B)
    3: (0 A, 1 B, 2 C)
    4: (0 A, 1 B, 2 C, 3 D)
    5: (0 A, 1 B, 2 C, 3 D, 4 E)
    6: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    7: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    8: (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}

impl<T: sealed::Outcome> HostResult for T {}

impl sealed::Outcome for () {
    const RESULTS: usize = 0;

    fn into_solution(self) -> Result<Option<Vec<Term>>, Fault> {
        true.into_solution()
    }
}

impl sealed::Outcome for bool {
    const RESULTS: usize = 0;

    fn into_solution(self) -> Result<Option<Vec<Term>>, Fault> {
        Ok(self.then(Vec::new))
    }
}

impl<T: IntoTerm> sealed::Outcome for Option<T> {
    const RESULTS: usize = 1;

    fn into_solution(self) -> Result<Option<Vec<Term>>, Fault> {
        Ok(self.map(|value| vec![value.into_term()]))
    }
}

impl<T: sealed::Outcome, E: Into<Fault>> sealed::Outcome for Result<T, E> {
    const RESULTS: usize = T::RESULTS;

    fn into_solution(self) -> Result<Option<Vec<Term>>, Fault> {
        self.map_err(Into::into)?.into_solution()
    }
}

impl<T: sealed::Item> HostItem for T {}

impl<T: IntoTerm> sealed::Item for T {
    fn into_value(self) -> Result<Term, Fault> {
        Ok(self.into_term())
    }
}

impl<T: IntoTerm, E: Into<Fault>> sealed::Item for Result<T, E> {
    fn into_value(self) -> Result<Term, Fault> {
        self.map(T::into_term).map_err(Into::into)
    }
}
