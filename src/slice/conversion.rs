//! The conversion kernels.

use fearless_simd::prelude::*;

use super::directed::{Directed, Saturating, Stochastic};
use super::element::{Half, format};
use super::mode::Mode;
use super::schedule::Schedule;
use super::singles;
use crate::Rounding;
use crate::arch::{Isa, Kernel, Lanes, Operands, Singles, lanewise};

pub(super) type Doubles<S> = <f64 as Lanes>::Block<S>;

/// The numbers of a format.
#[derive(Clone, Copy)]
pub struct Grid {
    pub(super) digits: u32,
    pub(super) min_normal: f64,
    pub(super) max: f64,
}

impl Grid {
    pub(super) const F32: Self = Self {
        digits: f32::MANTISSA_DIGITS,
        min_normal: f32::MIN_POSITIVE as f64,
        max: f32::MAX as f64,
    };
    pub(super) const F64: Self =
        Self { digits: f64::MANTISSA_DIGITS, min_normal: f64::MIN_POSITIVE, max: f64::MAX };

    /// The gap above 1.
    #[inline(always)]
    pub(super) const fn last_place(self) -> f64 {
        crate::round::pow2_f64(1 - self.digits as i32)
    }
}

/// A change to the values before they are rounded to nearest.
pub trait Adjustment<S: Isa>: Copy {
    fn singles(self, isa: S, block: Singles<S>, target: Grid) -> Singles<S>;
    fn doubles(self, isa: S, block: Doubles<S>, target: Grid) -> Doubles<S>;
}

/// A source hands its values to the target as `f32` or as `f64`, whichever holds them exactly.
pub trait Converts: Lanes {
    fn block_to<S: Isa, O: Converts>(
        isa: S,
        block: Self::Block<S>,
        adjust: impl Adjustment<S>,
    ) -> O::Block<S>;
    fn block_from_f32<S: Isa>(
        isa: S,
        block: Singles<S>,
        adjust: impl Adjustment<S>,
    ) -> Self::Block<S>;
    fn block_from_f64<S: Isa>(
        isa: S,
        block: Doubles<S>,
        adjust: impl Adjustment<S>,
    ) -> Self::Block<S>;
}

const fn grid<T: Half>() -> Grid {
    let format = format::<T>();
    Grid {
        digits: format.fraction_bits + 1,
        min_normal: format.decode(format.min_normal()) as f64,
        max: format.decode(format.max_finite()) as f64,
    }
}

impl<T: Half> Converts for T {
    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(
        isa: S,
        block: S::u16s,
        adjust: impl Adjustment<S>,
    ) -> O::Block<S> {
        O::block_from_f32(isa, singles::widen::<S, T>(isa, block), adjust)
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(isa: S, block: Singles<S>, adjust: impl Adjustment<S>) -> S::u16s {
        singles::narrow::<S, T>(isa, adjust.singles(isa, block, const { grid::<T>() }))
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>, adjust: impl Adjustment<S>) -> S::u16s {
        let mut block = adjust.doubles(isa, block, const { grid::<T>() });
        let shortened = if S::NARROWING_KEEPS_NAN {
            // `Format::shorten`, without its care for NaN.
            let lost = (1 << (f64::MANTISSA_DIGITS - const { grid::<T>().digits } - 2)) - 1;
            for vector in &mut block {
                let bits = vector.to_bits();
                *vector = ((bits | ((bits & lost) + lost)) & !lost).bitcast();
            }
            f32::block_from_f64(isa, block, Nearest)
        } else {
            lanewise::<S, f64, f32, 1>(
                isa,
                [block],
                #[inline(always)]
                |[x], _| format::<T>().shorten(x),
            )
        };
        singles::narrow::<S, T>(isa, shortened)
    }
}

impl Converts for f32 {
    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(
        isa: S,
        block: Singles<S>,
        adjust: impl Adjustment<S>,
    ) -> O::Block<S> {
        O::block_from_f32(isa, block, adjust)
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(isa: S, block: Singles<S>, adjust: impl Adjustment<S>) -> Singles<S> {
        adjust.singles(isa, block, Grid::F32)
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>, adjust: impl Adjustment<S>) -> Singles<S> {
        let [a, b, c, d] = adjust.doubles(isa, block, Grid::F32);
        [a.narrow(b), c.narrow(d)]
    }
}

impl Converts for f64 {
    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(
        isa: S,
        block: Doubles<S>,
        adjust: impl Adjustment<S>,
    ) -> O::Block<S> {
        O::block_from_f64(isa, block, adjust)
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(
        isa: S,
        [first, second]: Singles<S>,
        adjust: impl Adjustment<S>,
    ) -> Doubles<S> {
        let ((a, b), (c, d)) = (first.widen(), second.widen());
        Self::block_from_f64(isa, [a, b, c, d], adjust)
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>, adjust: impl Adjustment<S>) -> Doubles<S> {
        adjust.doubles(isa, block, Grid::F64)
    }
}

/// To nearest, ties to even.
#[derive(Clone, Copy)]
pub(super) struct Nearest;

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Nearest {
    const TRIVIAL: bool = size_of::<I>() >= size_of::<f32>() && size_of::<O>() >= size_of::<f32>();

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [block]: [I::Block<S>; 1], _: usize) -> O::Block<S> {
        I::block_to::<S, O>(isa, block, self)
    }
}

impl<S: Isa> Adjustment<S> for Nearest {
    #[inline(always)]
    fn singles(self, _: S, block: Singles<S>, _: Grid) -> Singles<S> {
        block
    }

    #[inline(always)]
    fn doubles(self, _: S, block: Doubles<S>, _: Grid) -> Doubles<S> {
        block
    }
}

#[inline(always)]
pub(super) fn convert<I: Converts, O: Converts>(
    on: impl Schedule,
    operands: Operands<I, O, 1>,
    mode: Mode,
) {
    match mode.rounding {
        Rounding::TiesToEven if mode.saturate => on.apply(operands, Saturating),
        Rounding::TiesToEven => on.apply(operands, Nearest),
        Rounding::Stochastic(_) => on.apply(operands, Stochastic(mode)),
        _ => on.apply(operands, Directed::new(mode)),
    }
}

/// With no `mode`, the program does not get the code of the other directions.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(super) fn to_vec<I: Converts, O: Converts>(
    on: impl Schedule,
    source: &[I],
    mode: Option<Mode>,
) -> alloc::vec::Vec<O> {
    let mut target = alloc::vec::Vec::with_capacity(source.len());
    let operands =
        Operands::uninitialized([source], &mut target.spare_capacity_mut()[..source.len()]);
    match mode {
        None => on.apply(operands, Nearest),
        Some(mode) => convert(on, operands, mode),
    }
    // SAFETY: `apply` has written every element of the output.
    unsafe { target.set_len(source.len()) };
    target
}
