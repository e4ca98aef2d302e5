//! Launches whose set-up overlaps the kernel before them. cust is older than the driver's call.

use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use cust::function::Function;
use cust::stream::Stream;
use cust::sys::{CUfunction, CUstream};

use crate::device::GROUP_SIZE;

/// The first compute capability that can overlap launches.
pub const FIRST_ARCHITECTURE: i32 = 90;

/// `CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION`
const MAY_OVERLAP: c_uint = 6;

/// `CUlaunchAttribute`, whose value is a union of 64 bytes.
#[repr(C, align(8))]
struct Attribute {
    id: c_uint,
    padding: c_uint,
    value: [c_uint; 16],
}

/// `CUlaunchConfig`
#[repr(C)]
struct Configuration {
    grid: [c_uint; 3],
    block: [c_uint; 3],
    shared_bytes: c_uint,
    stream: CUstream,
    attributes: *const Attribute,
    attribute_count: c_uint,
}

unsafe extern "C" {
    fn cuLaunchKernelEx(
        configuration: *const Configuration,
        kernel: CUfunction,
        arguments: *const *const c_void,
        extra: *mut *mut c_void,
    ) -> c_uint;
}

/// # Safety
///
/// As for [`cust::launch`], with a pointer to each argument. With `overlap`, the kernel must call
/// `await_earlier_kernels` before it touches memory that they may use.
pub unsafe fn launch(
    kernel: &Function,
    blocks: u32,
    stream: &Stream,
    overlap: bool,
    arguments: &[*const c_void],
) -> Result<()> {
    let mut attribute = Attribute { id: MAY_OVERLAP, padding: 0, value: [0; 16] };
    attribute.value[0] = 1;
    let configuration = Configuration {
        grid: [blocks, 1, 1],
        block: [GROUP_SIZE, 1, 1],
        shared_bytes: 0,
        stream: stream.as_inner(),
        attributes: &attribute,
        attribute_count: overlap.into(),
    };
    // SAFETY: the structures are laid out as in cuda.h, and the driver only reads them, during the
    // call. The caller answers for the kernel and its arguments.
    let status = unsafe {
        cuLaunchKernelEx(&configuration, kernel.to_raw(), arguments.as_ptr(), null_mut())
    };
    ensure!(status == 0, "the driver refused the launch with CUDA error {status}");
    Ok(())
}
