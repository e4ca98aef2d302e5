//! The formats. A row here is all that a new one needs.

/// Hands each format to a macro: its documentation, name and storage, then its exponent bits,
/// fraction bits, bias and [`NonFinite`](crate::format::NonFinite) policy.
macro_rules! with_formats {
    ($($callback:ident)::+ $(, $argument:tt)*) => {
        $($callback)::+! { $($argument)*;
            /// IEEE 754's binary16: 5 exponent bits and 11 significant bits, up to 65504.
            ///
            /// Every operation gives the exact result rounded once, to nearest, ties to even.
            ///
            /// ```
            /// use demifloat::f16;
            ///
            /// const THIRD: f16 = f16::from_f64(1.0 / 3.0);
            /// assert_eq!((THIRD + THIRD).to_string(), "0.6665");
            /// assert_eq!(THIRD * 3.0, 0.99975586); // With an f32, the result is an f32.
            /// ```
            f16(u16) = 5, 10, 15, Ieee;

            /// bfloat16: the 8 exponent bits of `f32` and 8 significant bits, up to about 3.39e38.
            ///
            /// Every operation gives the exact result rounded once, to nearest, ties to even.
            ///
            /// ```
            /// use demifloat::bf16;
            ///
            /// const THIRD: bf16 = bf16::from_f64(1.0 / 3.0);
            /// assert_eq!((THIRD + THIRD).to_string(), "0.668");
            /// assert_eq!(THIRD * 3.0, 1.0019531); // With an f32, the result is an f32.
            /// ```
            bf16(u16) = 8, 7, 127, Ieee;

            /// OCP's FP8 E4M3: up to 448, with no infinity. Conversions saturate, and
            /// arithmetic that overflows gives NaN.
            ///
            /// ```
            /// use demifloat::{Rounding, f8e4m3fn};
            ///
            /// assert_eq!(f8e4m3fn::from_f32(1e6).to_f32(), 448.0);
            /// assert!(f8e4m3fn::from_f32_or_nan(1e6, Rounding::TiesToEven).is_nan());
            /// assert!((f8e4m3fn::MAX + f8e4m3fn::MAX).is_nan());
            /// ```
            f8e4m3fn(u8) = 4, 3, 7, NanAtAllOnes;

            /// OCP's FP8 E5M2: the top byte of an f16, up to 57344.
            ///
            /// ```
            /// use demifloat::{Rounding, f8e5m2};
            ///
            /// assert_eq!(f8e5m2::from_f32(1e6), f8e5m2::INFINITY);
            /// assert_eq!(f8e5m2::from_f32_saturating(1e6, Rounding::TiesToEven).to_f32(), 57344.0);
            /// ```
            f8e5m2(u8) = 5, 2, 15, Ieee;

            /// FP8 E4M3 with no infinity and no -0, whose code is the only NaN: up to 240.
            /// Conversions saturate, and arithmetic that overflows gives NaN.
            ///
            /// ```
            /// use demifloat::f8e4m3fnuz;
            ///
            /// assert_eq!((-f8e4m3fnuz::ZERO).to_bits(), 0);
            /// assert_eq!(f8e4m3fnuz::NAN.abs().to_bits(), 0x80);
            /// ```
            f8e4m3fnuz(u8) = 4, 3, 8, NanAtNegativeZero;

            /// FP8 E5M2 with no infinity and no -0, whose code is the only NaN: up to 57344.
            /// Conversions saturate, and arithmetic that overflows gives NaN.
            ///
            /// ```
            /// use demifloat::f8e5m2fnuz;
            ///
            /// assert_eq!(f8e5m2fnuz::from_f32(f32::INFINITY).to_f32(), 57344.0);
            /// ```
            f8e5m2fnuz(u8) = 5, 2, 16, NanAtNegativeZero;

            /// OCP's FP6 E2M3, in the low bits of a byte: up to 7.5. Every code is a number, so
            /// all results saturate, and there is no division.
            ///
            /// ```
            /// use demifloat::f6e2m3;
            ///
            /// assert_eq!((f6e2m3::from_f32(3.25) * f6e2m3::from_f32(-3.0)).to_f32(), -7.5);
            /// ```
            f6e2m3(u8) = 2, 3, 1, Absent;

            /// OCP's FP6 E3M2, in the low bits of a byte: up to 28. Every code is a number, so
            /// all results saturate, and there is no division.
            ///
            /// ```
            /// use demifloat::f6e3m2;
            ///
            /// assert_eq!("0.07".parse().map(f6e3m2::to_f32), Ok(0.0625));
            /// ```
            f6e3m2(u8) = 3, 2, 3, Absent;

            /// OCP's FP4 E2M1, in the low bits of a byte: 0, 0.5, 1, 1.5, 2, 3, 4 and 6, of either
            /// sign. Every code is a number, so all results saturate, and there is no division.
            ///
            /// ```
            /// use demifloat::f4e2m1;
            ///
            /// assert_eq!(f4e2m1::from_f32(2.5).to_f32(), 2.0);
            /// assert_eq!(f4e2m1::from_f32(f32::NAN), f4e2m1::MAX);
            /// assert_eq!(f4e2m1::checked_from_f32(f32::NAN), None);
            /// ```
            f4e2m1(u8) = 2, 1, 1, Absent;
        }
    };
}

/// Calls a macro with the name, storage and policy of each type, which it brings into scope.
macro_rules! for_each_float {
    ($implement:ident) => {
        with_formats!(for_each_float, $implement);
    };
    ($implement:ident; $($(#[$doc:meta])* $t:ident($bits:ident) = $e:literal, $f:literal, $bias:literal, $policy:ident;)*) => {$(
        const _: () = {
            #[allow(unused_imports, reason = "a macro may skip some types")]
            use crate::$t;
            $implement!($t, $bits, $policy);
        };
    )*};
}

/// Keeps the items that suit a policy or a storage type.
macro_rules! only_if {
    (Ieee has infinity { $($item:tt)* }) => { $($item)* };
    (Ieee lacks infinity { $($item:tt)* }) => {};
    ($policy:ident lacks infinity { $($item:tt)* }) => { $($item)* };
    (Absent has nan { $($item:tt)* }) => {};
    ($policy:ident has nan { $($item:tt)* }) => { $($item)* };
    (Absent lacks nan { $($item:tt)* }) => { $($item)* };
    (NanAtNegativeZero has negative_zero { $($item:tt)* }) => {};
    ($policy:ident has negative_zero { $($item:tt)* }) => { $($item)* };
    (u16 is wide { $($item:tt)* }) => { $($item)* };
    (u8 is narrow { $($item:tt)* }) => { $($item)* };
    ($subject:ident $verb:ident $property:ident { $($item:tt)* }) => {};
}
