//! Terms, numbers, arrays, dicts and constraints.

topics! {
    assignment,
    attributes,
    dicts,
    #[cfg(feature = "sha1")]
    digest,
    fd,
    lists,
    numbers,
    sorting,
    state,
    structure,
    variables,
}
