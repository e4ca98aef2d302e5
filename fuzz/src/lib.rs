//! What the fuzz targets share: the oracle of the tests, and the reading of inputs.

#[path = "../../tests/common/oracle.rs"]
pub mod oracle;
#[path = "../../tests/common/tolerance.rs"]
pub mod tolerance;

use demifloat::Rounding;

/// Where `assert_identical!` looks.
pub mod common {
    pub use super::tolerance;
}

/// Runs the block for each 16-bit type, as `$t`, with its oracle.
#[macro_export]
macro_rules! for_both_types {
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
