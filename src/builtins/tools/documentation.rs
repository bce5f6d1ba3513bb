//! The help lines of the built-ins and of the library, as a table that Prolog can read.

use crate::builtins::alternatives::each_row;
use crate::error::Result;
use crate::goals::CONSTRUCTS;
use crate::machine::Flow;
use crate::program::LIBRARY;
use crate::system::{Builtin, Grant, Prolog};
use crate::term::{Cell, Functor, Store};

pub const BUILTINS: &[Builtin] = &[
    control!(
        "$documentation(?Topic, ?Indicator, ?Head, ?Help, ?Notes)",
        |m, args| documentation(m, args, false),
        "Topic is built_in(Name) or library(Name). Head and Help are strings. Notes may list iso, files and environment."
    ),
    control!(
        "$internals(?Topic, ?Indicator, ?Head, ?Help, ?Notes)",
        |m, args| documentation(m, args, true),
        "The same as '$documentation'/5, for the names that start with a dollar."
    ),
];

struct HelpLine {
    /// `built_in` or `library`, and the name of the file.
    topic: [&'static str; 2],
    head: &'static str,
    help: &'static str,
    is_standard: bool,
    needs: Option<Grant>,
}

fn documentation(m: &mut Prolog, args: [Cell; 5], is_internal: bool) -> Result<Flow> {
    let constructs = CONSTRUCTS.iter().map(|it| HelpLine {
        topic: ["built_in", it.topic],
        head: it.head,
        help: it.help,
        is_standard: it.is_standard,
        needs: None,
    });
    let natives = m.program.builtins.iter().map(|it| HelpLine {
        topic: ["built_in", it.origin.split("::").nth(3).unwrap_or_default()],
        head: it.head,
        help: it.help,
        is_standard: it.is_standard,
        needs: it.needs,
    });
    let comments = LIBRARY.iter().flat_map(|file| {
        let lines = file.text.lines().filter_map(|line| line.strip_prefix("%! ")?.split_once(": "));
        lines.map(move |(head, help)| HelpLine {
            topic: ["library", file.name],
            head,
            help,
            is_standard: false,
            needs: None,
        })
    });
    let wanted = constructs
        .chain(natives)
        .chain(comments)
        .filter(|line| is_internal_name(line.functor().0) == is_internal);
    let rows: Vec<_> = wanted.map(|line| line.row(&mut m.store)).collect();
    Ok(each_row(m, args, rows))
}

fn is_internal_name(name: &str) -> bool {
    name.strip_prefix('$').is_some_and(|rest| !rest.is_empty())
}

impl HelpLine {
    /// A head that ends in `//` is that of a non-terminal, which has two more arguments.
    fn functor(&self) -> (&'static str, usize) {
        let (head, hidden) = self.head.strip_suffix("//").map_or((self.head, 0), |head| (head, 2));
        let (name, written) =
            head.split_once('(').map_or((head, 0), |(name, rest)| (name, rest.split(',').count()));
        (name.trim_matches('\''), written + hidden)
    }

    fn row(&self, store: &mut Store) -> [Cell; 5] {
        let ((name, arity), [kind, file]) = (self.functor(), self.topic);
        let (name, file) = (store.intern(name), store.atom(file));
        let grant = self.needs.map(|grant| if grant == Grant::Files { "files" } else { "environment" });
        let notes: Vec<_> =
            self.is_standard.then_some("iso").into_iter().chain(grant).map(|it| store.atom(it)).collect();
        [
            store.named(kind, &[file]),
            store.indicator(Functor::new(name, arity)),
            store.string(self.head),
            store.string(self.help),
            store.list(&notes),
        ]
    }
}
