//! The kernels on rayon's threads.

use super::Level;
use super::schedule::{PART, Schedule};

/// Has every function of [`slice`](super) as a method, which spreads a large slice over the
/// current rayon pool. The bits are the same for any number of threads.
///
/// ```
/// use demifloat::{bf16, slice};
///
/// let x = vec![bf16::from_f32(0.1); 1 << 20];
/// assert_eq!(slice::parallel().sum(&x), slice::sum(&x));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Parallel(Level);

/// The parallel forms, at the best level.
///
/// ```
/// # use demifloat::{f16, slice};
/// let mut x = vec![f16::ONE; 1 << 20];
/// slice::parallel().exp_in_place(&mut x);
/// assert_eq!(x[0], f16::E);
/// ```
pub fn parallel() -> Parallel {
    Level::best().parallel()
}

impl Level {
    /// The parallel forms, at this level.
    ///
    /// ```
    /// # use demifloat::{f16, slice::Level};
    /// assert_eq!(Level::best().parallel().sum(&[f16::ONE; 3]), 3.0);
    /// ```
    pub fn parallel(self) -> Parallel {
        Parallel(self)
    }
}

/// Fewer elements are done before another thread would have woken.
const WORTH_A_THREAD: usize = 4 * PART;

impl Schedule for Parallel {
    const THREADED: bool = true;

    fn level(self) -> Level {
        self.0
    }

    fn join<R: Send>(
        self,
        len: usize,
        first: impl FnOnce() -> R + Send,
        second: impl FnOnce() -> R + Send,
    ) -> (R, R) {
        if len < WORTH_A_THREAD { (first(), second()) } else { rayon::join(first, second) }
    }
}
