//! The reductions that compare.

use demifloat::slice::Level;

use crate::common::inputs::{all_codes, rng, special_codes};
use crate::for_both_types;
use crate::harness::{LONGEST, in_every_shape};

for_both_types! {
    type Found = ([Option<u16>; 4], [Option<usize>; 2], bool);

    fn bits(extremes: [Option<T>; 4]) -> [Option<u16>; 4] {
        extremes.map(|x| x.map(|x| if x.is_nan() { T::NAN } else { x }.to_bits()))
    }

    fn by_scalars(x: &[T]) -> Found {
        let (all, numbers) = (|| x.iter().copied(), || x.iter().copied().filter(|x| !x.is_nan()));
        let (max, min) = (numbers().reduce(T::max), numbers().reduce(T::min));
        let indices = [max, min].map(|best| all().position(|x| Some(x.to_bits()) == best.map(T::to_bits)));
        (bits([max, min, all().reduce(T::maximum), all().reduce(T::minimum)]), indices, all().all(T::is_finite))
    }

    fn by_kernels(level: Level, x: &[T]) -> Found {
        let extremes = [level.max(x), level.min(x), level.maximum(x), level.minimum(x)];
        (bits(extremes), [level.argmax(x), level.argmin(x)], level.all_finite(x))
    }

    fn check(x: &[T]) {
        let expected = by_scalars(x);
        for level in Level::available() {
            assert_eq!(by_kernels(level, x), expected, "{level} on {} from {:?}", x.len(), &x[..x.len().min(9)]);
        }
    }

    #[test]
    fn every_length_and_place() {
        let mut rng = rng();
        let any: Vec<_> = (0..LONGEST).map(|_| T::from_bits(rng.u16(..))).collect();
        let rising: Vec<_> = (0..LONGEST as u16).map(|code| T::from_bits(code + 9)).collect();
        let falling = rising.iter().map(|x| -x).collect();
        for values in [any, rising, falling, vec![T::NAN; LONGEST]] {
            let expected: Vec<_> = (0..=LONGEST).map(|len| by_scalars(&values[..len])).collect();
            in_every_shape(&values, |level, x| assert_eq!(by_kernels(level, x), expected[x.len()], "{level} on {x:?}"));
        }
    }

    #[test]
    fn every_value_alone_and_against_others() {
        for x in all_codes().map(T::from_bits) {
            check(&[x]);
            check(&[T::NEG_ONE, x, T::NAN]);
            check(&[x, T::ONE]);
        }
    }

    #[test]
    fn one_special_value_among_another() {
        let specials: Vec<_> = special_codes(&ORACLE).into_iter().map(T::from_bits).collect();
        let mut rng = rng();
        for (many, one) in specials.iter().flat_map(|&many| specials.iter().map(move |&one| (many, one))) {
            for len in [2, 7, 33, 300, 17_000] {
                let mut x = vec![many; len];
                x[rng.usize(..len)] = one;
                x[rng.usize(..len)] = one;
                check(&x);
            }
        }
    }

    #[test]
    fn the_odd_one_out_is_seen_at_every_position() {
        for (len, step) in [(LONGEST, 1), (40_000, 1021)] {
            for (many, one) in [(T::ONE, T::PI), (T::ONE, T::NAN), (T::NAN, T::NEG_ONE), (T::NEG_ZERO, T::ZERO), (T::NEG_ONE, T::MIN)] {
                for position in (0..len).step_by(step).chain([len - 1]) {
                    let mut x = vec![many; len];
                    x[position] = one;
                    check(&x);
                }
            }
        }
    }
}
