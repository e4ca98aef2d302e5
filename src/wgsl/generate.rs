//! WGSL has no generics and no function values, so these macros write the text that would repeat.

/// Public functions that pass a format's layout to the inner function of the same name.
macro_rules! with_layout {
    ($prefix:expr, $inner:literal, $layout:literal, $input:literal -> $output:literal:
        $($function:ident($($operand:ident),+))+) => {
        concat!($(
            "fn ", $prefix, stringify!($function), "(", $(stringify!($operand), ": ", $input, ",",)+
            ") -> ", $output, " { return ", $inner, stringify!($function), "(", $layout,
            $(", ", stringify!($operand),)+ "); }\n",
        )+)
    };
}

/// Functions on pairs that `$join` two scalar results. `$first` and `$second` pick the operands.
macro_rules! lane_by_lane {
    ($name:literal, packed -> $($rest:tt)+) => {
        lane_by_lane!($name, "u32" ["", " >> 16u"] -> $($rest)+)
    };
    ($name:literal, $input:literal [$first:literal, $second:literal] -> $output:literal
        by $join:literal: $($function:ident($($operand:ident),+))+) => {
        concat!($(
            "fn ", $name, "x2_", stringify!($function),
            "(", $(stringify!($operand), ": ", $input, ",",)+ ") -> ", $output,
            " { return ", $join, "(",
            $name, "_", stringify!($function), "(", $(stringify!($operand), $first, ",",)+ "), ",
            $name, "_", stringify!($function), "(", $(stringify!($operand), $second, ",",)+
            ")); }\n",
        )+)
    };
}

/// The choice between an operator's quick and general forms. A pair takes one branch for both.
#[rustfmt::skip]
macro_rules! operator {
    ($op:literal, $unusual_b:literal) => {
        concat!(
            "fn demi_", $op, "(f: DemiFormat, a: u32, b: u32) -> u32 {\n",
            "    if !demi_is_negative(f, demi_unusual(f, a) | ", $unusual_b, "(f, b)) {\n",
            "        return demi_quick_", $op, "(f, a, b);\n",
            "    }\n",
            "    return demi_general_", $op, "(f, a, b);\n",
            "}\n\n",
            "fn demi_packed_", $op, "(f: DemiFormat, a: u32, b: u32) -> u32 {\n",
            "    if (demi_unusual(f, a) | ", $unusual_b, "(f, b)) == 0u {\n",
            "        let high = demi_quick_", $op, "(f, a >> 16u, b >> 16u);\n",
            "        return demi_pack(demi_quick_", $op, "(f, a, b), high);\n",
            "    }\n",
            "    let high = demi_general_", $op, "(f, a >> 16u, b >> 16u);\n",
            "    return demi_pack(demi_general_", $op, "(f, a, b), high);\n",
            "}\n\n",
        )
    };
}

/// Every public function of a 16-bit format.
macro_rules! functions_of_half {
    ($name:literal, $layout:literal) => {
        concat!(
            with_layout!(concat!($name, "_"), "demi_", $layout, "u32" -> "u32":
                from_f32_bits(x) from_f32_bits_toward_zero(x) to_f32_bits(x)
                add(a, b) sub(a, b) mul(a, b) div(a, b) fma(a, b, c) sqrt(x) square(x)
                max(a, b) min(a, b) maximum(a, b) minimum(a, b) clamp(x, low, high)
                abs(x) neg(x) relu(x)),
            with_layout!(concat!($name, "_"), "demi_", $layout, "u32" -> "bool":
                eq(a, b) ne(a, b) lt(a, b) le(a, b) gt(a, b) ge(a, b) is_nan(x)),
            with_layout!(concat!($name, "_"), "demi_", $layout, "f32" -> "u32": from_f32(x)),
            with_layout!(concat!($name, "_"), "demi_", $layout, "u32" -> "f32": to_f32(x)),
            with_layout!(concat!($name, "x2_"), "demi_packed_", $layout, "u32" -> "u32":
                add(a, b) sub(a, b) mul(a, b) div(a, b) square(x) abs(x) neg(x) relu(x)),
            lane_by_lane!($name, packed -> "u32" by "demi_pack":
                fma(a, b, c) sqrt(x) max(a, b) min(a, b) maximum(a, b) minimum(a, b)
                clamp(x, low, high)),
            lane_by_lane!($name, packed -> "vec2<bool>" by "vec2":
                eq(a, b) ne(a, b) lt(a, b) le(a, b) gt(a, b) ge(a, b) is_nan(x)),
            lane_by_lane!($name, packed -> "vec2<u32>" by "vec2": to_f32_bits(x)),
            lane_by_lane!($name, packed -> "vec2<f32>" by "vec2": to_f32(x)),
            lane_by_lane!($name, "vec2<u32>" [".x", ".y"] -> "u32" by "demi_pack":
                from_f32_bits(x) from_f32_bits_toward_zero(x)),
            lane_by_lane!($name, "vec2<f32>" [".x", ".y"] -> "u32" by "demi_pack": from_f32(x)),
        )
    };
}

/// Inner functions on four narrow codes. `$split` makes a `vec4` of the argument `x`, and `$join`
/// makes the result of the `vec4` `y`.
macro_rules! four_lanes {
    ($input:literal by $split:literal -> $output:literal by $join:literal: $($function:ident)+) => {
        concat!($(
            "fn demi_four_", stringify!($function), "(f: DemiFormat, x: ", $input, ") -> ", $output,
            " { let a = ", $split, "; let y = vec4(",
            "demi_code_", stringify!($function), "(f, a.x), ",
            "demi_code_", stringify!($function), "(f, a.y), ",
            "demi_code_", stringify!($function), "(f, a.z), ",
            "demi_code_", stringify!($function), "(f, a.w)); return ", $join, "; }\n",
        )+)
    };
}

/// Every public function of a narrow format, whose `$modes` are its other ways to overflow.
macro_rules! functions_of_narrow {
    ($name:literal, $layout:literal $(, $modes:ident)*) => {
        concat!(
            functions_of_narrow!(@ concat!($name, "_"), "demi_code_", $layout,
                "u32" "f32" "u32" $($modes)*),
            functions_of_narrow!(@ concat!($name, "x4_"), "demi_four_", $layout,
                "vec4<u32>" "vec4<f32>" "vec2<u32>" $($modes)*),
        )
    };
    (@ $prefix:expr, $inner:literal, $layout:literal,
        $bits:literal $floats:literal $halves:literal $($modes:ident)*) => {
        concat!(
            with_layout!($prefix, $inner, $layout, $bits -> "u32": from_f32_bits(x) $($modes(x))*),
            with_layout!($prefix, $inner, $layout, "u32" -> $bits: to_f32_bits(x)),
            with_layout!($prefix, $inner, $layout, $floats -> "u32": from_f32(x)),
            with_layout!($prefix, $inner, $layout, "u32" -> $floats: to_f32(x)),
            with_layout!($prefix, $inner, $layout, $halves -> "u32": from_bf16(x) from_f16(x)),
            with_layout!($prefix, $inner, $layout, "u32" -> $halves: to_bf16(x) to_f16(x)),
        )
    };
}

macro_rules! functions_of_fp8 {
    ($name:literal, $layout:literal) => {
        functions_of_narrow!($name, $layout, from_f32_bits_saturating, from_f32_bits_or_nan)
    };
}
