//! E8M0.

use demifloat::{Rounding, e8m0};

use crate::common::inputs::{DIRECTIONS, all_codes};

#[test]
fn every_code_is_its_power_of_two() {
    for code in 0..u8::MAX {
        let (scale, power) = (e8m0::from_bits(code), f64::from(i32::from(code) - 127).exp2());
        assert_eq!([scale.to_f32().into(), scale.to_f64()], [power; 2]);
    }
    assert_eq!(e8m0::MIN.to_f32().to_bits(), 0x0040_0000);
    assert!(e8m0::NAN.to_f32().is_nan() && e8m0::NAN.to_f64().is_nan() && e8m0::NAN != e8m0::NAN);
}

#[test]
fn rounding_in_every_direction() {
    let powers: Vec<_> = (-127..=129).map(|power| f64::from(power).exp2()).collect();
    for x in all_codes()
        .flat_map(|high| [0, 1, 0xffff].map(|low| f32::from_bits(u32::from(high) << 16 | low)))
    {
        let magnitude = f64::from(x.abs()).min(powers[255]);
        let below = powers.partition_point(|&power| power <= magnitude).saturating_sub(1);
        let ratio = magnitude / powers[below];
        for rounding in DIRECTIONS {
            let up = match rounding {
                Rounding::TiesToEven => ratio > 1.5 || ratio == 1.5 && below % 2 == 1,
                Rounding::TiesToAway => ratio >= 1.5,
                Rounding::TowardPositive => ratio > 1.0,
                _ => false,
            };
            let code = (below + usize::from(up)).min(255) as u8;
            assert_eq!(e8m0::from_f32_or_nan(x, rounding).to_bits(), code, "{x:e} {rounding:?}");
            assert_eq!(
                e8m0::from_f32_with(x, rounding).to_bits(),
                if x.is_nan() { 255 } else { code.min(254) }
            );
        }
    }
}
