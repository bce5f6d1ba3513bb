//! What the command takes from the operating system: the time zone, files with several names, and memory.

use std::fs;
use std::process::{Command, Output, Stdio};

use crate::common::{project, scratch};
use crate::pegboard;

fn run(command: &mut Command, goal: &str) -> Output {
    command.args(["-g", goal, "-t", "halt"]).stdin(Stdio::null()).output().unwrap()
}

#[track_caller]
fn printed(command: &mut Command, goal: &str) -> String {
    let output = run(command, goal);
    assert!(output.status.success(), "{goal}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn local_time_follows_tz() {
    let show = "format_time(current_output, '%F %T %z %Z', 1690000000)";
    for (zone, expected) in [
        ("America/New_York", "2023-07-22 00:26:40 -0400 EDT"),
        (":Asia/Kolkata", "2023-07-22 09:56:40 +0530 IST"),
        ("CET-1CEST,M3.5.0,M10.5.0/3", "2023-07-22 06:26:40 +0200 CEST"),
        ("AAA5BBB", "2023-07-22 00:26:40 -0400 BBB"),
        ("", "2023-07-22 04:26:40 +0000 UTC"),
    ] {
        assert_eq!(printed(pegboard().env("TZ", zone), show), expected);
        assert_eq!(
            printed(pegboard().env("TZ", "JST-9"), &format!("setenv('TZ', '{zone}'), {show}")),
            expected
        );
    }
    for zone in ["Europe/Nowhere", "/dev/zero"] {
        let goal = format!("catch({show}, error(E, _), writeq(E))");
        assert_eq!(
            printed(pegboard().env("TZ", zone), &goal),
            format!("existence_error(time_zone,'{zone}')")
        );
    }
}

#[test]
fn a_date_without_an_offset_is_local() {
    for (date, expected) in [
        ("date(2023,7,5)", "date(2023,7,5)-1688529600.0"),
        ("date(2023,1,200,_,_,_,_,_,_)", "date(2023,1,200,0,0,0.0,14400,EDT,true)-1689739200.0"),
        // The clocks skip this time, and show the next one twice.
        ("date(2023,3,12,2,30,0,_,_,_)", "date(2023,3,12,2,30,0,14400,EDT,true)-1678606200.0"),
        ("date(2023,11,5,1,30,0,_,_,_)", "date(2023,11,5,1,30,0,18000,EST,false)-1699165800.0"),
        ("date(2023,11,5,1,30,0,_,_,true)", "date(2023,11,5,1,30,0,14400,EDT,true)-1699162200.0"),
        ("date(1970,1,1,0,0,0,_,'UTC',-)", "date(1970,1,1,0,0,0,0,UTC,-)-0.0"),
        ("date(33658,9,26,21,46,40,_,-,-)", "date(33658,9,26,21,46,40,14400,-,-)-1000000000000.0"),
        ("date(2023,7,5,0,0,0,_,'CET',_)", "local_time"),
    ] {
        let goal = format!(
            "D = {date}, catch((date_time_stamp(D, S), write(D-S)), error(domain_error(E, _), _), write(E))"
        );
        assert_eq!(printed(pegboard().env("TZ", "America/New_York"), &goal), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_file_survives_being_copied_or_moved_onto_another_of_its_names() {
    let folder = scratch("system-names");
    fs::write(folder.join("file"), "precious").unwrap();
    fs::create_dir(folder.join("inner")).unwrap();
    fs::hard_link(folder.join("file"), folder.join("hard")).unwrap();
    fs::hard_link(folder.join("file"), folder.join("inner/file")).unwrap();
    std::os::unix::fs::symlink("file", folder.join("soft")).unwrap();
    let goal = "forall(member(Name, [file, hard, soft, 'inner/file']),
                       ( same_file(file, Name), copy_file(file, Name), copy_file(Name, file),
                         catch((rename_file(Name, file), fail), error(permission_error(rename, file, Name), _), true) )),
                copy_file(file, inner),
                catch((copy_file(file, 'no/such'), fail), error(existence_error(file, 'no/such'), _), true)";
    printed(pegboard().current_dir(&folder), goal);
    assert_eq!(fs::read_to_string(folder.join("file")).unwrap(), "precious");
}

#[cfg(unix)]
#[test]
fn deleting_a_folder_spares_what_its_links_point_to() {
    let folder = scratch("system-links");
    for name in ["kept", "doomed"] {
        fs::create_dir(folder.join(name)).unwrap();
    }
    fs::write(folder.join("kept/file"), "precious").unwrap();
    for link in ["doomed/inner", "outer"] {
        std::os::unix::fs::symlink(folder.join("kept"), folder.join(link)).unwrap();
    }
    printed(pegboard().current_dir(&folder), "maplist(delete_directory_and_contents, [doomed, outer])");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.join("kept/file")).unwrap(), "precious");
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_text_is_not_given_as_another() {
    let (folder, name) = (scratch("system-bytes"), std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9"));
    fs::write(folder.join::<&std::ffi::OsStr>(name), "").unwrap();
    let goal =
        "forall(member(G, [directory_files('.', _), getenv('ODD', _)]), catch(G, error(E, _), writeln(E)))";
    let output = printed(pegboard().current_dir(&folder).env("ODD", name), goal);
    assert_eq!(output, "representation_error(encoding)\n".repeat(2));
}

#[test]
fn a_file_that_is_being_loaded_finds_names_beside_it() {
    let folder = scratch("system-beside");
    fs::create_dir(folder.join("inner")).unwrap();
    let find = "absolute_file_name(File, P, [access(read)]), read_file_to_string(P, S, []), write(S)";
    fs::write(folder.join("inner/main.pl"), format!(":- forall(member(File, [a, b]), ({find})).")).unwrap();
    for (name, text) in [("inner/a", "1"), ("a", "wrong"), ("b", "2")] {
        fs::write(folder.join(name), text).unwrap();
    }
    assert_eq!(printed(pegboard().current_dir(&folder).arg("inner/main.pl"), "true"), "12");
}

#[test]
fn the_options_of_tests_have_their_effect() {
    let folder = project("tests/command/system");
    let output = run(pegboard().current_dir(&folder).arg("options.plt"), "run_tests");
    let shown = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).concat();
    assert_eq!(shown, fs::read_to_string(folder.join("options.out")).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_resource_error() {
    for kilobytes in [60_000, 90_000, 130_000] {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit -v {kilobytes} && exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_pegboard"),
        ]);
        assert_eq!(printed(shell.arg(project("tests/command/system/fill.pl")), "main"), "done\n");
    }
}

#[test]
fn a_profile_names_the_predicates_that_took_the_time() {
    let folder = scratch("profile");
    let program = "main :- count(200), numlist(1, 20000, Xs), sorts(Xs), true.
        count(0) :- !.
        count(N) :- M is N - 1, count(M).
        sorts(Xs) :- forall(between(1, 100, _), msort(Xs, _)).";
    fs::write(folder.join("slow.pl"), program).unwrap();
    for tier in ["--native=off", "--native=always"] {
        let table = |options: &[&str], goal| {
            let output = run(pegboard().current_dir(&folder).args([tier, "slow.pl"]).args(options), goal);
            assert!(output.stdout.is_empty(), "{output:?}");
            String::from_utf8(output.stderr).unwrap()
        };
        let has_row = |table: &str, parts: &[&str]| {
            assert!(table.lines().any(|row| parts.iter().all(|part| row.contains(part))), "{table}");
        };
        has_row(&table(&[], "profile(count(20000000))"), &["count/1", "slow.pl:2"]);
        has_row(&table(&["--profile"], "main, halt"), &["sorts/1", "slow.pl:4", "mostly in msort/2"]);
        has_row(&table(&[], "catch(profile((main, throw(up))), up, true)"), &["sorts/1"]);
    }
}
