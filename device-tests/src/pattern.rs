//! Long arrays, described by the part that repeats.

use std::f64::consts::TAU;

use bytemuck::{cast_slice, cast_slice_mut};
use demifloat::Rounding;
use fastrand::Rng;

use crate::Element;

/// Packed elements that fill whole words.
#[derive(Clone)]
pub(crate) struct Pattern {
    pub element: Element,
    pub words: Vec<u32>,
}

impl Pattern {
    /// At least `len` elements, with the bits that `bits` gives for each index.
    pub fn of_bits(element: Element, len: usize, bits: impl FnMut(usize) -> u32) -> Self {
        let mut words = vec![0; element.words(len)];
        element.pack((0..).map(bits), cast_slice_mut(&mut words));
        Self { element, words }
    }

    /// At least `len` elements, each the nearest to what `value` gives for its index.
    pub fn of_values(element: Element, len: usize, mut value: impl FnMut(usize) -> f64) -> Self {
        Self::of_bits(element, len, |i| match element.layout() {
            Some(layout) => layout.encode(value(i), Rounding::TiesToEven),
            None => value(i).round() as i8 as u32,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        cast_slice(&self.words)
    }

    pub fn len(&self) -> usize {
        self.bytes().len() / self.element.bytes()
    }

    pub fn value(&self, index: usize) -> f64 {
        self.element.value(self.element.read(self.bytes(), index))
    }
}

/// A number from the standard normal distribution, by Box and Muller's method.
pub(crate) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}
