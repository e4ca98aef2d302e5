//! Agreement with `half` wherever that is right: from `f32`, and in single operations.

use crate::assert_identical;
use crate::common::{inputs, oracle};

macro_rules! agrees {
    ($t:ident, $oracle:expr) => {
        #[test]
        fn $t() {
            for x in inputs::f32_near_boundaries(&$oracle) {
                assert_eq!(
                    demifloat::$t::from_f32(x).to_bits(),
                    half::$t::from_f32(x).to_bits(),
                    "{x:e}"
                );
            }
            for (a, b) in inputs::code_pairs(&$oracle, 200_000) {
                let ([x, y], [u, v]) =
                    ([a, b].map(demifloat::$t::from_bits), [a, b].map(half::$t::from_bits));
                for (own, theirs) in [x, x + y, x - y, x * y, x / y, x % y].into_iter().zip([
                    u,
                    u + v,
                    u - v,
                    u * v,
                    u / v,
                    u % v,
                ]) {
                    assert_identical!(own, theirs, "{a:#x} {b:#x}");
                }
                assert_eq!(
                    (x.partial_cmp(&y), x.total_cmp(&y), x.classify()),
                    (u.partial_cmp(&v), u.total_cmp(&v), u.classify())
                );
            }
        }
    };
}
agrees!(f16, oracle::F16);
agrees!(bf16, oracle::BF16);
