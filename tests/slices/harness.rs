//! Running a kernel on many values, and then in every shape of memory.

use std::array;
use std::fmt::Debug;

use demifloat::slice::Level;
use demifloat::{bf16, f16};

use crate::common::inputs::rng;
use crate::fenced::{Fenced, Place};

pub const LONGEST: usize = 300;

pub trait Number: Copy + Debug + PartialEq + 'static {
    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;

    #[expect(clippy::eq_op, reason = "the test for NaN")]
    fn unordered(self) -> bool {
        self != self
    }
}

macro_rules! numbers {
    ($($type:ty: $bits:ty),*) => {$(
        impl Number for $type {
            fn bits(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }

            fn with_bits(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $bits).to_ne_bytes())
            }
        }
    )*};
}
numbers!(f16: u16, bf16: u16, f32: u32, f64: u64, i8: u8);

/// Whether the bits of a NaN result are specified.
#[derive(Clone, Copy, PartialEq)]
pub enum Nan {
    Exact,
    Any,
}

#[track_caller]
pub fn assert_same<T: Number>(
    actual: &[T],
    expected: &[T],
    nan: Nan,
    context: impl Fn(usize) -> String,
) {
    assert_eq!(actual.len(), expected.len());
    let same = |(a, e): (&T, &T)| {
        (a.bits() == e.bits()) | ((nan == Nan::Any) & a.unordered() & e.unordered())
    };
    if !actual.iter().zip(expected).fold(true, |all, pair| all & same(pair)) {
        let index = actual.iter().zip(expected).position(|pair| !same(pair)).unwrap();
        let (a, e) = (actual[index], expected[index]);
        panic!(
            "{a:?} ({:#x}) is not {e:?} ({:#x}) at {index}: {}",
            a.bits(),
            e.bits(),
            context(index)
        );
    }
}

type Kernel<'a, I, O, const N: usize> = &'a dyn Fn(Level, [&[I]; N], &mut [O]);

/// Compares `kernel` with `scalar`, which also gets the index, on all `inputs` in one call.
pub fn check_values<I: Number, O: Number, const N: usize>(
    name: &str,
    inputs: &[[I; N]],
    nan: Nan,
    scalar: &dyn Fn([I; N], usize) -> O,
    kernel: Kernel<I, O, N>,
) -> ([Vec<I>; N], Vec<O>) {
    let columns: [Vec<I>; N] =
        array::from_fn(|column| inputs.iter().map(|row| row[column]).collect());
    let expected: Vec<O> =
        inputs.iter().enumerate().map(|(index, &row)| scalar(row, index)).collect();
    for level in Level::available() {
        let mut out = vec![marker(); inputs.len()];
        kernel(level, columns.each_ref().map(Vec::as_slice), &mut out);
        assert_same(&out, &expected, nan, |index| {
            format!("{name} of {:?} in {level}", inputs[index])
        });
    }
    (columns, expected)
}

/// [`check_values`], and then some of the inputs at every short length and in every place.
pub fn check<I: Number, O: Number, const N: usize>(
    name: &str,
    inputs: &[[I; N]],
    nan: Nan,
    scalar: &dyn Fn([I; N], usize) -> O,
    kernel: Kernel<I, O, N>,
) {
    check_values(name, inputs, nan, scalar, kernel);
    let mut rng = rng();
    let few: Vec<_> = (0..LONGEST).map(|_| inputs[rng.usize(..inputs.len())]).collect();
    let (columns, expected) = check_values(name, &few, nan, scalar, kernel);

    let (mut sources, target) =
        (array::from_fn::<_, N, _>(|_| Fenced::<I>::new()), Fenced::<O>::new());
    target.0.fill(marker());
    for level in Level::available() {
        for (len, place) in
            (0..=LONGEST).flat_map(|len| Place::all::<O>().map(move |place| (len, place)))
        {
            let mut each = sources.iter_mut().zip(&columns).enumerate();
            let inputs = array::from_fn(|_| {
                let (index, (source, column)) = each.next().unwrap();
                source.hold(place.of_input(index), &column[..len])
            });
            let range = target.range(place, len);
            kernel(level, inputs, &mut target.0[range.clone()]);
            let context = |_| format!("{name} of {len} at {place:?} in {level}");
            assert_same(&target.0[range.clone()], &expected[..len], nan, context);

            target.0[range.clone()].fill(marker());
            let around =
                &target.0[range.start.saturating_sub(64)..target.0.len().min(range.end + 64)];
            assert_same(around, &[marker(); LONGEST + 128][..around.len()], Nan::Exact, context);
        }
    }
}

fn marker<T: Number>() -> T {
    T::with_bits(0x5a5a_5a5a_5a5a_5a5a)
}

/// Calls `test` on the start of `values` at every short length and in every place, at every level.
pub fn in_every_shape<T: Number>(values: &[T], mut test: impl FnMut(Level, &[T])) {
    let mut memory = Fenced::new();
    for len in 0..=LONGEST {
        for place in Place::all::<T>() {
            let x = memory.hold(place, &values[..len]);
            Level::available().for_each(|level| test(level, x));
        }
    }
}
