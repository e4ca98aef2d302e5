//! JSON, the page, and changes between reports.

use demifloat_parity::Element::F16;
use demifloat_parity::Op;
use demifloat_parity::conformance::{Cause, Changes, Expected, Group, Profile, Report, Settings};

use crate::fake::{Fake, Function};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/version-1.json");

/// Negation that is wrong for 3 and for one NaN.
const FAULTY: Function = |[a, ..]| match a {
    0x4200 => Ok(0xc202),
    0x7c01 => Ok(0xfc00),
    _ => Ok(a ^ 0x8000),
};

fn negate(function: Function, settings: impl Into<Settings>) -> Report {
    Fake::new(function).check(&Expected::op(F16, Op::Neg), settings).unwrap()
}

#[test]
fn version_1_is_written_and_read_as_it_was() {
    let mut report = negate(FAULTY, Settings { seed: 7, ..Profile::Ulps(1.5).into() });
    (report.runs[0].setup_seconds, report.runs[0].sweep_seconds) = (0.5, 0.25);
    report.tool = report.tool.replace(env!("CARGO_PKG_VERSION"), "0.1.0");
    let stored = std::fs::read_to_string(STORED).unwrap();
    assert!(report.to_json().lines().eq(stored.lines()), "{}", report.to_json());
    assert_eq!(Report::read(STORED).unwrap().to_string(), report.to_string());
}

/// Fingerprints depend on the order of the inputs, so a new sample needs a new version.
#[test]
fn version_1_has_the_same_sample_as_ever() {
    let fingerprints = [Op::FromF32, Op::Div, Op::Fma].map(|op| {
        let report =
            Fake::new(|[a, ..]| Ok(a & 0xffff)).check(&Expected::op(F16, op), Profile::Exact);
        crate::fake::findings(&report.unwrap()).fingerprint.clone()
    });
    assert_eq!(fingerprints, ["1e3afef2f750e53d", "d629f4b60066e6f0", "93b070a5603f18b2"]);
}

#[test]
fn changes_show_even_where_the_counts_stay() {
    let old = negate(FAULTY, Profile::Exact);
    let changes = |new| Changes::between(&old, &new);
    assert!(changes(negate(FAULTY, Profile::Wgsl)).unwrap().is_empty());

    let mended = changes(negate(|[a, ..]| Ok(a ^ 0x8000), Profile::Exact)).unwrap();
    let text = mended.to_string();
    assert!(!mended.is_empty());
    assert!(text.contains("2 of 65,536 differ") && text.contains("0 of 65,536 differ"), "{text}");

    let moved: Function = |x| if x[0] == 0x7c01 { Ok(0x7c00) } else { FAULTY(x) };
    let text = changes(negate(moved, Profile::Exact)).unwrap().to_string();
    assert!(text.contains("with other results") && text.ends_with("CHANGED"), "{text}");

    let mut fewer = old.clone();
    fewer.runs.clear();
    assert!(changes(fewer).unwrap().to_string().contains("absent"));
    let reseeded = changes(negate(FAULTY, Settings { seed: 1, ..Settings::default() }));
    assert!(reseeded.err().unwrap().to_string().contains("different inputs"));
}

#[test]
fn names_stay_text_in_the_page() {
    let name = "\"><script>a & b</script>";
    let mut report = negate(FAULTY, Profile::Exact);
    let run = &mut report.runs[0];
    let device = run.device.as_mut().unwrap();
    for text in [&mut device.id, &mut device.name, &mut device.driver, &mut run.rows[0].code] {
        *text = name.into();
    }
    let page = report.to_html();
    assert!(page.contains("&quot;&gt;&lt;script&gt;a &amp; b&lt;/script&gt;"));
    for foreign in ["<script", "http", "src=", "url("] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

#[test]
fn plots_put_an_error_where_its_input_is() {
    // 3.0 is in cell 194 of 256, and 2 units are the top of the scale.
    let curve = negate(FAULTY, Profile::Exact).to_html();
    assert!(curve.contains(r#"<path class="upto4" d="M286.5 163.0h1.25V161.0H286.5">"#), "{curve}");
    assert!(curve.contains(r#"<path class="unbounded" d="M359 "#), "{curve}");

    // (1, -Inf) is in column 47 and row 0 of 64.
    let device = Fake::new(|[a, b, _]| {
        Ok(if [a, b] == [0x3c00, 0xfc00] { 0 } else { a & 0x7fff | b & 0x8000 })
    });
    let map = device.check(&Expected::op(F16, Op::Copysign), Profile::Exact).unwrap().to_html();
    assert!(map.contains(r#"<path class="beyond" d="M279 170.0h5V167.5H279">"#), "{map}");
}

#[test]
fn changes_name_an_updated_driver_and_tool() {
    let old = negate(FAULTY, Profile::Exact);
    let mut new = Report { tool: "a later tool".into(), ..old.clone() };
    new.runs[0].device.as_mut().unwrap().driver = "2.0".into();
    let text = Changes::between(&old, &new).unwrap().to_string();
    for part in [&old.tool, "a later tool", "; 1.0)", "; 2.0)", "SAME"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_file_with_the_largest_counts_can_be_shown() {
    let mut report = negate(FAULTY, Profile::Exact);
    let row = &mut report.runs[0].rows[0];
    (row.width, row.findings.checked) = (usize::MAX, u64::MAX);
    let group = Group { count: u64::MAX, worst: None };
    row.findings.causes = [Cause::Inaccuracy, Cause::Truncation].map(|x| (x, group.clone())).into();
    assert_eq!(row.findings.main_cause(), Some(Cause::Inaccuracy));
    report.runs[0].rows.extend_from_within(..);
    assert!(report.to_string().contains("over 18,446,744,073,709,551,615 inputs"));
}
