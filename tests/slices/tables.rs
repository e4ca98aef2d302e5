//! A user's function through a table.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use demifloat::f16;
use demifloat::slice::{self, Level, Table};

use crate::common::inputs::{all_codes, rng};
use crate::harness::{Nan, assert_same, check_values};

/// Gives every bit pattern for some input.
fn scramble(x: f16) -> f16 {
    f16::from_bits(x.to_bits().wrapping_mul(40503).rotate_left(3))
}

fn shuffled() -> Vec<f16> {
    let mut values: Vec<_> = all_codes().map(f16::from_bits).collect();
    rng().shuffle(&mut values);
    values
}

#[test]
fn any_result_comes_back_from_an_empty_a_partly_filled_and_a_full_table() {
    let inputs: Vec<_> = shuffled().into_iter().map(|x| [x]).collect();
    for known in [0, 30_000, 65_000, 65_536] {
        check_values("map", &inputs, Nan::Exact, &|[x], _| scramble(x), &|level, [x], out| {
            let table = Box::new(Table::new(scramble));
            (0..known).for_each(|code| _ = table.get(f16::from_bits(code as u16)));
            out.copy_from_slice(x);
            level.map_in_place(&table, out);
        });
    }
}

#[test]
fn a_short_slice_pays_for_its_own_values_alone() {
    for level in Level::available() {
        for len in [1, 7, 100] {
            let calls = AtomicUsize::new(0);
            let table = Box::new(Table::new(|x: f16| (calls.fetch_add(1, Relaxed), x.abs()).1));
            let x: Vec<_> = (1..=len).map(f16::from_usize).collect();
            for _ in 0..3 {
                level.map(&table, &x, &mut vec![f16::ZERO; len]);
            }
            assert_eq!(calls.into_inner(), len, "{level}");
        }
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "no threads")]
fn threads_that_race_on_first_use_get_right_results() {
    let values = shuffled();
    let expected: Vec<_> = values.iter().copied().map(scramble).collect();
    for _ in 0..20 {
        let (table, start) = (Box::new(Table::new(scramble)), Barrier::new(4));
        let race = || {
            let mut x = values.clone();
            start.wait();
            slice::map_in_place(&table, &mut x);
            assert_same(&x, &expected, Nan::Exact, |_| "in a race".into());
        };
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(race)));
    }
}
