//! The conversion kernels.

use fearless_simd::prelude::*;

use super::element::{Half, format};
use super::mode::{Mode, Noise};
use super::schedule::Schedule;
use super::singles;
use crate::arch::{Isa, Kernel, Lanes, Operands, Packing, Singles, lanewise};
use crate::round::{Rounding, Rule, Unrounded};
use crate::scalar::DemiFloat;

type Doubles<S> = <f64 as Lanes>::Block<S>;

/// A source hands its values to the target as `f32` or as `f64`, whichever holds them exactly.
pub trait Converts: Lanes {
    fn block_to<S: Isa, O: Converts>(isa: S, block: Self::Block<S>) -> O::Block<S>;
    fn block_from_f32<S: Isa>(isa: S, block: Singles<S>) -> Self::Block<S>;
    fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>) -> Self::Block<S>;

    fn round_to<O: Converts>(self, rule: Rule) -> O;
    fn round_from_f32(value: f32, rule: Rule) -> Self;
    fn round_from_f64(value: f64, rule: Rule) -> Self;
}

impl<T: Half> Converts for T {
    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(isa: S, block: S::u16s) -> O::Block<S> {
        O::block_from_f32(isa, singles::widen::<S, T>(isa, block))
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(isa: S, block: Singles<S>) -> S::u16s {
        singles::narrow::<S, T>(isa, block)
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(isa: S, block: Doubles<S>) -> S::u16s {
        let shortened = lanewise::<S, f64, f32, 1>(
            isa,
            [block],
            #[inline(always)]
            |[x], _| format::<T>().shorten(x),
        );
        Self::block_from_f32(isa, shortened)
    }

    #[inline(always)]
    fn round_to<O: Converts>(self, rule: Rule) -> O {
        O::round_from_f32(self.to_own().to_f32(), rule)
    }

    #[inline(always)]
    fn round_from_f32(value: f32, rule: Rule) -> Self {
        Self::with_code(format::<T>().encode(Unrounded::from_f32(value), rule))
    }

    #[inline(always)]
    fn round_from_f64(value: f64, rule: Rule) -> Self {
        Self::with_code(format::<T>().encode(Unrounded::from_f64(value), rule))
    }
}

impl Converts for f32 {
    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(isa: S, block: Singles<S>) -> O::Block<S> {
        O::block_from_f32(isa, block)
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(_: S, block: Singles<S>) -> Singles<S> {
        block
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(_: S, [a, b, c, d]: Doubles<S>) -> Singles<S> {
        [a.narrow(b), c.narrow(d)]
    }

    #[inline(always)]
    fn round_to<O: Converts>(self, rule: Rule) -> O {
        O::round_from_f32(self, rule)
    }

    #[inline(always)]
    fn round_from_f32(value: f32, rule: Rule) -> f32 {
        if rule.saturate { value.clamp(f32::MIN, f32::MAX) } else { value }
    }

    #[inline(always)]
    fn round_from_f64(value: f64, rule: Rule) -> f32 {
        rule.round_to_f32(value)
    }
}

impl Converts for f64 {
    #[inline(always)]
    fn block_to<S: Isa, O: Converts>(isa: S, block: Doubles<S>) -> O::Block<S> {
        O::block_from_f64(isa, block)
    }

    #[inline(always)]
    fn block_from_f32<S: Isa>(_: S, [first, second]: Singles<S>) -> Doubles<S> {
        let ((a, b), (c, d)) = (first.widen(), second.widen());
        [a, b, c, d]
    }

    #[inline(always)]
    fn block_from_f64<S: Isa>(_: S, block: Doubles<S>) -> Doubles<S> {
        block
    }

    #[inline(always)]
    fn round_to<O: Converts>(self, rule: Rule) -> O {
        O::round_from_f64(self, rule)
    }

    #[inline(always)]
    fn round_from_f32(value: f32, rule: Rule) -> f64 {
        Self::round_from_f64(value.into(), rule)
    }

    #[inline(always)]
    fn round_from_f64(value: f64, rule: Rule) -> f64 {
        if rule.saturate { value.clamp(f64::MIN, f64::MAX) } else { value }
    }
}

/// To nearest, ties to even.
#[derive(Clone, Copy)]
pub(super) struct Nearest;

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Nearest {
    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, [block]: [I::Block<S>; 1], _: usize) -> O::Block<S> {
        I::block_to::<S, O>(isa, block)
    }
}

/// Every element by the same rule.
#[derive(Clone, Copy)]
pub(super) struct Directed(pub(super) Rule);

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Directed {
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, inputs: [I::Block<S>; 1], _: usize) -> O::Block<S> {
        lanewise::<S, I, O, 1>(
            isa,
            inputs,
            #[inline(always)]
            |[x], _| x.round_to(self.0),
        )
    }
}

/// Every element with random bits of its own.
#[derive(Clone, Copy)]
pub(super) struct Stochastic {
    pub(super) noise: Noise,
    pub(super) saturate: bool,
}

impl<I: Converts, O: Converts> Kernel<I, O, 1> for Stochastic {
    const PACKING: Packing = Packing::InOrder;
    const UNROLL: bool = false;

    #[inline(always)]
    fn apply<S: Isa>(self, isa: S, inputs: [I::Block<S>; 1], index: usize) -> O::Block<S> {
        let noise = self.noise.skip(index as u64);
        lanewise::<S, I, O, 1>(
            isa,
            inputs,
            #[inline(always)]
            |[x], lane| {
                x.round_to(Rule::new(Rounding::Stochastic(noise.bits(lane as u32)), self.saturate))
            },
        )
    }
}

#[inline]
pub(super) fn convert<I: Converts, O: Converts>(
    on: impl Schedule,
    operands: Operands<I, O, 1>,
    mode: Mode,
) {
    let Mode { rounding, noise, saturate } = mode;
    match rounding {
        Rounding::TiesToEven if !saturate => on.apply(operands, Nearest),
        Rounding::Stochastic(_) => on.apply(operands, Stochastic { noise, saturate }),
        _ => on.apply(operands, Directed(Rule::new(rounding, saturate))),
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
