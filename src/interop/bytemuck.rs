use bytemuck::{Pod, Zeroable};

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        // SAFETY: The type is transparent over an integer, and zero bits are a value.
        unsafe impl Zeroable for $t {}
        // SAFETY: The type is transparent over an integer, and every pattern is a value.
        unsafe impl Pod for $t {}
    };
}
for_each_float!(implement);

const _: () = {
    use crate::e8m0;
    implement!(e8m0, u8, NanAtAllOnes);
};
