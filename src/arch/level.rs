//! The choice of an instruction set at run time.

use core::fmt;

use fearless_simd::Level as Detected;

use super::{Isa, Lanes, lanes};

/// Work that is written once for all instruction sets.
pub trait Task: Sized {
    type Output;

    /// Runs in the caller's code, and may hand short slices to a task with less to set up.
    #[inline(always)]
    fn start<S: Isa>(self, isa: S) -> Self::Output {
        isa.enter(self)
    }

    /// Must be `#[inline(always)]`, as must all vector code that it calls: only inlined code
    /// gets the instruction set of its caller.
    fn run<S: Isa>(self, isa: S) -> Self::Output;
}

/// Declares the instruction sets of this target, the best first. The last is always there.
macro_rules! instruction_sets {
    ($set:ident $name:literal by $detect:expr; with no leaves) => {
        impl Isa for fearless_simd::$set {
            type Bytes = [u8; 8];
        }
        instruction_sets!($set $name by $detect);
    };
    (@last $detect:expr) => { $detect };
    (@last $first:expr, $($detect:expr),+) => { instruction_sets!(@last $($detect),+) };
    ($($set:ident $name:literal by $detect:expr),*) => {
        /// The set that any code for this target may use.
        #[inline(always)]
        pub(super) fn baseline() -> impl Isa {
            instruction_sets!(@last $($detect),*)(const { Detected::baseline() }).expect("the last set")
        }

        #[derive(Clone, Copy)]
        #[repr(u8)]
        enum Set {
            $($set(fearless_simd::$set),)*
        }

        impl Set {
            #[inline]
            fn all_within(detected: Detected) -> impl Iterator<Item = Self> + Clone {
                [$($detect(detected).map(Self::$set)),*].into_iter().flatten()
            }

            #[inline(always)]
            fn lanes<T: Lanes>(self) -> usize {
                match self {
                    $(Self::$set(_) => lanes::<fearless_simd::$set, T>(),)*
                }
            }

            fn name(self) -> &'static str {
                match self {
                    $(Self::$set(_) => $name,)*
                }
            }

            #[inline(always)]
            fn run<T: Task>(self, task: T) -> T::Output {
                match self {
                    $(Self::$set(isa) => task.start(isa),)*
                }
            }
        }
    };
}

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
instruction_sets!(Avx512 "avx512" by Detected::as_avx512, Avx2 "avx2" by Detected::as_avx2, Sse2 "portable" by Detected::as_sse2);

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
instruction_sets!(Neon "neon" by Detected::as_neon);

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
instruction_sets!(WasmSimd128 "simd128" by Detected::as_wasm_simd128; with no leaves);

#[cfg(not(any(
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128"),
)))]
instruction_sets!(Fallback "portable" by |_| Some(fearless_simd::Fallback::new()); with no leaves);

/// A vector instruction set that this processor has.
///
/// The functions of [`slice`](crate::slice) use the best one. Each is also a method here, so
/// that tests and benchmarks can run the others. All levels give the same bits, but for
/// the payload of a NaN.
///
/// ```
/// use demifloat::{f16, slice::Level};
///
/// for level in Level::available() {
///     assert_eq!(level.sum(&[f16::ONE; 4096]), 4096.0, "{level}");
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Level(Set);

impl Level {
    /// The fastest level. With `std` it is detected at run time; without, it is the best
    /// that the target's compile-time features guarantee.
    ///
    /// ```
    /// # use demifloat::slice::Level;
    /// assert_eq!(Level::available().next(), Some(Level::best()));
    /// ```
    #[inline(always)]
    pub fn best() -> Self {
        let find = || Self::available().next().expect("the target guarantees the last set");
        #[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
        return remembered(find);
        #[cfg(not(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64"))))]
        find()
    }

    /// Every level that can run here, the fastest first.
    ///
    /// ```
    /// # use demifloat::slice::Level;
    /// assert!(Level::available().count() >= 1);
    /// ```
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        Set::all_within(detect()).map(Self)
    }

    /// `"avx512"`, `"avx2"`, `"neon"`, `"simd128"` or `"portable"`.
    ///
    /// ```
    /// # use demifloat::slice::Level;
    /// assert_eq!(Level::best().name(), Level::best().to_string());
    /// ```
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    #[inline(always)]
    pub(crate) fn lanes<T: Lanes>(self) -> usize {
        self.0.lanes::<T>()
    }

    #[inline(always)]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        self.0.run(task)
    }
}

/// One load, where a `LazyLock` and the choice among its levels would cost as much as a short slice.
#[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
#[inline(always)]
fn remembered(find: fn() -> Level) -> Level {
    use core::mem::transmute;
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = u8::MAX;
    static BEST: AtomicU8 = AtomicU8::new(UNKNOWN);

    #[cold]
    fn remember(find: fn() -> Level) -> u8 {
        // SAFETY: A set is nothing but its tag.
        let tag = unsafe { transmute::<Set, u8>(find().0) };
        BEST.store(tag, Relaxed);
        tag
    }

    let tag = match BEST.load(Relaxed) {
        UNKNOWN => remember(find),
        tag => tag,
    };
    // SAFETY: This is the tag of a set that was found on this processor.
    Level(unsafe { transmute::<u8, Set>(tag) })
}

#[inline(always)]
fn detect() -> Detected {
    // Another crate may turn on the `std` feature of `fearless_simd`, which is welcome.
    Detected::try_detect().unwrap_or(const { Detected::baseline() })
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Level {}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
