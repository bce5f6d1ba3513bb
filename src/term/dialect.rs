//! Which Prolog an engine follows.

/// Chosen when an engine is made. Its atoms keep it, since it decides what `'[]'` is, and all else asks
/// [`Store::is_iso`](super::Store::is_iso).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// SWI-Prolog's, with state.
    #[default]
    Everyday,
    Iso,
}
