//! Functions of one argument, by looking up the results that are already known.

use core::fmt;
use core::marker::PhantomData;

use super::element::Half;
use super::schedule::Schedule;
use crate::arch::Operands;
use crate::math::{Memo, Unary};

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
        map(on, operands, &self.memo, &|code| self.compute(code));
    }
}

impl<T, F> fmt::Debug for Table<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}

/// Without `std` there is no shared table, as 128 KiB may be more than the device has.
#[inline(always)]
pub(super) fn unary<T: Half>(on: impl Schedule, operands: Operands<T, T, 1>, function: Unary) {
    let compute = function.on_codes::<T::Own>();
    #[cfg(feature = "std")]
    map(on, operands, <T::Own as crate::scalar::Coded>::memo(function), &compute);
    #[cfg(not(feature = "std"))]
    on.in_any_parts(
        operands,
        |part| part.map_each(|x| T::with_code(compute(x.to_code()))),
        |(), ()| (),
    );
}

fn map<T: Half>(
    on: impl Schedule,
    operands: Operands<T, T, 1>,
    memo: &Memo,
    compute: &(dyn Fn(u16) -> u16 + Sync),
) {
    on.in_any_parts(
        operands,
        |part| part.map_each(|x| T::with_code(memo.get_or_compute(x.to_code(), compute))),
        |(), ()| (),
    );
}
