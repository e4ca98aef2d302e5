//! Results from users' own launches.

use demifloat::{bf16, f16};
use demifloat_parity::conformance::{Cause, Profile, assert_slices, compare_slices};

use crate::fake::findings;

#[test]
fn a_wider_reference_is_rounded_once_and_errors_are_measured_from_it() {
    let actual = [256.0, 258.0, 260.0, f32::NAN].map(bf16::from_f32);
    assert_slices(&actual, &[257.0, 257.000_000_001, 259.0, -f64::NAN], Profile::Exact);

    let expected = [257.5_f32, 258.0, 260.0, f32::NAN];
    let report = compare_slices(&actual, &expected, &Profile::Ulps(0.75).into()).unwrap();
    assert!(report.passed());
    assert_eq!(findings(&report).ulps, Some([-0.75; 2]));
    assert_eq!(findings(&report).main_cause(), Some(Cause::Truncation));
}

#[test]
#[should_panic(expected = "element 1 is 0x8000 (-0.0), not 0x0000 (0.0)")]
fn the_assertion_panics_with_the_report() {
    assert_slices(&[f16::ONE, -f16::ZERO], &[f16::ONE, f16::ZERO], Profile::Exact);
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    for (actual, expected, profile, cause) in [
        (&[1.0_f32][..], &[1.0, 2.0][..], Profile::Exact, "1 results, but 2 were expected"),
        (&[], &[], Profile::Exact, "the slices are empty"),
        (&[1.0], &[1.0], Profile::OpenCl, "has no limit"),
        (&[1.0], &[1.0], Profile::Ulps(f64::NAN), "a ULP limit is 0 or more"),
    ] {
        let error = compare_slices(actual, expected, &profile.into()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
