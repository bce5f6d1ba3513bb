//! Bytes as text: nothing is guessed, and bad bytes are an error that says what to do.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::common::scratch;

struct Folder(PathBuf);

impl Folder {
    fn with(name: &str, files: &[(&str, &[u8])]) -> Folder {
        let folder = scratch(name);
        fs::write(folder.join("input"), "").unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
        Folder(folder)
    }

    /// The output and the complaints of the command, which reads the file `input`.
    fn run(&self, args: &[&str]) -> (String, String) {
        let input = File::open(self.0.join("input")).unwrap();
        let output = crate::pegboard().current_dir(&self.0).args(args).stdin(input).output().unwrap();
        assert_eq!(output.status.success(), output.stderr.is_empty(), "{output:?}");
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    fn goal(&self, goal: &str) -> (String, String) {
        self.run(&["-g", goal, "-t", "halt"])
    }

    /// What a goal prints, with no complaint.
    fn prints(&self, goal: &str) -> String {
        let (output, complaint) = self.goal(goal);
        assert_eq!(complaint, "", "{goal}");
        output
    }
}

const SHOW: &str = "findall(X, t(X), L), writeq(L)";

#[test]
fn bad_bytes_in_a_program_cost_their_clause_unless_they_are_in_a_comment() {
    let program = b"% caf\xe9\r\nt('\xc3\xa9'). /* \xff */\nt('\xef\xbf\xbd' /* \xe9 */).\n\
        t('caf\xe9').\nt(X) :- X = caf\xe9.\nt(0'\xe9).\nt(last). % \xe9";
    let folder = Folder::with("bad-program", &[("p.pl", program)]);
    let (output, complaint) = folder.goal(&format!("consult(p), {SHOW}"));
    assert_eq!(output, "[é,\u{fffd},last]");
    for complaint in [complaint, folder.run(&["--check", "p.pl"]).1, folder.run(&["--expand", "p.pl"]).1] {
        assert_eq!(complaint.matches("error:").count(), 2 * 3, "{complaint}");
        for part in ["p.pl:4:7", "p.pl:5:16", "p.pl:6:5", "not UTF-8", ":- encoding(windows_1252)."] {
            assert!(complaint.contains(part), "{part}: {complaint}");
        }
    }
}

#[test]
fn a_directive_names_the_encoding_of_the_rest_and_of_what_that_includes() {
    let program = b"#!/usr/bin/env p\xe9gboard\r\n% \xe9\xc3\xa9\r\nt('\xc3\xa9').\r\n\
        :- encoding(windows_1252). % \xe9\r\nt('\x80\xe9').\r\n:- include(part).\r\n:- use_module(own).\r\n\
        t(X) :- part(X) ; own(X).\r\n:- encoding(iso_latin_1).\r\nt('\x80').\r\n\
        t('\xe9').\n:- encoding(utf8).\nt('\xcf\x80').";
    let files: [(&str, &[u8]); 3] = [
        ("p.pl", program),
        ("part.pl", b"part(\xe0).\n:- encoding(utf8).\npart(\xc3\xa0)."),
        ("own.pl", b":- module(own, [own/1]).\nown(\xc3\xb6)."),
    ];
    let (folder, all) = (Folder::with("named-program", &files), "[é,'€é',à,à,ö,'\\x80\\',é,π]");
    assert_eq!(folder.prints(&format!("consult(p), {SHOW}")), all);
    assert_eq!(folder.run(&["--check", "p.pl"]), Default::default());
    let (reading, complaint) = folder.run(&["--expand", "p.pl"]);
    assert_eq!(complaint, "");
    fs::write(folder.0.join("reading.pl"), reading).unwrap();
    assert_eq!(folder.prints(&format!("consult(reading), {SHOW}")), all);
}

#[test]
fn an_encoding_that_cannot_hold_is_refused() {
    let folder =
        Folder::with("refused", &[("a.pl", b":- encoding(ebcdic)."), ("b.pl", b":- encoding(utf16le).")]);
    assert!(folder.goal("consult(a)").1.contains("expected encoding, found ebcdic"));
    assert!(folder.goal("consult(b)").1.contains("not written in it"));
    assert!(folder.goal("encoding(utf8)").1.contains("no file is being read"));
}

#[test]
fn load_files_takes_an_encoding_and_a_stream() {
    let files: [(&str, &[u8]); 3] = [
        ("old.pl", b"t(caf\xe9)."),
        ("named.pl", b"skipped.\n:- encoding(windows_1252).\nt(caf\xe9)."),
        ("m.pl", b":- module(m, [t/1, u/0]).\nt(caf\xe9).\nu."),
    ];
    let folder = Folder::with("load-options", &files);
    for goal in [
        "load_files(old, [encoding(windows_1252)])",
        "load_files(old, [encoding(iso_latin_1)]), open('old.pl', append, S), nl(S), close(S),
         set_prolog_flag(verbose, silent), make",
        "load_files(m, [encoding(iso_latin_1), imports([t/1])]), \\+ catch(u, _, fail)",
        "open('old.pl', read, S, [encoding(iso_latin_1)]), load_files(any, [stream(S)]), at_end_of_stream(S)",
        "open('named.pl', read, S), read(S, skipped), load_files(any, [stream(S)])",
        "open('m.pl', read, S), load_files(any, [stream(S), encoding(iso_latin_1), imports([t/1])]),
         \\+ catch(u, _, fail)",
        "forall(member(T, ['t(old).', 't(café).']), (open_string(T, S), load_files(any, [stream(S)])))",
    ] {
        assert_eq!(folder.prints(&format!("{goal}, {SHOW}")), "[café]", "{goal}");
    }
}

#[test]
fn a_stream_cannot_replace_the_file_of_a_host() {
    let mut engine = pegboard::Engine::new();
    engine.consult_str("policy", "deny(all).").unwrap();
    let goal = "open_string('t(1).', S), load_files(policy, [stream(S)]), t(1), deny(all)";
    assert!(engine.query(goal).succeeds().unwrap());
}

#[test]
fn a_report_quotes_the_decoded_text() {
    let program = b":- encoding(windows_1252).\r\rt(\x80) :- atom_length(_, _), t(caf\xe9).";
    let folder = Folder::with("excerpt", &[("p.pl", program)]);
    let complaint = folder.goal("consult(p), delete_file('p.pl'), t(_)").1;
    assert!(complaint.contains("3 | t(€) :- atom_length(_, _), t(café)."), "{complaint}");
}

#[test]
fn bad_bytes_in_data_are_an_error_with_their_place() {
    let data = b"a.\n'b\xe9'.\nc.\n";
    let folder = Folder::with("bad-data", &[("data", data), ("input", data)]);
    for goal in [
        "read_file_to_string(data, _, [])",
        "read_file_to_codes(data, _, [])",
        "read_file_to_terms(data, _, [syntax_errors(quiet)])",
        "phrase_from_file([], data)",
        "open(data, read, S), repeat, get_char(S, end_of_file)",
        "open(data, read, S), read_string(S, 5, _), peek_char(S, _)",
        "open(data, read, S), peek_string(S, 9, _)",
        "open(data, read, S), repeat, read_line_to_string(S, end_of_file)",
        "open(data, read, S), open_null_stream(Out), copy_stream_data(S, Out)",
    ] {
        let complaint = folder.goal(goal).1;
        assert!(
            complaint.contains("data:2:3: this file is not UTF-8; name its encoding"),
            "{goal}: {complaint}"
        );
        assert!(complaint.contains("encoding(windows_1252)"), "{complaint}");
    }
    assert!(folder.goal("read(_), read(_)").1.contains("line 2, column 3: this input is not UTF-8"));
    for (read, next) in [("read", "c"), ("read_line_to_string", "\"c.\"")] {
        let caught = format!("catch({read}(S, _), error(representation_error(character), _), write(!))");
        let goal = format!("S = user_input, {read}(S, _), {caught}, {read}(S, X), writeq(X)");
        assert_eq!(folder.prints(&goal), format!("!{next}"));
    }
    assert_eq!(
        folder.prints("set_stream(user_input, encoding(windows_1252)), read(_), read(X), write(X)"),
        "bé"
    );
}

#[test]
fn data_is_read_as_its_mark_or_its_named_encoding_says() {
    let files: [(&str, &[u8]); 3] = [
        ("terms", b"% \xe9\nf(/* \xff */ '\xef\xbf\xbd'). % \xe9"),
        ("byte", b"\x80"),
        ("input", b"\xff\xfe\xe9\0"),
    ];
    let folder = Folder::with("good-data", &files);
    assert_eq!(folder.prints("read_file_to_terms(terms, X, []), write(X)"), "[f(\u{fffd})]");
    assert_eq!(folder.prints("read_line_to_string(user_input, X), write(X)"), "é");
    let codes = |name| format!("read_file_to_codes(byte, X, [encoding({name})]), write(X)");
    assert_eq!(folder.prints(&codes("windows_1252")), "[8364]");
    assert_eq!(folder.prints(&codes("iso_latin_1")), "[128]");
    assert!(folder.goal(&codes("ascii")).1.contains("not ASCII"));
}

#[test]
fn the_standard_dialect_gives_the_place_of_bad_bytes_too() {
    let folder = Folder::with("bad-iso", &[("input", b"\xe9")]);
    assert!(
        folder.run(&["--iso", "-g", "get_char(_)"]).1.contains("line 1, column 1: this input is not UTF-8")
    );
}

#[test]
#[cfg(unix)]
fn a_new_file_gets_the_permissions_that_are_asked_for() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with("permissions", &[]);
    folder.prints("open(a, write, _, [create([read])]), open(b, write, _, [create([default, execute])])");
    let of_owner = |name| fs::metadata(folder.0.join(name)).unwrap().permissions().mode() & 0o700;
    assert_eq!((of_owner("a"), of_owner("b")), (0o400, 0o700));
}

#[test]
fn a_stream_can_outlast_a_query_that_is_stopped() {
    let mut engine = pegboard::Engine::new();
    engine.set_limits(pegboard::Limits::default().inferences(100_000));
    let open = "open_null_stream(A), set_stream(A, alias(a)), set_stream(a, close_on_abort(false)),
        open_null_stream(B), set_stream(B, alias(b)), repeat, fail";
    assert!(engine.query(open).succeeds().is_err());
    assert!(engine.query("is_stream(a), \\+ is_stream(b)").succeeds().unwrap());
}
