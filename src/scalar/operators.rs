//! The operators, `Sum` and `Product`.
//!
//! Operators compute in `f32` and then round. That is one rounding in effect: a result with
//! twice the format's significant bits and two more is never mistaken for a tie.

/// An operator by value and by reference.
macro_rules! binary {
    ($trait:ident $method:ident, $left:ty, $right:ty => $output:ty, $compute:expr) => {
        impl core::ops::$trait<$right> for $left {
            type Output = $output;

            #[inline]
            fn $method(self, rhs: $right) -> $output {
                $compute(self, rhs)
            }
        }

        operators::binary!(@borrowed $trait $method, $left, $right => $output, &$left, $right);
        operators::binary!(@borrowed $trait $method, $left, $right => $output, $left, &$right);
        operators::binary!(@borrowed $trait $method, $left, $right => $output, &$left, &$right);
    };
    (@borrowed $trait:ident $method:ident, $left:ty, $right:ty => $output:ty, $self:ty, $rhs:ty) => {
        impl core::ops::$trait<$rhs> for $self {
            type Output = $output;

            #[inline]
            fn $method(self, rhs: $rhs) -> $output {
                let (left, right): (&$left, &$right) = (&self, &rhs);
                core::ops::$trait::$method(*left, *right)
            }
        }
    };
}
pub(super) use binary;

macro_rules! assign {
    ($trait:ident $method:ident $operator:tt, $left:ty, $($right:ty),*) => {$(
        impl core::ops::$trait<$right> for $left {
            #[inline]
            fn $method(&mut self, rhs: $right) {
                *self = *self $operator rhs;
            }
        }
    )*};
}
pub(super) use assign;

macro_rules! arithmetic {
    ($t:ident: $($operator:tt $trait:ident $method:ident $assign_trait:ident $assign:ident $compute:expr,)*) => {$(
        operators::binary!($trait $method, $t, $t => $t, |a, b| arch::operate([a, b], |[a, b]| $compute(a, b)));
        operators::binary!($trait $method, $t, f32 => f32, |a: $t, b: f32| a.to_f32() $operator b);
        operators::binary!($trait $method, f32, $t => f32, |a: f32, b: $t| a $operator b.to_f32());
        operators::assign!($assign_trait $assign $operator, $t, $t, &$t);
        operators::assign!($assign_trait $assign $operator, f32, $t, &$t);
    )*};
}
pub(super) use arithmetic;

macro_rules! reduction {
    ($(#[$doc:meta])* $trait:ident $method:ident for $t:ident) => {
        $(#[$doc])*
        impl core::iter::$trait for $t {
            #[inline]
            fn $method<I: Iterator<Item = Self>>(values: I) -> Self {
                fold::$method(values)
            }
        }

        impl<'a> core::iter::$trait<&'a $t> for $t {
            #[inline]
            fn $method<I: Iterator<Item = &'a Self>>(values: I) -> Self {
                fold::$method(values.copied())
            }
        }
    };
}
pub(super) use reduction;

/// `Sum` into a primitive float, as `+=` on one does.
macro_rules! wide_sum {
    ($t:ident: $($wide:ident),*) => {$(
        impl core::iter::Sum<$t> for $wide {
            #[inline]
            fn sum<I: Iterator<Item = $t>>(values: I) -> Self {
                values.map(Self::from).sum()
            }
        }

        impl<'a> core::iter::Sum<&'a $t> for $wide {
            #[inline]
            fn sum<I: Iterator<Item = &'a $t>>(values: I) -> Self {
                values.copied().sum()
            }
        }
    )*};
}
pub(super) use wide_sum;

macro_rules! implement {
    ($t:ident, $policy:ident) => {
        operators::arithmetic!($t:
            + Add add AddAssign add_assign core::ops::Add::add,
            - Sub sub SubAssign sub_assign core::ops::Sub::sub,
            * Mul mul MulAssign mul_assign core::ops::Mul::mul,
        );
        only_if!($policy has nan {
            operators::arithmetic!($t:
                / Div div DivAssign div_assign core::ops::Div::div,
                % Rem rem RemAssign rem_assign math::remainder,
            );
        });

        impl core::ops::Neg for $t {
            type Output = $t;

            #[inline]
            fn neg(self) -> $t {
                self.negated()
            }
        }

        impl core::ops::Neg for &$t {
            type Output = $t;

            #[inline]
            fn neg(self) -> $t {
                self.negated()
            }
        }

        operators::wide_sum!($t: f32, f64);
        operators::reduction! {
            /// Adds exactly, or for bf16 in `f64`, and rounds at the end. No values give -0.
            #[doc = example!("assert_eq!([" $t "::ONE; 4096].iter().sum::<" $t ">().to_f32(), 4096.0);")]
            Sum sum for $t
        }
        operators::reduction! {
            /// Multiplies with the precision of `f64` and no limit on the exponent, and rounds
            /// at the end.
            #[doc = example!("let factors = [" $t "::MAX, " $t "::MAX, " $t "::ZERO];\nassert_eq!(factors.iter().product::<" $t ">(), " $t "::ZERO);")]
            Product product for $t
        }
    };
}
pub(super) use implement;
