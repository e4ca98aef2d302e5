//! The conversion kernels.

use fearless_simd::prelude::*;

use super::directed::{Directed, Saturating, Stochastic};
use super::element::{Half, format};
use super::mode::{Mode, Overflow};
use super::schedule::Schedule;
use super::singles;
use crate::arch::{Isa, Kernel, Lanes, Operands, Singles, lanewise};
use crate::round::cut_to_odd;
use crate::{DemiFloat, Format, Rounding, bf16};

pub(crate) type Doubles<S> = <f64 as Lanes>::Block<S>;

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
    /// Whether a target with no infinity is left to saturate, as its `from_f32` does.
    const BY_DEFAULT: bool = false;
    /// Whether the values stay as they are.
    const IS_NONE: bool = false;

    fn singles(self, isa: S, block: Singles<S>, target: Grid) -> Singles<S>;
    fn doubles(self, isa: S, block: Doubles<S>, target: Grid) -> Doubles<S>;
}

/// A source hands its values to the target as bf16, `f32` or `f64`, whichever holds them exactly.
pub trait Converts: Lanes {
    const HAS_INFINITY: bool = true;

    /// The values of two blocks of narrow codes, if there is a quicker way than through `f32`.
    #[inline(always)]
    fn look_up<S: Isa, N: DemiFloat>(_: S, _pair: [&[u8]; 2]) -> Option<[Self::Block<S>; 2]> {
        None
    }

    /// For values that bf16 holds exactly, and quiet NaNs.
    #[inline(always)]
    fn block_from_short_f32<S: Isa>(isa: S, block: Singles<S>) -> Self::Block<S> {
        Self::block_from_f32(isa, block, NEAREST)
    }

    /// Two blocks from [`singles::to_odd_bf16`], if there is a quicker way than one by one.
    #[inline(always)]
    fn pair_by_table<S: Isa>(
        _: S,
        _: [S::u16s; 2],
        _saturate: bool,
    ) -> Option<[Self::Block<S>; 2]> {
        None
    }

    /// Two blocks rounded to nearest, if there is a quicker way than one by one.
    #[inline(always)]
    fn pair_to<S: Isa, O: Converts>(
        _: S,
        _: [Self::Block<S>; 2],
        _saturate: bool,
    ) -> Option<[O::Block<S>; 2]> {
        None
    }

    #[inline(always)]
    fn block_from_bf16<S: Isa, A: Adjustment<S>>(
        isa: S,
        block: S::u16s,
        adjust: A,
    ) -> Self::Block<S> {
        Self::block_from_f32(isa, singles::widen::<S, bf16>(isa, block), adjust)
    }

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

pub(super) const fn grid(format: Format) -> Grid {
    Grid {
        digits: format.fraction_bits + 1,
        min_normal: format.decode(format.min_normal()) as f64,
        max: format.decode(format.max_finite()) as f64,
    }
}

impl<T: Half> Converts for T {
    #[inline(always)]
    fn block_from_short_f32<S: Isa>(isa: S, block: Singles<S>) -> S::u16s {
        if format::<T>().is_truncated_f32() {
            singles::halves::<S>(block).0
        } else {
            isa.narrow_f16(block)
        }
    }

    #[inline(always)]
    fn pair_to<S: Isa, O: Converts>(
        isa: S,
        [a, b]: [S::u16s; 2],
        saturate: bool,
    ) -> Option<[O::Block<S>; 2]> {
        if format::<T>().is_truncated_f32() {
            return O::pair_by_table(isa, [a, b], saturate);
        }
        f32::pair_to::<S, O>(isa, [isa.widen_f16(a), isa.widen_f16(b)], saturate)
    }

    #[inline(always)]
    fn look_up<S: Isa, N: DemiFloat>(isa: S, pair: [&[u8]; 2]) -> Option<[S::u16s; 2]> {
        super::byte_tables::widen::<S, N, T::Own>(isa, pair)
    }

    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(
        isa: S,
        block: S::u16s,
        adjust: impl Adjustment<S>,
    ) -> O::Block<S> {
        if format::<T>().is_truncated_f32() {
            return O::block_from_bf16(isa, block, adjust);
        }
        O::block_from_f32(isa, singles::widen::<S, T>(isa, block), adjust)
    }

    #[inline(always)]
    fn block_from_bf16<S: Isa, A: Adjustment<S>>(isa: S, block: S::u16s, adjust: A) -> S::u16s {
        if A::IS_NONE && format::<T>().is_truncated_f32() {
            return singles::quieted::<S, T>(block);
        }
        Self::block_from_f32(isa, singles::widen::<S, bf16>(isa, block), adjust)
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(isa: S, block: Singles<S>, adjust: impl Adjustment<S>) -> S::u16s {
        singles::narrow::<S, T>(isa, adjust.singles(isa, block, const { grid(format::<T>()) }))
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>, adjust: impl Adjustment<S>) -> S::u16s {
        let block = adjust.doubles(isa, block, const { grid(format::<T>()) });
        singles::narrow::<S, T>(isa, shorten(isa, block, format::<T>()))
    }
}

/// [`Format::shorten`] on a block.
#[inline(always)]
pub(super) fn shorten<S: Isa>(isa: S, mut block: Doubles<S>, format: Format) -> Singles<S> {
    if !S::NARROWING_KEEPS_NAN {
        return lanewise::<S, f64, f32, 1>(
            isa,
            [block],
            #[inline(always)]
            |[x], _| format.shorten(x),
        );
    }
    let lost = (1 << (f64::MANTISSA_DIGITS - format.fraction_bits - 3)) - 1;
    for vector in &mut block {
        *vector = cut_to_odd!(vector.to_bits(), lost).bitcast();
    }
    f32::block_from_f64(isa, block, NEAREST)
}

impl Converts for f32 {
    #[inline(always)]
    fn look_up<S: Isa, N: DemiFloat>(isa: S, pair: [&[u8]; 2]) -> Option<[Singles<S>; 2]> {
        // Such a format is the top of an f16, which the hardware widens.
        if N::FORMAT.has_infinity() {
            return None;
        }
        let [a, b] = bf16::look_up::<S, N>(isa, pair)?;
        Some([singles::widen::<S, bf16>(isa, a), singles::widen::<S, bf16>(isa, b)])
    }

    #[inline(always)]
    fn pair_to<S: Isa, O: Converts>(
        isa: S,
        [a, b]: [Singles<S>; 2],
        saturate: bool,
    ) -> Option<[O::Block<S>; 2]> {
        O::pair_by_table(
            isa,
            [singles::to_odd_bf16::<S>(a), singles::to_odd_bf16::<S>(b)],
            saturate,
        )
    }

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

/// To nearest, ties to even. With no infinity, overflow gives NaN unless it is left to the default.
#[derive(Clone, Copy)]
pub(crate) struct Nearest<const BY_DEFAULT: bool>;

pub(crate) const NEAREST: Nearest<true> = Nearest;

impl<I: Converts, O: Converts, const BY_DEFAULT: bool> Kernel<I, O, 1> for Nearest<BY_DEFAULT> {
    const TRIVIAL: bool = size_of::<I>() >= size_of::<f32>() && size_of::<O>() >= size_of::<f32>();

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [block]: [I::Block<S>; 1], _: usize) -> O::Block<S> {
        I::block_to::<S, O>(isa, block, self)
    }

    #[inline(always)]
    fn apply_four<S: Isa>(
        self,
        isa: S,
        [[a], [b], [c], [d]]: [[I::Block<S>; 1]; 4],
        _: usize,
    ) -> [O::Block<S>; 4] {
        let saturate = BY_DEFAULT && !O::HAS_INFINITY;
        let [a, b] = convert_pair::<S, I, O>(isa, [a, b], self, saturate);
        let [c, d] = convert_pair::<S, I, O>(isa, [c, d], self, saturate);
        [a, b, c, d]
    }
}

/// Rounds two blocks to nearest. `saturate` says what `adjust` does with overflow.
#[inline(always)]
pub(super) fn convert_pair<S: Isa, I: Converts, O: Converts>(
    isa: S,
    [a, b]: [I::Block<S>; 2],
    adjust: impl Adjustment<S>,
    saturate: bool,
) -> [O::Block<S>; 2] {
    if (const { size_of::<O>() == 1 } || const { size_of::<I>() == 1 } && !saturate)
        && let Some(pair) = I::pair_to::<S, O>(isa, [a, b], saturate)
    {
        return pair;
    }
    [I::block_to::<S, O>(isa, a, adjust), I::block_to::<S, O>(isa, b, adjust)]
}

impl<S: Isa, const BY_DEFAULT: bool> Adjustment<S> for Nearest<BY_DEFAULT> {
    const BY_DEFAULT: bool = BY_DEFAULT;
    const IS_NONE: bool = true;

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
    let saturate = mode.overflow == Overflow::Saturate
        || !O::HAS_INFINITY && mode.overflow == Overflow::Default;
    match mode.rounding {
        Rounding::TiesToEven if O::HAS_INFINITY && saturate => on.apply(operands, Saturating),
        Rounding::TiesToEven if !O::HAS_INFINITY && !saturate => {
            on.apply(operands, Nearest::<false>)
        }
        Rounding::TiesToEven => on.apply(operands, NEAREST),
        Rounding::Stochastic(_) => on.apply(operands, Stochastic { noise: mode.noise, saturate }),
        rounding => on.apply(operands, Directed::new(rounding, saturate)),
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
        None => on.apply(operands, NEAREST),
        Some(mode) => convert(on, operands, mode),
    }
    // SAFETY: `apply` has written every element of the output.
    unsafe { target.set_len(source.len()) };
    target
}
