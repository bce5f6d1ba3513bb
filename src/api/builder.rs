//! The settings that an engine is made with.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::Diagnostic;
use crate::builtins::boot;
use crate::machine::Native;
use crate::stream::{Buffering, Stream, StreamId, Streams};
use crate::system::{Grants, Prolog};
use crate::term::Dialect;

type Listener = Arc<dyn Fn(&Diagnostic) + Send + Sync>;

/// Sets up an [`Engine`](crate::Engine). It starts as a sandbox in the default dialect.
///
/// ```
/// let mut engine = pegboard::Engine::builder().iso(true).output(std::io::sink()).build();
/// assert!(engine.query("\"a\" = [97]").succeeds()?);
/// # Ok::<(), pegboard::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    dialect: Dialect,
    native: Native,
    grants: Grants,
    stdin: bool,
    input: Option<Shared<dyn Read + Send>>,
    output: Option<SharedWriter>,
    error_output: Option<SharedWriter>,
    stack_limit: Option<usize>,
    stack_ceiling: Option<usize>,
    pub(super) partial_loads: bool,
    quiet: bool,
    argv: Vec<String>,
    pub(super) listener: Option<Listener>,
}

impl Builder {
    /// Follows the ISO standard, where the default dialect follows SWI-Prolog.
    pub fn iso(self, iso: bool) -> Builder {
        Builder { dialect: if iso { Dialect::Iso } else { Dialect::Everyday }, ..self }
    }

    /// Says when predicates are compiled to machine code, which is [`Native::Hot`] unless set.
    pub fn native(self, native: Native) -> Builder {
        Builder { native, ..self }
    }

    /// Lets Prolog code read, write and load any file that the process can.
    pub fn allow_files(self, files: bool) -> Builder {
        Builder { grants: Grants { files, ..self.grants }, ..self }
    }

    /// Lets Prolog code reach the process's environment variables.
    pub fn allow_environment(self, environment: bool) -> Builder {
        Builder { grants: Grants { environment, ..self.grants }, ..self }
    }

    /// Lets `concurrent_maplist/2` and its kin start threads, which end before the goal does. Otherwise they give the
    /// same results in the caller's thread. A step of a query cannot pause while threads run.
    pub fn allow_threads(self, threads: bool) -> Builder {
        Builder { grants: Grants { threads, ..self.grants }, ..self }
    }

    /// Lets Prolog code read the process's standard input. Otherwise `user_input` is empty.
    pub fn allow_stdin(self, stdin: bool) -> Builder {
        Builder { stdin, ..self }
    }

    /// Takes `user_input` from here. A limit or an interrupt stops a read that waits only if the reader returns
    /// [`io::ErrorKind::Interrupted`] now and then; it is then asked again.
    pub fn input(self, reader: impl Read + Send + 'static) -> Builder {
        Builder { input: Some(Shared(Arc::new(Mutex::new(reader)))), ..self }
    }

    /// Sends `user_output` here, and not to standard output. It is flushed whenever a query yields.
    pub fn output(self, writer: impl Write + Send + 'static) -> Builder {
        Builder { output: Some(Shared(Arc::new(Mutex::new(writer)))), ..self }
    }

    /// Sends `user_error` here, and not to standard error.
    pub fn error_output(self, writer: impl Write + Send + 'static) -> Builder {
        Builder { error_output: Some(Shared(Arc::new(Mutex::new(writer)))), ..self }
    }

    /// The bytes that stacks, terms and clauses may take together, 1 GB unless set. Going past it raises a
    /// `resource_error` that Prolog can catch.
    pub fn stack_limit(self, bytes: usize) -> Builder {
        Builder { stack_limit: Some(bytes), ..self }
    }

    /// The most to which a program may raise its flag `stack_limit`. Unless this is set, it can only lower it.
    pub fn stack_ceiling(self, bytes: usize) -> Builder {
        Builder { stack_ceiling: Some(bytes), ..self }
    }

    /// Lets [`Engine::consult_file`](crate::Engine::consult_file) and [`Engine::consult_str`](crate::Engine::consult_str) keep what they could load of a text with errors,
    /// as `consult/1` does. Otherwise they load all of it or nothing.
    pub fn partial_loads(self, partial_loads: bool) -> Builder {
        Builder { partial_loads, ..self }
    }

    /// Hides the program's informational messages, as setting the flag `verbose` to `silent` does.
    pub fn quiet(self, quiet: bool) -> Builder {
        Builder { quiet, ..self }
    }

    /// Sets the flag `argv`, which holds the program's arguments as atoms. It is empty unless set.
    pub fn argv(self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Builder {
        Builder { argv: arguments.into_iter().map(Into::into).collect(), ..self }
    }

    /// Shows the host each error and warning while a program is loading, whoever loads it.
    pub fn on_diagnostic(self, listener: impl Fn(&Diagnostic) + Send + Sync + 'static) -> Builder {
        Builder { listener: Some(Arc::new(listener)), ..self }
    }

    pub(super) fn machine(&self) -> Box<Prolog> {
        let mut machine = boot(self.dialect);
        machine.set_native(self.native);
        machine.program.grants = self.grants;
        machine.program.flags.is_quiet = self.quiet;
        machine.program.flags.argv.clone_from(&self.argv);
        machine.system.streams = self.streams();
        if let Some(bytes) = self.stack_limit {
            machine.store.budget.memory_limit = bytes;
        }
        machine.program.flags.memory_ceiling =
            machine.store.budget.memory_limit.max(self.stack_ceiling.unwrap_or(0));
        machine
    }

    pub(super) fn streams(&self) -> Streams {
        let redirect = |writer: &Option<SharedWriter>, buffering| {
            writer.clone().map(|writer| Stream::from_writer(Box::new(writer), buffering))
        };
        let input = self.input.clone().map(|reader| Stream::from_reader(Box::new(reader)));
        let chosen = [
            (StreamId::STDIN, input.or_else(|| self.stdin.then(Stream::stdin))),
            (StreamId::STDOUT, redirect(&self.output, Buffering::Full)),
            (StreamId::STDERR, redirect(&self.error_output, Buffering::None)),
        ];
        let mut streams = Streams::default();
        for (id, stream) in chosen {
            if let Some(stream) = stream {
                // The standard streams are always open, so this cannot fail.
                _ = streams.replace(id, stream);
            }
        }
        streams
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Builder")
            .field("iso", &(self.dialect == Dialect::Iso))
            .field("grants", &self.grants)
            .finish_non_exhaustive()
    }
}

/// A reader or a writer that an engine shares with its forks.
struct Shared<T: ?Sized>(Arc<Mutex<T>>);

type SharedWriter = Shared<dyn Write + Send>;

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared(self.0.clone())
    }
}

impl Read for Shared<dyn Read + Send> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).read(bytes)
    }
}

impl Write for SharedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).flush()
    }
}
