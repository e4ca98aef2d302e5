//! The integrations of the formats of a byte or less, on every code.

use arbitrary::Unstructured;
use demifloat::strategy::finite;
use demifloat::{DemiFloat, e8m0, f4e2m1, f8e4m3fn, f8e4m3fnuz, f8e5m2};
use nalgebra::Vector2;
use num_traits::{AsPrimitive, Bounded, FromPrimitive, MulAdd};
use proptest::prelude::any;
use rand::distr::{Distribution, Uniform};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rkyv::rancor::Error;
use zerocopy::FromBytes;

use crate::generators::draws;
use crate::serde::{Plain, json, postcard, through_all};

macro_rules! for_types {
    ($($t:ident)*) => {$(
        mod $t {
            use super::*;
            type T = demifloat::$t;

            fn codes() -> Vec<u8> {
                (0..1 << T::FORMAT.bits()).map(|code: u16| code as u8).collect()
            }

            fn values() -> Vec<T> {
                codes().into_iter().map(T::from_bits).collect()
            }

            fn bits(values: &[T]) -> Vec<u8> {
                values.iter().map(|x| x.to_bits()).collect()
            }

            #[test]
            fn every_code_is_stored_and_comes_back() -> Result<(), Error> {
                for Plain::<Vec<T>> { values } in through_all(&Plain { values: values() }) {
                    assert_eq!(bits(&values), codes());
                }
                let archive = rkyv::to_bytes::<Error>(&values())?;
                assert_eq!(bits(&rkyv::from_bytes::<Vec<T>, Error>(&archive)?), codes());
                Ok(())
            }

            #[test]
            fn any_byte_is_the_value_of_its_low_bits() {
                let bytes: Vec<u8> = (0..=255).collect();
                let expected: Vec<u8> = codes().into_iter().cycle().take(256).collect();
                assert_eq!(bits(bytemuck::cast_slice(&bytes)), expected);
                assert_eq!(bits(<[T]>::ref_from_bytes(&bytes).expect("aligned")), expected);
                let mut source = Unstructured::new(&bytes);
                assert!(expected.iter().all(|&code| source.arbitrary().map(T::to_bits) == Ok(code)));
            }

            #[test]
            fn generic_arithmetic() {
                let [one, two, four] = [1, 2, 4].map(T::from_u8);
                assert_eq!(Vector2::new(one, two).dot(&Vector2::new(two, one)), four);
                assert_eq!(MulAdd::mul_add(two, one, two), four);
                assert_eq!([num_traits::cast(2u128), Some(2.01f64.as_())], [Some(two); 2]);
                assert_eq!(<T as Bounded>::max_value(), T::MAX);
                assert_eq!(<T as FromPrimitive>::from_f32(f32::NAN).is_some(), T::FORMAT.has_nan());
                approx::assert_ulps_eq!(two, two.next_up(), epsilon = T::ZERO, max_ulps = 1);
                approx::assert_ulps_ne!(two, four, epsilon = T::ZERO, max_ulps = 1);
            }

            #[test]
            fn random_values_keep_their_ranges() {
                let mut rng = SmallRng::seed_from_u64(1);
                assert!((0..1000).all(|_| (T::ZERO..T::ONE).contains(&rng.random::<T>())));
                let ends = || values().into_iter().filter(|x| x.is_finite());
                for (low, high) in ends().flat_map(|low| ends().map(move |high| (low, high))) {
                    let draw = Uniform::new(low, high).map(|range| range.sample(&mut rng));
                    assert_eq!(draw.ok().map(|x| low <= x && x < high), (low < high).then_some(true), "{low} {high}");
                }
                let drawn = draws(finite::<T>());
                assert!(drawn.iter().all(|x| x.is_finite()) && drawn.contains(&T::MIN));
                assert_eq!(draws(any::<T>()).iter().any(|x| x.is_nan()), T::FORMAT.has_nan());
            }
        }
    )*};
}

mod every_type {
    use super::*;
    for_types!(f8e4m3fn f8e5m2 f8e4m3fnuz f8e5m2fnuz f6e2m3 f6e3m2 f4e2m1);
}

/// What has been written must open in every later release: never change these.
#[test]
fn the_stored_forms() {
    assert_eq!(json(&[0x1d, 0x7e, 0xff].map(f8e4m3fn::from_bits)), r#"[0.1,448.0,"-NaN"]"#);
    assert_eq!(json(&[0xfc, 0x7d].map(f8e5m2::from_bits)), r#"["-inf","NaN(0x1)"]"#);
    assert_eq!(json(&f8e4m3fnuz::NAN), r#""NaN""#);
    assert_eq!(postcard(&f4e2m1::MIN), [0x0f]);
}

#[test]
fn a_format_without_nan_refuses_to_read_one() {
    assert!(serde_json::from_str::<f4e2m1>(r#""NaN""#).is_err());
    let error = toml::from_str::<Plain<f4e2m1>>("values = nan").err().expect("an error");
    assert!(error.to_string().contains("the format has no NaN"), "{error}");
}

#[test]
fn scales_are_read_in_place() {
    assert_eq!(bytemuck::cast_slice::<u8, e8m0>(&[127]), [e8m0::ONE]);
    assert_eq!(e8m0::read_from_bytes(&[128]).map(e8m0::to_f32).ok(), Some(2.0));
}
