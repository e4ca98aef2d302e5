//! The oracles of the formats of a byte or less.

#[path = "../../tests/narrow/block_oracle.rs"]
pub mod block_oracle;
#[path = "../../tests/narrow/oracle.rs"]
pub mod oracle;

/// Runs the block for each narrow type, as `$t`, with its oracle.
#[macro_export]
macro_rules! for_narrow_types {
    ($t:ident, $oracle:ident, $block:block) => {
        $crate::for_narrow_types!($t, $oracle, $block, f8e4m3fn f8e5m2 f8e4m3fnuz f8e5m2fnuz f6e2m3 f6e3m2 f4e2m1)
    };
    ($t:ident, $oracle:ident, $block:block, $($name:ident)*) => {$({
        type $t = demifloat::$name;
        let $oracle = &*$crate::narrow::oracle::$name;
        $block
    })*};
}
