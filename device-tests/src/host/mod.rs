//! `demifloat`'s kernels, behind one signature on packed bit patterns.

mod conversions;

use std::ops::{Div, DivAssign};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use demifloat::slice::{Half, Level};
use demifloat::{DemiFloat, Rounding, bf16, f16};

use crate::batch::Columns;
use crate::{Element, Kernel, Op};

/// The operations that have a slice kernel for 16-bit types.
#[rustfmt::skip]
pub(crate) const HALF_SLICE_OPS: &[Op] = {
    use Op::*;
    &[
        FromF32, FromF32TowardZero, ToF32, Add, Sub, Mul, Div, Fma, Sqrt, Max, Min, Maximum,
        Minimum, Clamp, Abs, Neg, Square, Relu,
    ]
};

type Function = Box<dyn Fn(Columns, &mut [u8]) + Send + Sync>;

/// One way for the host to compute a kernel.
pub(crate) struct Host {
    pub name: String,
    pub run: Function,
}

impl Host {
    /// The slice kernel at every vector level that this processor has, or E8M0's scalar.
    pub fn levels(kernel: Kernel) -> Vec<Self> {
        if kernel.format == Element::E8m0 {
            return vec![Self::scalar(kernel)];
        }
        let at_level = |level: Level| {
            let run = move |columns: Columns, out: &mut [u8]| match kernel.format {
                _ if kernel.op.converts() => conversions::slices(level, kernel, columns[0], out),
                Element::Bf16 => half_slices::<bf16>(level, kernel.op, columns, out),
                Element::F16 => half_slices::<f16>(level, kernel.op, columns, out),
                Element::F32 => {
                    f32_slices(level, kernel.op, cast_slice(columns[0]), cast_slice_mut(out))
                }
                Element::I8 => level.relu::<i8>(cast_slice(columns[0]), cast_slice_mut(out)),
                _ => unreachable!("{kernel} has no slice kernel"),
            };
            Self { name: level.to_string(), run: Box::new(run) }
        };
        Level::available().map(at_level).collect()
    }

    /// The slice kernel at the best level, if there is one.
    pub fn fastest(kernel: Kernel) -> Option<Self> {
        let op = kernel.op.plain();
        let exists = op.converts() || (!kernel.format.is_narrow() && HALF_SLICE_OPS.contains(&op));
        exists.then(|| Self::levels(Kernel { op, ..kernel }).remove(0))
    }

    /// The scalar type's own operator or method.
    pub fn scalar(Kernel { format, op }: Kernel) -> Self {
        let run = move |columns: Columns, out: &mut [u8]| match format {
            Element::Bf16 => scalars::<bf16>(op, columns, out),
            Element::F16 => scalars::<f16>(op, columns, out),
            Element::E8m0 => conversions::scales(op, columns[0], out),
            _ => unreachable!("no suite checks the scalars of {format}"),
        };
        Self { name: format!("scalar {op}"), run: Box::new(run) }
    }
}

fn f32_slices(level: Level, op: Op, x: &[f32], out: &mut [f32]) {
    match op {
        Op::Abs => level.abs(x, out),
        Op::Neg => level.neg(x, out),
        Op::Square => level.square(x, out),
        Op::Relu => level.relu(x, out),
        _ => unreachable!("{op} has no slice kernel for f32"),
    }
}

fn half_slices<T: Half + Pod>(level: Level, op: Op, columns: Columns, out: &mut [u8]) {
    let [a, b, c] = columns.map(cast_slice::<u8, T>);
    let halves = cast_slice_mut::<u8, T>(out);
    match op {
        Op::Add => level.add(a, b, halves),
        Op::Sub => level.sub(a, b, halves),
        Op::Mul => level.mul(a, b, halves),
        Op::Div => level.div(a, b, halves),
        Op::Fma => level.mul_add(a, b, c, halves),
        Op::Sqrt => level.sqrt(a, halves),
        Op::Max => level.max_each(a, b, halves),
        Op::Min => level.min_each(a, b, halves),
        Op::Maximum => level.maximum_each(a, b, halves),
        Op::Minimum => level.minimum_each(a, b, halves),
        Op::Clamp => clamp_runs(level, [a, b, c], halves),
        Op::Abs => level.abs(a, halves),
        Op::Neg => level.neg(a, halves),
        Op::Square => level.square(a, halves),
        Op::Relu => level.relu(a, halves),
        _ => unreachable!("{op} has no slice kernel"),
    }
}

/// The host takes one pair of bounds for a whole slice, so it gets each run of equal bounds.
fn clamp_runs<T: Half + Pod>(level: Level, [x, low, high]: [&[T]; 3], out: &mut [T]) {
    let bounds = |i: usize| [low[i], high[i]].map(bytemuck::cast::<T, u16>);
    let mut start = 0;
    while start < x.len() {
        let end = (start..x.len()).find(|&i| bounds(i) != bounds(start)).unwrap_or(x.len());
        level.clamp(&x[start..end], low[start], high[start], &mut out[start..end]);
        start = end;
    }
}

fn map<A: Pod, R: Pod>(x: &[u8], out: &mut [u8], mut function: impl FnMut(A) -> R) {
    let pairs = cast_slice_mut(out).iter_mut().zip(cast_slice(x));
    pairs.for_each(|(out, &x)| *out = function(x));
}

fn scalars<T: DemiFloat + Pod + Div<Output = T> + DivAssign>(
    op: Op,
    columns: Columns,
    out: &mut [u8],
) {
    fn test<T: DemiFloat + Pod>(
        [a, b, _]: Columns,
        out: &mut [u8],
        holds: impl Fn(&T, &T) -> bool,
    ) {
        for ((out, a), b) in cast_slice_mut(out).iter_mut().zip(cast_slice(a)).zip(cast_slice(b)) {
            *out = if holds(a, b) { T::ONE } else { T::ZERO };
        }
    }
    let [a, b, _] = columns;
    let mut narrow = |rounding| map(a, out, |x| T::from_f32_with(x, rounding));
    let update: fn(&mut T, T) = match op {
        Op::FromF32TiesToEven => return narrow(Rounding::TiesToEven),
        Op::FromF32TowardZero => return narrow(Rounding::TowardZero),
        Op::FromF32 => return map(a, out, T::from_f32),
        Op::ToF32 => return map(a, out, T::to_f32),
        Op::Neg => return map(a, out, T::neg),
        Op::Equal => return test(columns, out, T::eq),
        Op::NotEqual => return test(columns, out, T::ne),
        Op::Less => return test(columns, out, T::lt),
        Op::LessOrEqual => return test(columns, out, T::le),
        Op::Greater => return test(columns, out, T::gt),
        Op::GreaterOrEqual => return test(columns, out, T::ge),
        Op::IsNan => return test([a; 3], out, |x: &T, _| x.is_nan()),
        Op::Add => |x, y| *x = T::add(*x, y),
        Op::Sub => |x, y| *x = T::sub(*x, y),
        Op::Mul => |x, y| *x = T::mul(*x, y),
        Op::Div => |x, y| *x = T::div(*x, y),
        Op::AddAssign | Op::Increment => T::add_assign,
        Op::SubAssign | Op::Decrement => T::sub_assign,
        Op::MulAssign => T::mul_assign,
        Op::DivAssign => T::div_assign,
        _ => unreachable!("no suite checks the scalar {op}"),
    };
    // Increment and decrement have no second column.
    let mut second = cast_slice::<u8, T>(b).iter().copied();
    map(a, out, |mut x: T| {
        update(&mut x, second.next().unwrap_or(T::ONE));
        x
    });
}
