//! Blocks: the vectors that a kernel takes in one step.

use core::slice;

use super::Isa;

/// An element of a slice.
///
/// # Safety
///
/// Every bit pattern is a valid `Self`, and `Block` is vectors with nothing between them, so
/// that it can be read as an array of `Self` and the other way round.
pub unsafe trait Lanes: Copy + Send + Sync + 'static {
    /// For floats, as many elements as one vector has 16-bit lanes.
    type Block<S: Isa>: Copy;
}

// SAFETY: A primitive number, in an array of vectors.
unsafe impl Lanes for f32 {
    type Block<S: Isa> = [S::f32s; 2];
}

// SAFETY: A primitive number, in an array of vectors.
unsafe impl Lanes for f64 {
    type Block<S: Isa> = [S::f64s; 4];
}

// SAFETY: A primitive number, in one vector.
unsafe impl Lanes for i8 {
    type Block<S: Isa> = S::i8s;
}

// SAFETY: A primitive number, in one vector.
unsafe impl Lanes for u16 {
    type Block<S: Isa> = S::u16s;
}

/// Seals `slice::Half`. Only types that are transparent over `u16` may have it.
pub trait Stored: Copy + Send + Sync + 'static {
    /// This crate's type of the same format.
    type Own: crate::DemiFloat;

    fn to_code(self) -> u16;
    fn with_code(code: u16) -> Self;

    #[inline(always)]
    fn to_own(self) -> Self::Own {
        crate::float::Coded::from_code(self.to_code())
    }
}

// SAFETY: `Stored` is private, and each of its types is transparent over `u16`.
unsafe impl<T: Stored> Lanes for T {
    type Block<S: Isa> = S::u16s;
}

/// For the crate's floats of a byte or less.
macro_rules! byte_lanes {
    ($t:ident) => {
        // SAFETY: The type is transparent over `u8`, and every pattern is a value.
        unsafe impl crate::arch::Lanes for $t {
            type Block<S: Isa> = S::Bytes;
        }
    };
}
pub(crate) use byte_lanes;

/// The number of elements in a block.
#[inline(always)]
pub(crate) const fn lanes<S: Isa, T: Lanes>() -> usize {
    size_of::<T::Block<S>>() / size_of::<T>()
}

#[inline(always)]
pub(crate) fn zeroed<S: Isa, T: Lanes>(_: S) -> T::Block<S> {
    // SAFETY: Zero is valid in every lane, and the argument proves the token that vectors carry.
    unsafe { core::mem::zeroed() }
}

#[inline(always)]
pub(crate) fn as_elements<S: Isa, T: Lanes>(block: &mut T::Block<S>) -> &mut [T] {
    // SAFETY: By the contract of `Lanes`, a block is an array of that many elements.
    unsafe { slice::from_raw_parts_mut(core::ptr::from_mut(block).cast(), lanes::<S, T>()) }
}

#[inline(always)]
pub(crate) fn as_bytes<S: Isa, T: Lanes>(block: &T::Block<S>) -> &[u8] {
    // SAFETY: By the contract of `Lanes`, a block has no padding.
    unsafe { slice::from_raw_parts(core::ptr::from_ref(block).cast(), size_of_val(block)) }
}

/// The first block of `elements`.
#[inline(always)]
pub(crate) fn load<S: Isa, T: Lanes>(_: S, elements: &[T]) -> T::Block<S> {
    let elements = &elements[..lanes::<S, T>()];
    // SAFETY: That is a whole block, and the argument proves the token that vectors carry.
    unsafe { elements.as_ptr().cast::<T::Block<S>>().read_unaligned() }
}

/// The first block of `elements`, or if there are too few, those there are and `padding`.
#[inline(always)]
pub(crate) fn load_short<S: Isa, T: Lanes>(
    isa: S,
    elements: &[T],
    mut padding: T::Block<S>,
    packing: Packing,
) -> T::Block<S> {
    if elements.len() >= lanes::<S, T>() {
        return load(isa, elements);
    }
    // SAFETY: The pointer and the length are those of a slice shorter than a block.
    unsafe { isa.read_short(elements.as_ptr(), elements.len(), &mut padding, packing) };
    padding
}

/// A scalar function on each lane, which the compiler turns back into vector code.
#[inline(always)]
pub(crate) fn lanewise<S: Isa, I: Lanes, O: Lanes, const N: usize>(
    isa: S,
    inputs: [I::Block<S>; N],
    function: impl Fn([I; N], usize) -> O,
) -> O::Block<S> {
    let lanes = const {
        assert!(lanes::<S, I>() == lanes::<S, O>());
        lanes::<S, O>()
    };
    let mut output = zeroed::<S, O>(isa);
    // SAFETY: By the contract of `Lanes`, a block is an array of that many elements.
    let elements = unsafe { slice::from_raw_parts(inputs.as_ptr().cast::<I>(), N * lanes) };
    for (lane, result) in as_elements::<S, O>(&mut output).iter_mut().enumerate() {
        *result = function(core::array::from_fn(|input| elements[input * lanes + lane]), lane);
    }
    output
}

/// Which lanes the elements of a short slice go to.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// Element `i` goes to lane `i`.
    InOrder,
    /// Any lanes, and some elements to two. Without masked loads this is quicker, since it
    /// can be done in registers.
    Any,
}

/// Covers `len` elements, fewer than a block, with two pieces of a constant size that overlap.
/// `copy` gets the index of a piece's first element, its first lane, and its size.
#[inline(always)]
pub(super) fn for_each_piece<S: Isa, T: Lanes>(
    len: usize,
    packing: Packing,
    copy: impl Fn(usize, usize, usize),
) {
    macro_rules! first_that_fits {
        ($($size:literal)*) => {$(
            if $size < lanes::<S, T>() && len >= $size {
                let last = len - $size;
                copy(0, 0, $size);
                copy(last, if packing == Packing::Any { $size } else { last }, $size);
                return;
            }
        )*};
    }
    const { assert!(lanes::<S, T>() <= 64) };
    first_that_fits!(32 16 8 4 2 1);
}

/// # Safety
///
/// As for [`Isa::read_short`].
#[inline(always)]
pub(super) unsafe fn read_in_pieces<S: Isa, T: Lanes>(
    source: *const T,
    len: usize,
    block: &mut T::Block<S>,
    packing: Packing,
) {
    let lanes = core::ptr::from_mut(block).cast::<T>();
    for_each_piece::<S, T>(
        len,
        packing,
        #[inline(always)]
        |index, lane, count| {
            // SAFETY: A piece lies within the `len` elements and within the block.
            unsafe { source.add(index).copy_to_nonoverlapping(lanes.add(lane), count) }
        },
    );
}
