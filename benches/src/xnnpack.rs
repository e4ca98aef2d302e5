//! The operators of Debian's XNNPACK, loaded at run time.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use libloading::Library;

use crate::arrays::{Arrays, Element};
use crate::kernels::Kernel;
use crate::race::seconds;

type Handle = *mut c_void;
type Input = *const c_void;
type Status = u32;

/// An operator, by the end of its functions' names.
#[derive(Clone, Copy)]
pub enum Operator {
    Unary(&'static str),
    /// On the first input and the one with this index.
    Binary(&'static str, usize),
    Clamp(f32, f32),
}

pub struct Xnnpack(Library);

/// Calls a function of `xnnpack.h` with these argument types, and checks its status.
macro_rules! call {
    ($library:expr, $name:expr, $($argument:expr => $type:ty),*) => {{
        let name: &str = &$name;
        let status = $library.get::<unsafe extern "C" fn($($type),*) -> Status>(name)?($($argument),*);
        ensure!(status == 0, "{name} failed with status {status}");
    }};
}

impl Xnnpack {
    pub fn load() -> Result<Self> {
        // SAFETY: The library has no initialisers, and this is the signature in its header.
        unsafe {
            let library = Library::new("libXNNPACK.so.0")?;
            call!(library, "xnn_initialize", null() => Input);
            Ok(Self(library))
        }
    }

    /// The seconds for so many runs of the operator, without setting it up.
    pub fn time(
        &self,
        operator: Operator,
        kernel: &Kernel,
        arrays: &mut Arrays,
        times: u64,
    ) -> Result<f64> {
        let (len, mut handle) = (arrays.len, null_mut());
        let inputs: [Input; 3] = match kernel.input {
            Element::F32 => arrays.view::<f32, f32>().0.map(|x| x.as_ptr().cast()),
            _ => arrays.view::<half::f16, f32>().0.map(|x| x.as_ptr().cast()),
        };
        let out: Handle = match kernel.output {
            Element::F32 => arrays.view::<f32, f32>().1.as_mut_ptr().cast(),
            _ => arrays.view::<f32, half::f16>().1.as_mut_ptr().cast(),
        };
        let no_pool = null_mut();
        // SAFETY: The signatures are those in the header of the 2022 release, which this library
        // name stands for. The arrays have `len` elements and the padding that XNNPACK reads.
        unsafe {
            let name = match operator {
                Operator::Unary(name) => {
                    call!(self.0, format!("xnn_create_{name}"), len => usize, len => usize, len => usize, 0 => u32, &mut handle => &mut Handle);
                    name
                }
                Operator::Clamp(low, high) => {
                    call!(self.0, "xnn_create_clamp_nc_f16", len => usize, len => usize, len => usize, low => f32, high => f32, 0 => u32, &mut handle => &mut Handle);
                    "clamp_nc_f16"
                }
                Operator::Binary(name, _) => {
                    call!(self.0, format!("xnn_create_{name}"), f32::NEG_INFINITY => f32, f32::INFINITY => f32, 0 => u32, &mut handle => &mut Handle);
                    name
                }
            };
            let setup = format!("xnn_setup_{name}");
            if let Operator::Binary(_, second) = operator {
                call!(self.0, setup, handle => Handle, 1 => usize, &len => &usize, 1 => usize, &len => &usize,
                    inputs[0] => Input, inputs[second] => Input, out => Handle, no_pool => Handle);
            } else {
                call!(self.0, setup, handle => Handle, 1 => usize, inputs[0] => Input, out => Handle, no_pool => Handle);
            }
            let run =
                self.0.get::<unsafe extern "C" fn(Handle, Handle) -> Status>("xnn_run_operator")?;
            let seconds = seconds(|| (0..times).for_each(|_| assert_eq!(run(handle, no_pool), 0)));
            call!(self.0, "xnn_delete_operator", handle => Handle);
            Ok(seconds)
        }
    }
}
