//! The memory that a contestant works on.

use std::collections::HashMap;

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::data::Samples;

/// The type of an array, whichever library names it.
#[derive(Clone, Copy, PartialEq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Element {
    F16,
    Bf16,
    F32,
    F64,
    I8,
    E4m3,
    E5m2,
}

impl Element {
    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::E4m3 | Self::E5m2 => 1,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// Only the 16-bit kernels have several inputs.
    pub fn inputs(self) -> usize {
        if self.bytes() == 2 { 3 } else { 1 }
    }
}

/// # Safety
///
/// The type has the size of `ELEMENT`, and every bit pattern is a value.
pub unsafe trait Plain: Copy {
    const ELEMENT: Element;
}

macro_rules! plain {
    ($($element:ident: $($type:ty),*;)*) => {$($(
        // SAFETY: A primitive number of that size, or transparent over one.
        unsafe impl Plain for $type {
            const ELEMENT: Element = Element::$element;
        }
    )*)*};
}

plain! {
    F16: demifloat::f16, half::f16, numkong::f16;
    Bf16: demifloat::bf16, half::bf16, numkong::bf16;
    F32: f32;
    F64: f64;
    I8: i8;
    E4m3: demifloat::f8e4m3fn, numkong::e4m3;
    E5m2: demifloat::f8e5m2, numkong::e5m2;
}

/// Where an array starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Where the allocator puts a `Vec`.
    Vec,
    /// At a cache line.
    Aligned,
    /// An odd number of elements past a cache line, and not the same number for any two arrays.
    Odd,
}

const CACHE_LINE: usize = 64;

/// An allocation with room for every placement, and for XNNPACK's reads past the end.
struct Array(Vec<u64>);

impl Array {
    fn filled(bytes: usize, pattern: &[u8], start: impl Fn(&Self) -> usize) -> Self {
        let mut array = Self(vec![0; (bytes + 4 * CACHE_LINE) / size_of::<u64>()]);
        let start = start(&array);
        for chunk in
            bytemuck::cast_slice_mut(&mut array.0)[start..][..bytes].chunks_mut(pattern.len())
        {
            chunk.copy_from_slice(&pattern[..chunk.len()]);
        }
        array
    }

    /// The first byte of the array that is number `index` of a call.
    fn start(&self, placement: Placement, element: Element, index: usize) -> usize {
        let aligned = self.0.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        match placement {
            Placement::Vec => 0,
            Placement::Aligned => aligned,
            Placement::Odd => aligned + (2 * index + 1) * element.bytes(),
        }
    }
}

/// Inputs of every type and one output, all of one length.
pub struct Arrays {
    inputs: Vec<Vec<Array>>,
    output: Array,
    placement: Placement,
    pub len: usize,
    /// Codes and scales, which are filled on first use for each block format.
    pub packed: HashMap<&'static str, [Vec<u8>; 2]>,
}

impl Arrays {
    pub fn new(samples: &Samples, len: usize, placement: Placement) -> Self {
        let inputs_of = |element: Element| {
            let input = |index| {
                let start = |array: &Array| array.start(placement, element, index);
                Array::filled(len * element.bytes(), samples.of(element, index), start)
            };
            (0..element.inputs()).map(input).collect()
        };
        Self {
            inputs: Element::iter().map(inputs_of).collect(),
            output: Array::filled(len * size_of::<f64>(), &[1; 4096], |_| 0),
            placement,
            len,
            packed: HashMap::new(),
        }
    }

    /// A first and a second input, of different types.
    pub fn mixed<A: Plain, B: Plain>(&self) -> (&[A], &[B]) {
        (
            input(&self.inputs, self.placement, 0, self.len),
            input(&self.inputs, self.placement, 1, self.len),
        )
    }

    /// Three inputs, which repeat if the type has fewer, and the output.
    pub fn view<I: Plain, O: Plain>(&mut self) -> ([&[I]; 3], &mut [O]) {
        let inputs = [0, 1, 2].map(|index| input(&self.inputs, self.placement, index, self.len));
        let start = self.output.start(self.placement, O::ELEMENT, 3);
        let bytes = &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.output.0)[start..];
        // SAFETY: `Plain` makes any bytes valid.
        (inputs, unsafe { &mut bytes.align_to_mut::<O>().1[..self.len] })
    }
}

fn input<I: Plain>(inputs: &[Vec<Array>], placement: Placement, index: usize, len: usize) -> &[I] {
    let index = index % I::ELEMENT.inputs();
    let array = &inputs[I::ELEMENT as usize][index];
    let bytes =
        &bytemuck::cast_slice::<_, u8>(&array.0)[array.start(placement, I::ELEMENT, index)..];
    // SAFETY: `Plain` makes any bytes valid.
    unsafe { &bytes.align_to::<I>().1[..len] }
}
