//! Files as people save them, slips of punctuation, and writes that fail.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::common::scratch;
use pegboard::{Engine, Severity};

/// It has a syntax error on line 9, and a backtrace through line 10.
const CLEAN: &str = "% A comment.
t('two \\
lines').
t(\"café\"). % Another.
t(0'a
).
?- assertz(u(1)).
/* and */ t(X) :- u(X).
t(a b).
bad :- atom_length(_, _), t(_).
:- bad.
t('one
two').
t(0'
).
t(last).
";

const SHOW: &str = "forall(t(X), (writeq(X), nl))";

type Outcome = (Option<i32>, String, String);

fn pegboard(folder: &Path) -> Command {
    let mut command = crate::pegboard();
    command.current_dir(folder).args(["-t", "halt"]);
    command
}

fn run(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

/// The clean text with each mix of the things that editors add.
fn texts() -> Vec<String> {
    let mut texts = vec![CLEAN.to_owned()];
    let changes: [fn(&str) -> String; 5] = [
        |text| text.replace("% A comment.", "#!/usr/bin/env pegboard"),
        |text| text.replace(". %", ".\u{a0}%").replace(" :- u", "\u{a0}:-\x0cu"),
        |text| text.trim_end().into(),
        |text| format!("{text}\x1a"),
        |text| format!("\u{feff}{text}"),
    ];
    for change in changes {
        texts.extend(texts.clone().iter().map(|text| change(text)));
    }
    texts.iter().flat_map(|text| ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end))).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The answers of `t/1`, and the line and words of each diagnostic.
fn load(iso: bool, consult: impl FnOnce(&mut Engine)) -> (String, Vec<(Severity, usize, String)>) {
    let output = crate::common::Capture::default();
    let mut engine = Engine::builder().iso(iso).partial_loads(true).output(output.clone()).build();
    consult(&mut engine);
    let found =
        engine.diagnostics().iter().map(|it| (it.severity(), it.line(), it.message().into())).collect();
    assert!(engine.query(SHOW).succeeds().unwrap());
    (output.text().trim_end().replace('\n', " "), found)
}

#[test]
fn every_way_to_save_a_file_loads_as_the_clean_one() {
    let path = scratch("saved").join("program.pl");
    for iso in [false, true] {
        let clean = load(iso, |engine| _ = engine.consult_str("program", CLEAN));
        let lines: Vec<usize> = clean.1.iter().map(|found| found.1).collect();
        assert!(clean.0.starts_with("'two lines' ") && lines.starts_with(&[9, 11]), "{clean:?}");
        assert!(iso || clean.0.ends_with("\"café\" 97 1 'one\\ntwo' 10 last"), "{clean:?}");
        for text in texts() {
            assert_eq!(load(iso, |engine| _ = engine.consult_str("program", &text)), clean, "{text:?}");
            let mut files = vec![text.clone().into_bytes()];
            if text.starts_with('\u{feff}') {
                files.extend([utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)]);
            }
            for bytes in files {
                fs::write(&path, bytes).unwrap();
                assert_eq!(load(iso, |engine| _ = engine.consult_file(&path)), clean, "{text:?}");
            }
        }
    }
}

#[test]
fn the_command_says_the_same_of_a_file_however_it_is_saved_and_loaded() {
    let folder = scratch("saved-command");
    let (path, messy) = (folder.join("mon café.pl"), texts().pop().unwrap());
    fs::write(folder.join("outer.pl"), ":- include('mon café').").unwrap();
    for how in [&["mon café.pl"][..], &["mon café"], &["outer"], &["-g", "consult('mon café')"]] {
        fs::write(&path, CLEAN).unwrap();
        let clean = run(pegboard(&folder).args(how).args(["-g", SHOW]));
        assert!(clean.1.ends_with("last\n") && clean.2.contains("mon café.pl:10"), "{clean:?}");
        for bytes in [messy.clone().into_bytes(), utf16(&messy, u16::to_le_bytes)] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(run(pegboard(&folder).args(how).args(["-g", SHOW])), clean);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, name) = (scratch("saved-name"), Path::new(std::ffi::OsStr::from_bytes(b"caf\xe9")));
    fs::create_dir(folder.join(name)).unwrap();
    fs::write(folder.join(name).join(name).with_extension("pl"), ":- include(inner).").unwrap();
    fs::write(folder.join(name).join("inner.pl"), ":- write(loaded).").unwrap();
    assert_eq!(run(pegboard(&folder).arg(name.join(name))), (Some(0), "loaded".into(), String::new()));
}

#[test]
fn a_binary_file_is_an_error() {
    let folder = scratch("saved-bytes");
    fs::write(folder.join("image.pl"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap();
    let (status, _, complaint) = run(pegboard(&folder).arg("image.pl"));
    assert!(status == Some(1) && complaint.contains("binary file, not text: line 3"), "{complaint}");
}

#[test]
fn a_slip_is_named_at_its_line_and_costs_no_other_clause() {
    use Severity::{Error, Warning};
    let cases = [
        ("t(1)\nt(2).", Error, 1, "full stop is missing", "2"),
        ("  t(1) :-\n    true\n  t(2).", Error, 2, "full stop is missing", "2"),
        ("t(1) :- true\n:- assertz(t(2)).", Error, 1, "full stop is missing", "2"),
        ("t(1),\nt(2).", Error, 1, "comma joins", "2"),
        ("t(1),\nt(2) :- true.", Error, 1, "comma joins", "2"),
        ("t(1) :-\n  true,\nt(2) :- true.", Error, 2, "comma joins", "2"),
        ("t(‘it's’).\nt(2).", Error, 1, "curly quote", "2"),
        ("t(1).\nt(“Go. Now”).", Error, 2, "curly quote", "1"),
        ("t('a).\nt('b').", Error, 1, "never closed", "b"),
        ("u :-\n  true,\nt(2).", Warning, 2, "comma joins", ""),
        ("u :- true,\n\nt(2).", Warning, 1, "comma joins", ""),
        ("u\n:- initialization(main).", Warning, 1, "full stop is missing", ""),
        ("t(1) :-\n  true.\n  u(2).", Warning, 2, "full stop ends the clause", "1"),
        ("t(1).\n/* a\nt(2).\n/* b */", Warning, 2, "not closed before", "1"),
    ];
    for (text, severity, line, words, answers) in cases {
        for before in ["", ":- char_conversion('&', ',')."] {
            for iso in [false, true] {
                let text = format!("{before}\n:- dynamic(t/1).\n{text}\nt(end).");
                let (loaded, found) = load(iso, |engine| _ = engine.consult_str("slip", &text));
                let is_named = matches!(&found[..], [it] if (it.0, it.1) == (severity, line + 2) && it.2.contains(words));
                assert!(is_named, "{text}: {found:?}");
                assert_eq!(loaded, format!("{answers} end").trim(), "{text}");
            }
        }
    }
    let unclosed = load(false, |engine| _ = engine.consult_str("slip", "t(1).\n/* a\nt(2)."));
    assert_eq!(unclosed, ("1".into(), vec![(Error, 2, "syntax error: this comment is never closed".into())]));
}

#[test]
fn unusual_layout_is_no_slip() {
    let text = "t(1)\n:- true.\nt(2) :-\ntrue,\ntrue.\nt(3) :- true,\ntrue.\n  t(4) :- true.\n\n    t(5).\n      t(6).
        % /*\n/* a /* b */\n:- dynamic u/1,\nv/1.\n:- if(true).\n  u(1).\n:- endif.";
    assert_eq!(
        load(false, |engine| engine.consult_str("odd", text).unwrap()),
        ("1 2 3 4 5 6".into(), vec![])
    );
}

#[test]
fn data_keeps_all_but_its_mark_and_the_ends_of_its_lines() {
    let folder = scratch("saved-data");
    fs::write(folder.join("data"), b"\xef\xbb\xbfa.\r\nb\xc3\xa9c\r\n").unwrap();
    for (goal, expected) in [
        (
            "open(data, read, S), read_line_to_string(S, A), read_line_to_string(S, B), X = A-B",
            "\"a.\"-\"béc\"",
        ),
        ("open(data, read, S), read_term(S, X, [])", "a"),
        ("open(data, read, S), get_char(S, X)", "a"),
        ("read_file_to_string(data, X, [])", "\"a.\\r\\nbéc\\r\\n\""),
        ("get_char(X)", "a"),
    ] {
        let input = File::open(folder.join("data")).unwrap();
        let outcome = run(pegboard(&folder).args(["-g", &format!("{goal}, writeq(X)")]).stdin(input));
        assert_eq!(outcome, (Some(0), expected.into(), String::new()), "{goal}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_is_never_silent() {
    let (folder, full) = (scratch("saved-full"), || File::create("/dev/full").unwrap());
    let is_told = |(status, _, complaint): Outcome| status == Some(2) && complaint.contains("No space left");
    for rest in ["true", "halt", "close(S)", "flush_output(S)", "sleep(0)", "sleep(0), close(S)"] {
        let goal = format!("open('/dev/full', write, S), write(S, a), {rest}");
        assert!(is_told(run(pegboard(&folder).args(["-g", &goal]))), "{goal}");
    }
    for goal in ["write(a)", "write(a), halt(0)", "write(a), sleep(0)", "at_halt(write(a))"] {
        assert!(is_told(run(pegboard(&folder).args(["-g", goal]).stdout(full()))), "{goal}");
    }
    assert!(is_told(run(pegboard(&folder).arg("--help").stdout(full()))));
    assert_eq!(run(pegboard(&folder).args(["-g", "write(user_error, a)"]).stderr(full())).0, Some(2));
    fs::write(folder.join("warns.pl"), ":- fail.").unwrap();
    assert_eq!(run(pegboard(&folder).arg("warns")).0, Some(0));
    assert_eq!(run(pegboard(&folder).arg("warns").stderr(full())).0, Some(1));
}
