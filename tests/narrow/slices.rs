//! Slice conversion, at every level, against the scalars.

use demifloat::slice::Mode;
use demifloat::{Rounding, bf16, f16};

use crate::common::inputs::{DIRECTIONS, all_codes, rng};
use crate::for_types;
use crate::harness::{Nan, Number, check, check_values};

for_types! { all:
    impl Number for T {
        fn bits(self) -> u64 {
            self.to_bits().into()
        }

        fn with_bits(bits: u64) -> Self {
            // SAFETY: Any byte is a value. This one may have bits above the code.
            unsafe { std::mem::transmute::<u8, T>(bits as u8) }
        }
    }

    #[test]
    fn from_and_to_f32() {
        let mut rng = rng();
        let singles: Vec<_> = ORACLE.hard_f32().chain((0..50_000).map(|_| f32::from_bits(rng.u32(..)))).map(|x| [x]).collect();
        check("from f32", &singles, Nan::Exact, &|[x], _| T::from_f32(x), &|level, [x], out| level.convert(x, out));
        let bytes: Vec<_> = (0..256).map(|byte| [T::with_bits(byte)]).collect();
        check("to f32", &bytes, Nan::Any, &|[x], _| x.to_f32(), &|level, [x], out| level.convert(x, out));
        check_values("to f16", &bytes, Nan::Any, &|[x], _| f16::from(x), &|level, [x], out| level.convert(x, out));
        check_values("to bf16", &bytes, Nan::Any, &|[x], _| bf16::from(x), &|level, [x], out| level.convert(x, out));
    }

    /// The kernels read the low half of an `f32` only for whether it is zero.
    #[test]
    fn from_every_high_half() {
        let singles: Vec<_> = [0, 1, 4, 0x8000].iter().flat_map(|low| all_codes().map(move |high| [f32::from_bits(u32::from(high) << 16 | low)])).collect();
        check_values("by default", &singles, Nan::Exact, &|[x], _| T::from_f32(x), &|level, [x], out| level.convert(x, out));
        let brains: Vec<_> = all_codes().map(|code| [bf16::from_bits(code)]).collect();
        check_values("from bf16", &brains, Nan::Exact, &|[x], _| T::from_bf16(x), &|level, [x], out| level.convert(x, out));
    }
}

mod other_modes_and_types {
    use super::*;

    for_types!([f8e5m2 f8e4m3fnuz f4e2m1] {
        #[test]
        fn modes() {
            let singles: Vec<_> = ORACLE.hard_f32().map(|x| [x]).collect();
            for mode in DIRECTIONS.map(Mode::new).into_iter().chain([Mode::stochastic(5)]) {
                let saturates = ORACLE.beyond != crate::oracle::Beyond::Infinity;
                for (mode, saturate) in [(mode, saturates), (mode.saturating(), true), (mode.or_nan(), false)] {
                    let scalar = |[x]: [f32; 1], index| T::from_f64(ORACLE.round(x.into(), mode.rounding_at(index as u64), saturate));
                    check_values(&format!("{mode:?}"), &singles, Nan::Any, &scalar, &|level, [x], out| level.convert_with(x, out, mode));
                }
            }
        }

        #[test]
        fn f16_and_f64() {
            let halves: Vec<_> = all_codes().map(|code| [f16::from_bits(code)]).collect();
            check_values("from f16", &halves, Nan::Any, &|[x], _| T::from_f16(x), &|level, [x], out| level.convert(x, out));
            let doubles: Vec<_> = ORACLE.hard_f64().map(|x| [x]).collect();
            let scalar = |[x]: [f64; 1], _| T::from_f64_with(x, Rounding::TiesToEven);
            check_values("from f64", &doubles, Nan::Any, &scalar, &|level, [x], out| level.convert(x, out));
        }
    });
}
