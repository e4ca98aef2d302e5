//! What counts as the same result.

/// The bits of a value, with all NaNs as one.
pub fn identity(x: f64) -> Option<u64> {
    (!x.is_nan()).then_some(x.to_bits())
}

/// Asserts that two values have the same bits, or are both NaN.
#[macro_export]
macro_rules! assert_identical {
    ($actual:expr, $expected:expr, $($context:tt)+) => {{
        let (actual, expected) = ($actual, $expected);
        assert!(
            $crate::common::tolerance::identity(actual.into()) == $crate::common::tolerance::identity(expected.into()),
            "{actual:?} is not {expected:?}: {}", format_args!($($context)+)
        );
    }};
}
