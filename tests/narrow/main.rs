//! The formats of a byte or less, their slices and their blocks.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "shared with the tests of the 16-bit slices")]
#[path = "../slices/fenced.rs"]
mod fenced;
#[allow(dead_code, reason = "shared with the tests of the 16-bit slices")]
#[path = "../slices/harness.rs"]
mod harness;

mod arithmetic;
mod block_oracle;
mod blocks;
mod conversions;
mod oracle;
mod scale;
mod slices;
mod text;

/// Makes a module of tests for each of the types, in which `T` is the type and `ORACLE` its oracle.
#[macro_export]
macro_rules! for_types {
    (all: $($item:item)*) => {
        $crate::for_types!([f8e4m3fn f8e5m2 f8e4m3fnuz f8e5m2fnuz f6e2m3 f6e3m2 f4e2m1] { $($item)* });
    };
    ([$($t:ident)*] $items:tt) => {$($crate::for_types!(@one $t $items);)*};
    (@one $t:ident { $($item:item)* }) => {
        mod $t {
            #[allow(unused_imports, reason = "some tests need nothing more")]
            use super::*;
            use $crate::oracle::$t as ORACLE;
            type T = demifloat::$t;
            $($item)*
        }
    };
}
