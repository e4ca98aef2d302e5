//! A report that can be read survives being written, has no changes from itself, and brings no
//! markup into its page. Start from the stored report of `device-tests/tests/conformance`.
#![no_main]

use std::io::Write;

use demifloat_parity::conformance::{Changes, Report};

fn read(bytes: &[u8]) -> Option<Report> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    Report::read(file.path()).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(report) = read(bytes) else { return };
    let json = report.to_json();
    let again = read(json.as_bytes()).expect("a report that was just written");
    assert_eq!((again.to_json(), again.to_string()), (json.clone(), report.to_string()));
    match Changes::between(&report, &again) {
        Ok(changes) => assert!(changes.is_empty(), "{changes}"),
        Err(error) => assert!(report.runs.iter().all(|run| run.rows.is_empty()), "{error}"),
    }

    let mut marked = report;
    for run in &mut marked.runs {
        run.skipped.push("<blink>".into());
        for row in &mut run.rows {
            [&mut row.code, &mut row.method, &mut row.operation]
                .into_iter()
                .for_each(|text| *text += "<blink>");
        }
    }
    assert!(!marked.to_html().contains("<blink>"));
});
