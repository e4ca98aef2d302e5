macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        // SAFETY: The type is transparent over an integer, so it refers to no host memory.
        unsafe impl cust_core::DeviceCopy for $t {}
    };
}
for_each_float!(implement);

const _: () = {
    use crate::e8m0;
    implement!(e8m0, u8, NanAtAllOnes);
};
