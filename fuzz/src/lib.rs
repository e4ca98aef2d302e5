//! What the fuzz targets share: the oracle of the tests, and the reading of inputs.

#[path = "../../tests/common/mod.rs"]
pub mod common;
pub mod narrow;

pub use common::oracle;
use demifloat::Rounding;

/// A slice that ends with its allocation, where AddressSanitizer sees a stray access.
pub fn at_offset<T: Copy + Default>(offset: u8, values: impl Iterator<Item = T>) -> Box<[T]> {
    std::iter::repeat_n(T::default(), offset.into()).chain(values).collect()
}

/// Runs the block for each 16-bit type, as `$t`, with its oracle.
#[macro_export]
macro_rules! for_wide_types {
    ($t:ident, $oracle:ident, $block:block) => {{
        type $t = demifloat::f16;
        let $oracle = &*$crate::oracle::F16;
        $block
    }
    {
        type $t = demifloat::bf16;
        let $oracle = &*$crate::oracle::BF16;
        $block
    }};
}

pub fn rounding(choice: u8, random: u32) -> Rounding {
    match choice % 6 {
        0 => Rounding::TiesToEven,
        1 => Rounding::TiesToAway,
        2 => Rounding::TowardZero,
        3 => Rounding::TowardPositive,
        4 => Rounding::TowardNegative,
        _ => Rounding::Stochastic(random),
    }
}

/// A sum is the same at every level, and within the documented bound.
pub fn check_sum([actual, at_best_level]: [f32; 2], terms: impl Iterator<Item = f64> + Clone) {
    assert_identical!(actual, at_best_level, "between levels");
    let (sum, magnitudes): (f64, f64) = (terms.clone().sum(), terms.map(f64::abs).sum());
    let bound = magnitudes * 40.0 / f64::from(1 << 24);
    if sum.is_finite() {
        assert!(
            ((sum - bound) as f32..=(sum + bound) as f32).contains(&actual),
            "{actual} is not {sum}"
        );
    } else {
        assert_identical!(actual, sum, "the sum");
    }
}
