//! What only long slices reach: stores that bypass the cache, and threads.

use demifloat::slice::{self, Level};
use demifloat::{bf16, f16};

use crate::harness::{Nan, Number, assert_same};

/// Values from -2 to 2, with no short period.
fn values<T: Number>(len: usize) -> Vec<T> {
    (0..len as u64)
        .map(|index| T::with_bits(index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48 & 0xbfff))
        .collect()
}

#[test]
fn outputs_larger_than_the_cache() {
    let x = values::<f16>(12_000_001);
    let widened: Vec<_> = x.iter().map(|x| x.to_f32()).collect();
    let doubled: Vec<_> = x.iter().map(|x| x + x).collect();
    for (level, start) in Level::available().zip([1, 0, 3]) {
        let (mut wide, mut short) = (vec![0.0; x.len()], vec![f16::ZERO; x.len()]);
        level.convert(&x[start..], &mut wide[start..]);
        assert_same(&wide[start..], &widened[start..], Nan::Exact, |_| level.to_string());
        level.add(&x[start..], &x[start..], &mut short[start..]);
        assert_same(&short[start..], &doubled[start..], Nan::Exact, |_| level.to_string());
    }
}

#[test]
fn two_to_the_28_ones_sum_to_that() {
    assert_eq!(slice::sum(&vec![f16::ONE; 1 << 28]), 268_435_456.0);
    assert_eq!(slice::sum(&vec![bf16::ONE; 1 << 28]), 268_435_456.0);
}

#[cfg(feature = "rayon")]
#[test]
fn any_number_of_threads_gives_the_same_bits() {
    macro_rules! results {
        ($on:expr, $x:ident) => {{
            let on = $on;
            let wide: Vec<f32> = $x.iter().map(|x| x.to_f32() * 1.1).collect();
            let mut y: Vec<bf16> = on.to_vec_with(&wide, slice::Mode::stochastic(1));
            on.axpy_in_place(0.3, &$x, &mut y);
            on.tanh_in_place(&mut y);
            let sums =
                [on.sum(&y), on.mean(&y), on.dot(&$x, &y), on.dot_f32(&y, &wide), on.norm(&y)]
                    .map(f32::to_bits);
            let extremes =
                (on.max(&y), on.minimum(&y), on.argmax(&y), on.argmin(&y), on.all_finite(&y));
            (sums, extremes, y.iter().map(|y| y.to_bits()).collect::<Vec<_>>())
        }};
    }
    for len in [0, 5, 65_537, 262_144, 1_000_003] {
        let x = values::<bf16>(len);
        let expected = results!(Level::best(), x);
        for threads in [1, 2, 3, 8] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(
                pool.install(|| results!(slice::parallel(), x)) == expected,
                "{len} on {threads} threads"
            );
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn threads_find_one_infinity_in_any_part() {
    for position in [0, 150_000, 299_999] {
        let mut x = vec![bf16::ONE; 300_000];
        x[position] = bf16::INFINITY;
        assert!(!slice::parallel().all_finite(&x));
        assert_eq!(slice::parallel().argmax(&x), Some(position));
    }
}
