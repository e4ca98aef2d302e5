//! Strategies for `proptest`. A third of their values are edges: the zeros, the ends of the
//! subnormal and normal ranges, 1, the ends of the range asked for, and their neighbours.
//! Failures shrink toward zero.
//!
//! `any::<f16>()` and `any::<bf16>()` give the infinities and NaNs too.
//!
//! ```
//! use demifloat::bf16;
//! use proptest::prelude::*;
//!
//! proptest!(|(x in any::<bf16>())| prop_assert_eq!(x.relu().is_nan(), x.is_nan()));
//! ```

use core::ops::RangeInclusive;
use std::vec::Vec;

use proptest::prelude::*;
use proptest::sample::select;

use crate::DemiFloat;

/// Finite values.
///
/// ```
/// use demifloat::{f16, strategy::finite};
/// use proptest::prelude::*;
///
/// proptest!(|(x in finite::<f16>())| prop_assert_eq!(x - x, f16::ZERO));
/// ```
pub fn finite<T: DemiFloat>() -> BoxedStrategy<T> {
    range(-T::MAX..=T::MAX)
}

/// Values in a range, in which -0 counts as less than +0.
///
/// # Panics
///
/// If the range is empty, or an end is NaN.
///
/// ```
/// use demifloat::{f16, strategy::range};
/// use proptest::prelude::*;
///
/// proptest!(|(x in range(f16::ZERO..=f16::ONE))| prop_assert!(x.square() <= x));
/// ```
#[track_caller]
pub fn range<T: DemiFloat>(range: RangeInclusive<T>) -> BoxedStrategy<T> {
    let (format, (low, high)) = (T::FORMAT, range.into_inner());
    let ranks = rank(low)..=rank(high);
    assert!(low <= high && !ranks.is_empty(), "no value lies in {low:?}..={high:?}");

    let edges: Vec<i32> = [T::ZERO, T::MIN_POSITIVE, T::ONE, T::MAX]
        .into_iter()
        .flat_map(|x| [x, -x])
        .chain([low, high])
        .flat_map(|x| rank(x) - 1..=rank(x) + 1)
        .filter(|edge| ranks.contains(edge))
        .collect();
    // Codes crowd near zero, so values are also drawn evenly along the number line.
    let [start, end] = [low, high].map(|x| x.to_f64().clamp(-T::MAX.to_f64(), T::MAX.to_f64()));
    let (first, last) = ranks.clone().into_inner();
    let along = (0.0..=1.0)
        .prop_map(move |share| rank(T::from_f64(start + (end - start) * share)).clamp(first, last));

    let from_rank = move |rank: i32| {
        T::from_code(if rank < 0 { !rank as u16 | format.sign_mask() } else { rank as u16 })
    };
    prop_oneof![ranks, along, select(edges)].prop_map(from_rank).boxed()
}

/// Numbers the values in order, with +0 at 0 and -0 at -1.
fn rank<T: DemiFloat>(x: T) -> i32 {
    let magnitude = i32::from(x.code() & T::FORMAT.magnitude_mask());
    if T::FORMAT.is_negative(x.code()) { !magnitude } else { magnitude }
}

macro_rules! implement {
    ($t:ident) => {
        impl Arbitrary for $t {
            type Parameters = ();
            type Strategy = BoxedStrategy<Self>;

            fn arbitrary_with((): ()) -> Self::Strategy {
                let signalling = Self::from_bits(Self::INFINITY.to_bits() + 1);
                let nans = [Self::NAN, -Self::NAN, signalling, Self::from_bits(!0)];
                prop_oneof![
                    16 => range(Self::NEG_INFINITY..=Self::INFINITY),
                    1 => select(Vec::from(nans)),
                    1 => any::<<Self as DemiFloat>::Bits>().prop_map(Self::from_bits),
                ]
                .boxed()
            }
        }
    };
}
for_each_float!(implement);
