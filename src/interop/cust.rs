macro_rules! implement {
    ($t:ident) => {
        // SAFETY: The type is transparent over an integer, so it refers to no host memory.
        unsafe impl cust_core::DeviceCopy for $t {}
    };
}
for_each_float!(implement);
