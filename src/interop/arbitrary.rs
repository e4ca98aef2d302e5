use arbitrary::{Arbitrary, Result, Unstructured};

use crate::DemiFloat;

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        /// Any bit pattern.
        impl<'a> Arbitrary<'a> for $t {
            fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
                bytes.arbitrary().map(Self::from_bits)
            }

            fn size_hint(depth: usize) -> (usize, Option<usize>) {
                <Self as DemiFloat>::Bits::size_hint(depth)
            }
        }
    };
}
for_each_float!(implement);
