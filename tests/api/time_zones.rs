//! What the grants let an engine learn of time zones.

#![cfg(feature = "time-zones")]

use std::fs;

use pegboard::{Engine, Error};

use crate::common::{build, scratch};

const OFFSET: &str = "catch(stamp_date_time(0, date(_, _, _, _, _, _, West, _, _), local), \
                      error(existence_error(time_zone, _), _), West = unknown)";

#[test]
fn each_engine_has_its_own_zone() -> Result<(), Error> {
    let mut tokyo = build(Engine::builder().allow_environment(true));
    assert!(tokyo.query("setenv('TZ', 'Asia/Tokyo')").succeeds()?);
    let mut lima = tokyo.fork();
    assert!(lima.query(&format!("setenv('TZ', 'America/Lima'), {OFFSET}, West == 18000")).succeeds()?);
    assert!(tokyo.query(&format!("{OFFSET}, West == -32400")).succeeds()?);
    Ok(())
}

#[test]
fn a_sandbox_stays_in_utc() -> Result<(), Error> {
    if std::env::var("TZ").as_deref() != Ok("JST-9") {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again
            .args(["--exact", "time_zones::a_sandbox_stays_in_utc"])
            .env("TZ", "JST-9")
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        return Ok(());
    }
    for (is_granted, west) in [(false, 0), (true, -32400)] {
        let mut engine = build(Engine::builder().allow_files(true).allow_environment(is_granted));
        assert!(engine.query(&format!("{OFFSET}, West == {west}")).succeeds()?);
    }
    Ok(())
}

#[test]
fn tz_names_a_file_only_with_the_grant_of_files() -> Result<(), Error> {
    // The first version of the format, with no transitions and one offset of an hour.
    let counts = [0_u32, 0, 0, 0, 1, 4].map(u32::to_be_bytes).concat();
    let rules = [b"TZif".as_slice(), &[0; 16], &counts, &3600_u32.to_be_bytes(), b"\0\0ONE\0"].concat();
    let file = scratch("time_zones").join("rules");
    fs::write(&file, rules).unwrap();
    for (is_granted, west) in [(false, "unknown"), (true, "-3600")] {
        let mut engine = build(Engine::builder().allow_environment(true).allow_files(is_granted));
        let query = format!("setenv('TZ', File), {OFFSET}, West == {west}");
        assert!(engine.query(&query).bind("File", file.to_str().unwrap()).succeeds()?);
    }
    Ok(())
}
