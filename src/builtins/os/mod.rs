//! The world outside the engine: files, the environment and the calendar.

topics! {
    dates,
    environment,
    files,
    paths,
}
