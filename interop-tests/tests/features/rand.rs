use std::convert::Infallible;

use rand::distr::uniform::Error;
use rand::distr::{Distribution, Open01, OpenClosed01, StandardUniform, Uniform};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng, TryRng};
use rand_distr::{Exp1, Normal, StandardNormal};

use crate::common::inputs;
use crate::for_both_types;

const DRAWS: usize = 200_000;

/// Always the same byte, to reach the ends of a range.
struct Stuck(u8);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes([self.0; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes([self.0; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0);
        Ok(())
    }
}

for_both_types! {
    fn extremes(distribution: impl Distribution<T>) -> [T; 2] {
        [0, 0xff].map(|byte| distribution.sample(&mut Stuck(byte)))
    }

    fn draws(distribution: impl Distribution<T>) -> Vec<f64> {
        distribution.sample_iter(SmallRng::seed_from_u64(1)).take(DRAWS).map(T::to_f64).collect()
    }

    #[test]
    fn a_half_open_range_never_gives_its_end() {
        assert_eq!(extremes(StandardUniform), [T::ZERO, T::ONE.next_down()]);
        assert!(extremes(Open01).iter().all(|&x| T::ZERO < x && x < T::ONE));
        assert!(extremes(OpenClosed01).iter().all(|&x| T::ZERO < x && x <= T::ONE));
        for (a, b) in inputs::code_pairs(&ORACLE, 100_000) {
            let (low, high) = (T::from_bits(a), T::from_bits(b));
            let (half_open, closed) = (Uniform::new(low, high), Uniform::new_inclusive(low, high));
            if !low.is_finite() || !high.is_finite() {
                assert_eq!([half_open.err(), closed.err()], [Some(Error::NonFinite); 2]);
                continue;
            }
            assert_eq!([half_open.is_ok(), closed.is_ok()], [low < high, low <= high], "{low} {high}");
            if let Ok([first, last]) = half_open.map(extremes) {
                assert!(first == low && last < high && Stuck(0xff).random_range(low..high) < high, "{low} {high}");
            }
            if let Ok([first, last]) = closed.map(extremes) {
                assert!(first == low && last <= high, "{low} {high}");
            }
        }
        assert_eq!(Stuck(0xff).random_range(T::ONE..=T::PI), T::PI);
    }

    #[test]
    fn uniform_draws_fall_below_a_threshold_as_real_numbers_do() {
        let wide = Uniform::new(T::from_i8(-3), T::from_i8(5)).expect("a range");
        for (values, low, width) in [(draws(StandardUniform), 0.0, 1.0), (draws(wide), -3.0, 8.0)] {
            for share in [1.0 / 128.0, 0.25, 0.5, 127.0 / 128.0] {
                let below = values.iter().filter(|&&x| x < low + width * share).count();
                let deviation = (share * (1.0 - share) / DRAWS as f64).sqrt();
                assert!((below as f64 / DRAWS as f64 - share).abs() < 4.0 * deviation, "{share}");
            }
        }
    }

    #[test]
    fn normal_and_exponential_draws_have_their_moments() {
        let shifted = Normal::new(T::from_u8(3), T::from_u8(2)).expect("a distribution");
        for (values, mean, deviation) in [(draws(StandardNormal), 0.0, 1.0), (draws(shifted), 3.0, 2.0), (draws(Exp1), 1.0, 1.0)] {
            let moment = |power| values.iter().map(|x| ((x - mean) / deviation).powi(power)).sum::<f64>() / DRAWS as f64;
            assert!(moment(1).abs() < 0.01 && (moment(2) - 1.0).abs() < 0.03, "{} {}", moment(1), moment(2));
        }
    }
}
