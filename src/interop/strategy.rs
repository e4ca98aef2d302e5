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
        T::from_code(if rank < 0 { format.negate(!rank as u16) } else { rank as u16 })
    };
    prop_oneof![ranks, along, select(edges)].prop_map(from_rank).boxed()
}

fn any_value<T: DemiFloat>() -> BoxedStrategy<T> {
    let format = T::FORMAT;
    let top = if format.has_infinity() { T::from_code(format.overflow()) } else { T::MAX };
    // Where there is no NaN, these are large numbers.
    let signalling = format.overflow() + u16::from(format.has_infinity());
    let nans = [format.nan(), format.negate(format.nan()), signalling, format.code_mask()];
    prop_oneof![
        16 => range(-top..=top),
        1 => select(Vec::from(nans.map(T::from_code))),
        1 => (0..=format.code_mask()).prop_map(T::from_code),
    ]
    .boxed()
}

/// Numbers the values in order, with +0 at 0 and -0 at -1.
fn rank<T: DemiFloat>(x: T) -> i32 {
    let magnitude = i32::from(x.code() & T::FORMAT.magnitude_mask());
    if T::FORMAT.is_negative(x.code()) { !magnitude } else { magnitude }
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        impl Arbitrary for $t {
            type Parameters = ();
            type Strategy = BoxedStrategy<Self>;

            fn arbitrary_with((): ()) -> Self::Strategy {
                any_value()
            }
        }
    };
}
for_each_float!(implement);
