//! Both the current `approx` and version 0.5, whose traits ndarray and nalgebra have.
//!
//! Differences are taken in `f64`, so that neither rounding nor overflow decides a comparison.

use crate::DemiFloat;

fn within<T: DemiFloat>(a: T, b: T, tolerance: f64) -> bool {
    (a.to_f64() - b.to_f64()).abs() <= tolerance
}

fn relatively_near<T: DemiFloat>(a: T, b: T, epsilon: T, max_relative: T) -> bool {
    let largest = a.to_f64().abs().max(b.to_f64().abs());
    let tolerance = epsilon.to_f64().max(largest * max_relative.to_f64());
    a == b || largest.is_finite() && within(a, b, tolerance)
}

/// As for `f32`, steps are not counted across zero.
fn steps_apart<T: DemiFloat>(a: T, b: T, max_steps: u32) -> bool {
    let (format, a, b) = (T::FORMAT, a.code(), b.code());
    format.are_ordered(a, b)
        && format.is_negative(a) == format.is_negative(b)
        && u32::from(a.abs_diff(b)) <= max_steps
}

macro_rules! traits {
    ($approx:ident, $t:ident $(, $only_in_this_version:item)?) => {
        impl $approx::AbsDiffEq for $t {
            type Epsilon = Self;

            fn default_epsilon() -> Self {
                Self::EPSILON
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: Self) -> bool {
                within(*self, *other, epsilon.to_f64())
            }
        }

        impl $approx::RelativeEq for $t {
            $($only_in_this_version)?

            fn default_max_relative() -> Self {
                Self::EPSILON
            }

            fn relative_eq(&self, other: &Self, epsilon: Self, max_relative: Self) -> bool {
                relatively_near(*self, *other, epsilon, max_relative)
            }
        }

        impl $approx::UlpsEq for $t {
            fn default_max_ulps() -> u32 {
                4
            }

            fn ulps_eq(&self, other: &Self, epsilon: Self, max_ulps: u32) -> bool {
                within(*self, *other, epsilon.to_f64()) || steps_apart(*self, *other, max_ulps)
            }
        }
    };
}

macro_rules! implement {
    ($t:ident, $bits:ident, $policy:ident) => {
        #[cfg(feature = "approx")]
        traits!(
            approx,
            $t,
            fn default_relative_epsilon() -> Self {
                Self::MIN_POSITIVE
            }
        );
        #[cfg(feature = "approx-0_5")]
        traits!(approx_0_5, $t);
    };
}
for_each_float!(implement);
