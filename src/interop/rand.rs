//! Random values, with `rand` and `rand_distr`.

use rand::distr::uniform::{Error, SampleBorrow, SampleUniform, UniformSampler};
use rand::distr::{Distribution, Open01, OpenClosed01, StandardUniform};
use rand::{Rng, RngExt};
use rand_distr::{Exp1, StandardNormal};

use crate::Rounding::{TiesToEven, TowardNegative, TowardPositive};
use crate::{DemiFloat, Rounding};

/// The sampler behind `rand::distr::Uniform` for this crate's types.
///
/// A draw from `low..high` is a real number rounded down, so it is never `high`, and it lies below
/// any other value of the range as often as the real number does. A draw from `low..=high`,
/// `StandardNormal` or `Exp1` is rounded to nearest.
///
/// ```
/// use demifloat::bf16;
/// use rand::{RngExt, SeedableRng, rngs::SmallRng};
///
/// let mut rng = SmallRng::seed_from_u64(1);
/// assert!(rng.random::<bf16>() < bf16::ONE);
/// assert!(rng.random_range(bf16::ONE..bf16::PI) < bf16::PI);
/// let weight: bf16 = rng.sample(rand_distr::StandardNormal);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UniformFloat<T> {
    low: f64,
    width: f64,
    /// The greatest result. Arithmetic in `f64` can round up past it.
    last: T,
    rounding: Rounding,
}

impl<T: DemiFloat> UniformFloat<T> {
    fn between(low: T, high: T, last: T, rounding: Rounding) -> Result<Self, Error> {
        let width = high.to_f64() - low.to_f64();
        if !width.is_finite() {
            Err(Error::NonFinite)
        } else if last < low || last.is_nan() || rounding == TowardNegative && low == high {
            Err(Error::EmptyRange)
        } else {
            Ok(Self { low: low.to_f64(), width, last, rounding })
        }
    }
}

impl<T: DemiFloat> UniformSampler for UniformFloat<T> {
    type X = T;

    fn new<L: SampleBorrow<T>, H: SampleBorrow<T>>(low: L, high: H) -> Result<Self, Error> {
        let high = *high.borrow();
        let last = -T::from_code(T::FORMAT.next_up((-high).code()));
        Self::between(*low.borrow(), high, last, TowardNegative)
    }

    fn new_inclusive<L: SampleBorrow<T>, H: SampleBorrow<T>>(
        low: L,
        high: H,
    ) -> Result<Self, Error> {
        Self::between(*low.borrow(), *high.borrow(), *high.borrow(), TiesToEven)
    }

    #[inline]
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> T {
        let real = self.low + self.width * rng.random::<f64>();
        T::from_f64_with(real.min(self.last.to_f64()), self.rounding)
    }
}

macro_rules! distributions {
    ($t:ident: $($distribution:ident $round:expr;)*) => {$(
        impl Distribution<$t> for $distribution {
            #[inline]
            fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> $t {
                $round(rng.sample::<f64, _>(self))
            }
        }
    )*};
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        impl SampleUniform for $t {
            type Sampler = UniformFloat<Self>;
        }

        distributions! { $t:
            StandardUniform |x| $t::from_f64_with(x, TowardNegative);
            OpenClosed01 |x| $t::from_f64_with(x, TowardPositive);
            Open01 |x| $t::from_f64_with(x, TowardNegative).max($t::MIN_POSITIVE_SUBNORMAL);
            StandardNormal $t::from_f64;
            Exp1 $t::from_f64;
        }
    };
}
for_each_float!(implement);
