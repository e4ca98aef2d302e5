//! Judging results that users computed themselves.

use std::time::Instant;

use anyhow::{Result, ensure};
use demifloat::Rounding;

use super::judge::{Rules, Sample, Tally};
use super::{Coverage, Expected, Report, Row, Run, Settings};
use crate::{Element, Kernel, MAX_ARITY, Op};

/// A type of result that [`compare_slices`] takes.
pub trait Float: Copy {
    /// Which type it is.
    const ELEMENT: Element;

    /// The bits of the value.
    fn pattern(self) -> u32;
}

macro_rules! floats {
    ($($type:ty = $element:ident),*) => {$(
        impl Float for $type {
            const ELEMENT: Element = Element::$element;

            fn pattern(self) -> u32 {
                self.to_bits().into()
            }
        }
    )*};
}
floats! {
    f32 = F32, demifloat::bf16 = Bf16, demifloat::f16 = F16,
    demifloat::f8e4m3fn = F8e4m3fn, demifloat::f8e5m2 = F8e5m2,
    demifloat::f8e4m3fnuz = F8e4m3fnuz, demifloat::f8e5m2fnuz = F8e5m2fnuz,
    demifloat::f6e2m3 = F6e2m3, demifloat::f6e3m2 = F6e3m2, demifloat::f4e2m1 = F4e2m1
}

/// Compares each of `actual` with the same element of `expected`, which may be of a wider type
/// and is then rounded to nearest. As in a conversion, a type with no infinity saturates.
///
/// Of `settings`, the profile and `allow_flush` count. OpenCL's and WGSL's limits depend on the
/// operation, which is unknown here.
pub fn compare_slices<T: Float>(
    actual: &[T],
    expected: &[impl Copy + Into<f64>],
    settings: &Settings,
) -> Result<Report> {
    settings.validate()?;
    let (lengths, started) = ([actual.len(), expected.len()], Instant::now());
    ensure!(lengths[0] == lengths[1], "{} results, but {} were expected", lengths[0], lengths[1]);
    ensure!(!actual.is_empty(), "the slices are empty, so nothing would be checked");
    let mut rules = Rules::new(
        &Expected::closure(T::ELEMENT, |[a]| a),
        false,
        settings.profile,
        settings.allow_flush,
    );
    rules.signature.arity = 0;
    let profile = settings.profile;
    ensure!(rules.covers(profile), "the {profile} profile has no limit for slices");

    let saturation = Kernel { format: T::ELEMENT, op: Op::FromF32 }.saturation();
    let mut tally = Tally::of(actual.len());
    for (position, (actual, &expected)) in (0..).zip(actual.iter().zip(expected)) {
        let (actual, unrounded) = (actual.pattern(), expected.into());
        let unrounded = saturation.map_or(unrounded, |layout| layout.saturate(unrounded));
        let expected = rules.output.encode(unrounded, Rounding::TiesToEven);
        let sample = Sample { position, operands: [0; MAX_ARITY], expected, actual };
        tally.record(&rules, sample, [0.0; MAX_ARITY], unrounded);
    }
    let (findings, plot) = tally.conclude(&rules);
    let row = Row {
        format: T::ELEMENT,
        operation: "slices".into(),
        method: "results".into(),
        code: String::new(),
        width: 1,
        coverage: Coverage::All,
        findings,
        plot,
    };
    let run = Run {
        device: None,
        setup_seconds: 0.0,
        sweep_seconds: started.elapsed().as_secs_f64(),
        skipped: Vec::new(),
        rows: vec![row],
    };
    Ok(Report::new(settings, vec![run]))
}

/// [`compare_slices`] as an assertion. It prints the report.
///
/// ```
/// use demifloat::bf16;
/// use demifloat_parity::conformance::{Profile, assert_slices};
///
/// let from_the_gpu = [bf16::from_bits(0x3eaa)];
/// assert_slices(&from_the_gpu, &[1.0 / 3.0], Profile::Ulps(1.0));
/// ```
///
/// # Panics
///
/// With the report if a result breaks the profile, or if the slices are empty or differ in length.
#[track_caller]
pub fn assert_slices<T: Float>(
    actual: &[T],
    expected: &[impl Copy + Into<f64>],
    settings: impl Into<Settings>,
) {
    Report::assert_passed(compare_slices(actual, expected, &settings.into()));
}
