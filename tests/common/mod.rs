//! What the test programs share. Nothing here calls the code under test for an expected value.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod inputs;
pub mod oracle;
pub mod tolerance;

/// Makes a module of tests for each type, in which `T` is the type and `ORACLE` its oracle.
#[macro_export]
macro_rules! for_both_types {
    ($($item:item)*) => {
        mod f16 {
            use super::*;
            use $crate::common::oracle::F16 as ORACLE;
            type T = demifloat::f16;
            $($item)*
        }

        mod bf16 {
            use super::*;
            use $crate::common::oracle::BF16 as ORACLE;
            type T = demifloat::bf16;
            $($item)*
        }
    };
}
