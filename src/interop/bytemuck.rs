use bytemuck::{Pod, Zeroable};

macro_rules! implement {
    ($t:ident) => {
        // SAFETY: The type is transparent over an integer, and zero bits are +0.
        unsafe impl Zeroable for $t {}
        // SAFETY: The type is transparent over an integer, and every pattern is a value.
        unsafe impl Pod for $t {}
    };
}
for_each_float!(implement);
