//! Functions of one argument, by looking up the results that are already known.

use core::fmt;
use core::marker::PhantomData;

use super::element::{Half, format};
use super::polynomial::{Arctangent, Corrected, Estimate, Exp, Sine};
use super::schedule::Schedule;
use crate::arch::{Isa, Operands, Task, lanes};
use crate::math::{Memo, Memoized, Unary};

/// Gives a function of your own the speed of [`exp`](super::exp) and its like, through
/// [`map`](super::map).
///
/// The function is called for an input when that input first appears, so a short slice pays
/// only for its own elements. It must give the same result for the same bits. A table holds
/// 128 KiB inline: keep it in a `static` or a `Box`. Threads may share it.
///
/// ```
/// use demifloat::{f16, slice::{self, Table}};
///
/// static MISH: Table<f16> = Table::new(|x| {
///     let x = x.to_f64();
///     f16::from_f64(x * x.exp().ln_1p().tanh())
/// });
///
/// let mut x = [f16::ONE; 3];
/// slice::map_in_place(&MISH, &mut x);
/// assert_eq!(x[0].to_string(), "0.865");
/// ```
pub struct Table<T, F = fn(T) -> T> {
    memo: Memo,
    function: F,
    element: PhantomData<fn(T) -> T>,
}

impl<T: Half, F: Fn(T) -> T> Table<T, F> {
    /// An empty table of `function`.
    ///
    /// ```
    /// # use demifloat::{bf16, slice::Table};
    /// let slope = bf16::from_f32(0.01);
    /// let leaky_relu = Box::new(Table::new(move |x: bf16| x.max(x * slope)));
    /// ```
    pub const fn new(function: F) -> Self {
        Self { memo: Memo::new(), function, element: PhantomData }
    }

    /// The function of one value.
    ///
    /// ```
    /// # use demifloat::{f16, slice::Table};
    /// assert_eq!(Table::new(f16::recip).get(f16::INFINITY), f16::ZERO);
    /// ```
    #[inline]
    pub fn get(&self, x: T) -> T {
        T::with_code(self.memo.get_or_compute(x.to_code(), |code| self.compute(code)))
    }

    fn compute(&self, code: u16) -> u16 {
        (self.function)(T::with_code(code)).to_code()
    }

    pub(super) fn map(&self, on: impl Schedule, operands: Operands<T, T, 1>)
    where
        F: Sync,
    {
        Source { memo: Some(&self.memo), compute: &|code| self.compute(code) }.map(on, operands);
    }
}

impl<T, F> fmt::Debug for Table<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}

#[inline(always)]
pub(super) fn unary<T: Half>(on: impl Schedule, operands: Operands<T, T, 1>, function: Unary) {
    let compute = function.on_codes::<T::Own>();
    let source = Source { memo: T::Own::memo(function), compute: &compute };
    let is_f16 = !format::<T>().is_truncated_f32();
    match function {
        Unary::exp => source.map_with(on, operands, Exp::<false>),
        Unary::exp2 => source.map_with(on, operands, Exp::<true>),
        Unary::sin if is_f16 => source.map_with(on, operands, Sine::<false>),
        Unary::cos if is_f16 => source.map_with(on, operands, Sine::<true>),
        Unary::atan if is_f16 => source.map_with(on, operands, Arctangent),
        _ => source.map(on, operands),
    }
}

/// Where the exact results come from.
#[derive(Clone, Copy)]
struct Source<'a> {
    memo: Option<&'a Memo>,
    compute: &'a (dyn Fn(u16) -> u16 + Sync),
}

impl Source<'_> {
    #[inline(always)]
    fn map<T: Half>(self, on: impl Schedule, operands: Operands<T, T, 1>) {
        on.in_any_parts(operands, |part| self.map_part(part), |(), ()| ());
    }

    #[inline(always)]
    fn map_with<T: Half>(
        self,
        on: impl Schedule,
        operands: Operands<T, T, 1>,
        estimate: impl Estimate,
    ) {
        on.in_any_parts(
            operands,
            |part| on.level().run(Estimated { operands: part, estimate, otherwise: self }),
            |(), ()| (),
        );
    }

    #[inline(never)]
    fn map_part<T: Half>(self, operands: Operands<T, T, 1>) {
        let Some(memo) = self.memo else {
            return operands.map_by_eights(|_| None, |x| T::with_code((self.compute)(x.to_code())));
        };
        operands.map_by_eights(
            |x| Some(memo.get_eight(x.map(T::to_code))?.map(T::with_code)),
            |x| T::with_code(memo.get_or_compute(x.to_code(), self.compute)),
        );
    }
}

struct Estimated<'a, T, E> {
    operands: Operands<'a, T, T, 1>,
    estimate: E,
    otherwise: Source<'a>,
}

impl<T: Half, E: Estimate> Task for Estimated<'_, T, E> {
    type Output = ();

    #[inline(always)]
    fn start<S: Isa>(self, isa: S) {
        // With narrower vectors the table is faster, if there is one.
        if S::FUSES && (lanes::<S, T>() >= 32 || cfg!(not(feature = "std"))) {
            isa.enter(self);
        } else {
            self.otherwise.map_part(self.operands);
        }
    }

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        self.operands.map(isa, Corrected(self.estimate));
    }
}
