//! The survey on real devices.

use demifloat_parity::conformance::{Coverage, Filter, Method, Profile, Report, Settings, survey};
use demifloat_parity::device::{Inventory, Selection};
use demifloat_parity::{Element, Op, ProgressBar};

use crate::command::Folder;
use crate::fake::Fake;

fn run(filter: &Filter, settings: &Settings) -> Report {
    let devices = Inventory::discover().select(&Selection::default()).unwrap();
    survey(&devices, filter, settings, &ProgressBar::hidden()).unwrap()
}

/// An expression under the wrong operation would break the bounds. Width 3 has the most to get wrong.
#[test]
fn every_wgsl_expression_is_within_wgsls_bounds() {
    let settings = Settings { stride: 31, ..Profile::Wgsl.into() };
    let report = run(&Filter { width: Some(3), ..Filter::default() }, &settings);
    let run = &report.runs[0];
    assert!(run.rows.len() > 100, "{report}");
    assert!(run.rows.iter().all(|row| row.findings.violations_of(Profile::Wgsl).is_some()));
    // A GPU is free to fail: that is what the survey is for.
    assert!(report.passed() || !run.device.as_ref().unwrap().software, "{report}");
}

#[test]
fn every_width_sees_every_input_and_gets_its_own_lane() {
    let report = run(&Filter { op: Some(Op::Floor), ..Filter::default() }, &Profile::Wgsl.into());
    assert!(report.passed(), "{report}");
    for run in &report.runs {
        assert!(run.rows.iter().any(|row| row.width == 2));
        assert!(
            run.rows
                .iter()
                .all(|row| (row.coverage, row.findings.checked) == (Coverage::All, 65_536))
        );
    }
}

#[test]
fn shards_add_up_to_the_whole() {
    let filter = Filter {
        format: Some(Element::Bf16),
        op: Some(Op::Fma),
        width: Some(1),
        method: Some(Method::ThroughF32),
    };
    let totals = |shard: &str| {
        let settings =
            Settings { shard: shard.parse().ok(), samples: Some(4_000_000), ..Settings::default() };
        let report = run(&filter, &settings);
        let found = crate::fake::findings(&report);
        [found.checked, found.different, u64::from_str_radix(&found.fingerprint, 16).unwrap()]
    };
    let whole = totals("1/1");
    // There are three launches, which four shards must cut up.
    for count in [2, 4] {
        let parts: Vec<_> = (1..=count).map(|index| totals(&format!("{index}/{count}"))).collect();
        assert!(parts.iter().all(|part| part[1] > 0), "rounding twice is wrong for some triples");
        let sum = |i: usize| parts.iter().fold(0_u64, |sum, part| sum.wrapping_add(part[i]));
        assert_eq!([0, 1, 2].map(sum), whole);
    }
}

#[test]
fn what_a_device_lacks_is_named() {
    let device = Fake::new(|[a, ..]| Ok(a ^ 0x8000));
    let negation = Filter { op: Some(Op::Neg), ..Filter::default() };
    let run =
        |filter| survey(&[device.leaked()], filter, &Settings::default(), &ProgressBar::hidden());
    let report = run(&negation).unwrap().to_string();
    assert!(report.contains("Not all was measured: fake:0 lacks WGSL's f16 extension"), "{report}");
    let error = run(&Filter { method: Some(Method::Native), ..negation.clone() }).unwrap_err();
    assert!(error.to_string().contains("lacks WGSL's f16 extension"), "{error}");
}

#[test]
fn step_can_be_asked_for() {
    Folder::with(&[]).expect("survey --op step --width 1 --quick --profile wgsl", 0, "step(a, b)");
}

#[test]
fn a_device_with_nothing_to_run_keeps_its_reasons_beside_another() {
    let [lacking, mut able] = [(); 2].map(|()| Fake::new(|[a, ..]| Ok(a ^ 0x8000)));
    able.has_extensions = true;
    let filter = Filter { op: Some(Op::Neg), method: Some(Method::Native), ..Filter::default() };
    let report = survey(
        &[lacking.leaked(), able.leaked()],
        &filter,
        &Settings::default(),
        &ProgressBar::hidden(),
    );
    let report = report.unwrap();
    assert!(report.passed() && !report.to_string().contains("FAIL"), "{report}");
    for text in [report.to_string(), report.to_json(), report.to_html()] {
        assert!(text.contains("fake:0 lacks WGSL's f16 extension"), "{text}");
    }
}
