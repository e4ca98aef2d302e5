//! Each kernel, and how each peer does the same job.

use std::convert::identity;
use std::hint::black_box;
use std::iter::empty;

use demifloat::slice::{self, Level, Mode, Table};
use demifloat::{Rounding, bf16, f8e4m3fn, f8e5m2, f16};
use half::slice::HalfFloatSliceExt;
use numkong::{
    Dot, EachATan, EachBlend, EachCos, EachFMA, EachScale, EachSin, EachSum, ReduceMinMax,
    ReduceMoments,
};

use crate::arrays::{Arrays, Element, Plain};
use crate::xnnpack::Operator;

/// Makes a number of calls. The loop is inside, so that no indirect call is timed with each.
pub type Calls = fn(&mut Arrays, u64);

/// Which of our interfaces is timed.
#[derive(Clone, Copy)]
pub enum Interface {
    Functions,
    Level(Level),
    Parallel(Level),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// So many inputs and an output.
    Map(usize),
    /// One input and an output, by a look-up.
    Math,
    /// One input, and an output that is allocated in the call.
    Allocating,
    /// So many inputs and no output.
    Reduce(usize),
    /// One array of the input type is read or written. The packed side is small, and not counted.
    Blocks,
}

pub struct Kernel {
    pub name: String,
    pub input: Element,
    pub output: Element,
    pub shape: Shape,
    pub ours: fn(&mut Arrays, u64, Interface),
    /// Copies one input. For a kernel that allocates, as much new memory is filled.
    pub memcpy: Calls,
    pub half: Option<Calls>,
    pub numkong: Option<Calls>,
    pub xnnpack: Option<Operator>,
    /// A Python expression on the tensors `a`, `b`, `c` and `out`.
    pub pytorch: Option<String>,
}

impl Kernel {
    /// Bytes read and written for each element.
    pub fn traffic(&self) -> usize {
        match self.shape {
            Shape::Map(inputs) => inputs * self.input.bytes() + self.output.bytes(),
            Shape::Math | Shape::Allocating => self.input.bytes() + self.output.bytes(),
            Shape::Blocks => self.input.bytes(),
            Shape::Reduce(inputs) => inputs * self.input.bytes(),
        }
    }

    fn memcpy(self, memcpy: Calls) -> Self {
        Self { memcpy, ..self }
    }

    fn half(self, calls: Calls) -> Self {
        Self { half: Some(calls), ..self }
    }

    fn numkong(self, calls: Calls) -> Self {
        Self { numkong: Some(calls), ..self }
    }

    /// Debian's XNNPACK has no bf16.
    fn xnnpack(self, operator: Operator) -> Self {
        let supported = self.input != Element::Bf16 && self.output != Element::Bf16;
        Self { xnnpack: supported.then_some(operator), ..self }
    }

    fn pytorch(self, expression: &str) -> Self {
        Self { pytorch: Some(expression.into()), ..self }
    }
}

#[inline(always)]
pub fn repeat<I: Plain, O: Plain, R>(
    arrays: &mut Arrays,
    times: u64,
    call: impl Fn([&[I]; 3], &mut [O]) -> R,
) {
    let (inputs, out) = arrays.view::<I, O>();
    // Read anew for each call, these keep the compiler from moving work out of the loop.
    let mut operands = (inputs, out);
    for _ in 0..times {
        let (inputs, out) = black_box(&mut operands);
        black_box(call(*inputs, out));
    }
}

fn repeat_mixed<T: Plain>(arrays: &Arrays, times: u64, call: impl Fn(&[T], &[f32]) -> f32) {
    let operands = arrays.mixed();
    for _ in 0..times {
        let &(a, b) = black_box(&operands);
        black_box(call(a, b));
    }
}

/// A peer's call, from the types `$i` to `$o`.
macro_rules! peer {
    ($i:ty => $o:ty, |$inputs:pat_param, $out:pat_param| $call:expr) => {
        |arrays, times| repeat::<$i, $o, _>(arrays, times, |$inputs, $out| $call)
    };
}

/// A peer's plain loop over one, two or three inputs.
macro_rules! each {
    ($i:ty => $o:ty, |$x:ident| $result:expr) => {
        peer!($i => $o, |[a, ..], out| for (out, &$x) in out.iter_mut().zip(a) { *out = $result })
    };
    ($t:ty, |$x:ident, $y:ident| $result:expr) => {
        peer!($t => $t, |[a, b, _], out| for ((out, &$x), &$y) in out.iter_mut().zip(a).zip(b) { *out = $result })
    };
    ($t:ty, |$x:ident, $y:ident, $z:ident| $result:expr) => {
        peer!($t => $t, |[a, b, c], out| for (((out, &$x), &$y), &$z) in out.iter_mut().zip(a).zip(b).zip(c) { *out = $result })
    };
}

macro_rules! kernel {
    ($name:expr, $shape:expr, $i:ty => $o:ty, |$inputs:pat_param, $out:pat_param| $function:ident$(::<$($generic:ty),*>)?($($argument:expr),*)) => {
        Kernel {
            name: $name,
            input: <$i>::ELEMENT,
            output: <$o>::ELEMENT,
            shape: $shape,
            ours: |arrays, times, interface| match interface {
                Interface::Functions => repeat::<$i, $o, _>(arrays, times, |$inputs, $out| slice::$function$(::<$($generic),*>)?($($argument),*)),
                Interface::Level(level) => repeat::<$i, $o, _>(arrays, times, |$inputs, $out| level.$function$(::<$($generic),*>)?($($argument),*)),
                Interface::Parallel(level) => repeat::<$i, $o, _>(arrays, times, |$inputs, $out| level.parallel().$function$(::<$($generic),*>)?($($argument),*)),
            },
            memcpy: peer!($i => $i, |[a, ..], out| out.copy_from_slice(a)),
            half: None,
            numkong: None,
            xnnpack: None,
            pytorch: None,
        }
    };
}

/// A kernel within one type, named after its function.
macro_rules! of {
    ($t:ty, $shape:expr, |$inputs:pat_param, $out:pat_param| $function:ident $arguments:tt) => {
        kernel!(format!("{} {}", stringify!($function), <$t>::ELEMENT), $shape, $t => $t, |$inputs, $out| $function $arguments)
    };
}

/// Our conversion, with NumKong's types after it.
macro_rules! conversion {
    ($i:ty => $o:ty, $numkong_i:ty => $numkong_o:ty) => {
        kernel!(format!("{} to {}", <$i>::ELEMENT, <$o>::ELEMENT), Shape::Map(1), $i => $o, |[a, ..], out| convert(a, out))
            .numkong(peer!($numkong_i => $numkong_o, |[a, ..], out| numkong::cast(a, out).unwrap()))
            .pytorch("out.copy_(a)")
    };
}

/// `$t` is our type, `$h` half's and `$k` NumKong's.
macro_rules! conversions {
    ($t:ty, $h:ty, $k:ty) => {{
        let name = <$t>::ELEMENT;
        [
            conversion!(f32 => $t, f32 => $k)
                .half(peer!(f32 => $h, |[a, ..], out| out.convert_from_f32_slice(a)))
                .xnnpack(Operator::Unary("convert_nc_f32_f16")),
            conversion!($t => f32, $k => f32)
                .half(peer!($h => f32, |[a, ..], out| a.convert_to_f32_slice(out)))
                .xnnpack(Operator::Unary("convert_nc_f16_f32")),
            conversion!(f64 => $t, f64 => $k).half(peer!(f64 => $h, |[a, ..], out| out.convert_from_f64_slice(a))),
            conversion!($t => f64, $k => f64).half(peer!($h => f64, |[a, ..], out| a.convert_to_f64_slice(out))),
            kernel!(format!("{name} to new f32"), Shape::Allocating, $t => f32, |[a, ..], _| to_vec::<_, f32>(a))
                .half(peer!($h => f32, |[a, ..], _| a.to_f32_vec()))
                .pytorch("a.float()").memcpy(peer!($t => f32, |inputs, _| inputs[..2].concat())),
            kernel!(format!("f32 to {name} saturating"), Shape::Map(1), f32 => $t, |[a, ..], out| convert_with(a, out, Mode::new(Rounding::TiesToEven).saturating()))
                .half(each!(f32 => $h, |x| <$h>::from_f32(x.clamp(<$h>::MIN.into(), <$h>::MAX.into())))),
            kernel!(format!("f32 to {name} toward zero"), Shape::Map(1), f32 => $t, |[a, ..], out| convert_with(a, out, Rounding::TowardZero)),
            kernel!(format!("f32 to {name} stochastic"), Shape::Map(1), f32 => $t, |[a, ..], out| convert_with(a, out, Mode::stochastic(1))),
        ]
    }};
}

macro_rules! arithmetic {
    ($t:ty, $h:ty, $k:ty) => {{
        const FACTOR: f32 = 0.3;
        [
            of!($t, Shape::Map(2), |[a, b, _], out| add(a, b, out))
                .half(each!($h, |x, y| x + y))
                .numkong(peer!($k => $k, |[a, b, _], out| <$k>::each_sum(a, b, out).unwrap()))
                .xnnpack(Operator::Binary("add_nd_f16", 1))
                .pytorch("torch.add(a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, ..], out| add_in_place(out, a))
                .half(peer!($h => $h, |[a, ..], out| out.iter_mut().zip(a).for_each(|(out, x)| *out += x)))
                .pytorch("out.add_(a)"),
            of!($t, Shape::Map(2), |[a, b, _], out| sub(a, b, out))
                .half(each!($h, |x, y| x - y))
                .numkong(peer!($k => $k, |[a, b, _], out| <$k>::each_blend(a, b, 1.0, -1.0, out).unwrap()))
                .pytorch("torch.sub(a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| mul(a, b, out))
                .half(each!($h, |x, y| x * y))
                .xnnpack(Operator::Binary("multiply_nd_f16", 1))
                .pytorch("torch.mul(a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| div(a, b, out))
                .half(each!($h, |x, y| x / y))
                .pytorch("torch.div(a, b, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| add_scalar(a, <$t>::PI, out))
                .half(each!($h => $h, |x| x + <$h>::PI))
                .numkong(peer!($k => $k, |[a, ..], out| <$k>::each_scale(a, 1.0, 3.125, out).unwrap()))
                .pytorch("torch.add(a, 3.125, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| sub_scalar(a, <$t>::PI, out))
                .half(each!($h => $h, |x| x - <$h>::PI))
                .pytorch("torch.sub(a, 3.125, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| recip(a, out))
                .half(each!($h => $h, |x| <$h>::ONE / x))
                .pytorch("torch.reciprocal(a, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| floor(a, out))
                .half(each!($h => $h, |x| <$h>::from_f32(x.to_f32().floor())))
                .pytorch("torch.floor(a, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| mul_scalar(a, <$t>::PI, out))
                .half(each!($h => $h, |x| x * <$h>::PI))
                .numkong(peer!($k => $k, |[a, ..], out| <$k>::each_scale(a, 3.125, 0.0, out).unwrap()))
                .pytorch("torch.mul(a, 3.125, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| div_scalar(a, <$t>::PI, out))
                .half(each!($h => $h, |x| x / <$h>::PI))
                .pytorch("torch.div(a, 3.125, out=out)"),
            of!($t, Shape::Map(3), |[a, b, c], out| mul_add(a, b, c, out))
                .half(each!($h, |x, y, z| <$h>::from_f32(x.to_f32() * y.to_f32() + z.to_f32())))
                .numkong(peer!($k => $k, |[a, b, c], out| <$k>::each_fma(a, b, c, 1.0, 1.0, out).unwrap()))
                .pytorch("torch.addcmul(c, a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| axpy(FACTOR, a, b, out))
                .half(each!($h, |x, y| <$h>::from_f32(FACTOR * x.to_f32() + y.to_f32())))
                .numkong(peer!($k => $k, |[a, b, _], out| <$k>::each_blend(a, b, FACTOR, 1.0, out).unwrap()))
                .pytorch("torch.add(b, a, alpha=0.3, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| scale(FACTOR, a, out))
                .half(each!($h => $h, |x| <$h>::from_f32(FACTOR * x.to_f32())))
                .pytorch("torch.mul(a, 0.3, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| square(a, out))
                .half(each!($h => $h, |x| x * x))
                .xnnpack(Operator::Binary("multiply_nd_f16", 0))
                .pytorch("torch.mul(a, a, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| sqrt(a, out))
                .half(each!($h => $h, |x| <$h>::from_f32(x.to_f32().sqrt())))
                .pytorch("torch.sqrt(a, out=out)"),
        ]
    }};
}

macro_rules! order {
    ($t:ty, $h:ty) => {
        [
            of!($t, Shape::Map(1), |[a, ..], out| abs(a, out))
                .half(each!($h => $h, |x| x.copysign(<$h>::ZERO)))
                .pytorch("torch.abs(a, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| neg(a, out)).half(each!($h => $h, |x| -x)).pytorch("torch.neg(a, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| relu(a, out))
                .half(each!($h => $h, |x| x.max(<$h>::ZERO)))
                .xnnpack(Operator::Clamp(0.0, f32::INFINITY))
                .pytorch("torch.clamp_min(a, 0, out=out)"),
            of!($t, Shape::Map(1), |[a, ..], out| clamp(a, <$t>::NEG_ONE, <$t>::ONE, out))
                .half(each!($h => $h, |x| x.clamp(<$h>::NEG_ONE, <$h>::ONE)))
                .xnnpack(Operator::Clamp(-1.0, 1.0))
                .pytorch("torch.clamp(a, -1, 1, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| max_each(a, b, out))
                .half(each!($h, |x, y| x.max(y)))
                .pytorch("torch.fmax(a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| min_each(a, b, out))
                .half(each!($h, |x, y| x.min(y)))
                .pytorch("torch.fmin(a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| maximum_each(a, b, out)).pytorch("torch.maximum(a, b, out=out)"),
            of!($t, Shape::Map(2), |[a, b, _], out| minimum_each(a, b, out)).pytorch("torch.minimum(a, b, out=out)"),
        ]
    };
}

macro_rules! reductions {
    ($t:ty, $h:ty, $k:ty) => {{
        let extremes: Calls = peer!($k => $k, |[a, ..], _| <$k>::reduce_minmax(a, size_of::<$k>()));
        let moments: Calls = peer!($k => $k, |[a, ..], _| <$k>::reduce_moments(a, size_of::<$k>()));
        let one = Shape::Reduce(1);
        [
            of!($t, one, |[a, ..], _| max(a))
                .half(peer!($h => $h, |[a, ..], _| a.iter().copied().reduce(<$h>::max)))
                .numkong(extremes)
                .pytorch("torch.max(a)"),
            of!($t, one, |[a, ..], _| min(a))
                .half(peer!($h => $h, |[a, ..], _| a.iter().copied().reduce(<$h>::min)))
                .numkong(extremes)
                .pytorch("torch.min(a)"),
            of!($t, one, |[a, ..], _| maximum(a)).numkong(extremes).pytorch("torch.max(a)"),
            of!($t, one, |[a, ..], _| minimum(a)).numkong(extremes).pytorch("torch.min(a)"),
            of!($t, one, |[a, ..], _| argmax(a))
                .half(peer!($h => $h, |[a, ..], _| (0..a.len()).max_by(|&i, &j| a[i].total_cmp(&a[j]))))
                .numkong(extremes)
                .pytorch("torch.argmax(a)"),
            of!($t, one, |[a, ..], _| argmin(a))
                .half(peer!($h => $h, |[a, ..], _| (0..a.len()).min_by(|&i, &j| a[i].total_cmp(&a[j]))))
                .numkong(extremes)
                .pytorch("torch.argmin(a)"),
            of!($t, one, |[a, ..], _| all_finite(a)).half(peer!($h => $h, |[a, ..], _| a.iter().all(|x| x.is_finite()))),
            of!($t, one, |[a, ..], _| sum(a))
                .half(peer!($h => $h, |[a, ..], _| a.iter().sum::<$h>()))
                .numkong(moments)
                .pytorch("torch.sum(a)"),
            of!($t, one, |[a, ..], _| mean(a))
                .half(peer!($h => $h, |[a, ..], _| a.iter().map(|x| x.to_f32()).sum::<f32>() / a.len() as f32))
                .numkong(moments)
                .pytorch("torch.mean(a)"),
            of!($t, Shape::Reduce(2), |[a, b, _], _| dot(a, b))
                .half(peer!($h => $h, |[a, b, _], _| a.iter().zip(b).map(|(x, y)| x.to_f32() * y.to_f32()).sum::<f32>()))
                .numkong(peer!($k => $k, |[a, b, _], _| <$k>::dot(a, b)))
                .pytorch("torch.dot(a, b)"),
            Kernel {
                name: format!("dot_f32 {}", <$t>::ELEMENT),
                // Its `f32` is as many bytes as two inputs.
                shape: Shape::Reduce(3),
                ours: |arrays, times, interface| match interface {
                    Interface::Functions => repeat_mixed(arrays, times, slice::dot_f32::<$t>),
                    Interface::Level(level) => repeat_mixed(arrays, times, |a, b| level.dot_f32::<$t>(a, b)),
                    Interface::Parallel(level) => repeat_mixed(arrays, times, |a, b| level.parallel().dot_f32::<$t>(a, b)),
                },
                half: Some(|arrays, times| repeat_mixed::<$h>(arrays, times, |a, b| a.iter().zip(b).map(|(x, y)| x.to_f32() * y).sum())),
                ..of!($t, one, |[a, ..], _| sum(a))
            },
            of!($t, one, |[a, ..], _| norm(a))
                .half(peer!($h => $h, |[a, ..], _| a.iter().map(|x| x.to_f32().powi(2)).sum::<f32>().sqrt()))
                .numkong(peer!($k => $k, |[a, ..], _| <$k>::dot(a, a).map(f32::sqrt)))
                .pytorch("torch.linalg.vector_norm(a)"),
        ]
    }};
}

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

fn mish(x: f32) -> f32 {
    x * x.exp().ln_1p().tanh()
}

/// half has no math of its own: its users go through `f32`.
macro_rules! math {
    ($t:ty, $h:ty) => {{
        static MISH: Table<$t> = Table::new(|x| <$t>::from_f32(mish(x.to_f32())));
        let mut kernels = math! { $t, $h;
            exp f32::exp, "torch.exp(a, out=out)";
            exp2 f32::exp2, "torch.exp2(a, out=out)";
            exp10 |x| 10f32.powf(x), "torch.pow(10, a, out=out)";
            exp_m1 f32::exp_m1, "torch.expm1(a, out=out)";
            ln f32::ln, "torch.log(a, out=out)";
            log2 f32::log2, "torch.log2(a, out=out)";
            log10 f32::log10, "torch.log10(a, out=out)";
            ln_1p f32::ln_1p, "torch.log1p(a, out=out)";
            cbrt f32::cbrt;
            rsqrt |x: f32| x.sqrt().recip(), "torch.rsqrt(a, out=out)";
            sin f32::sin, "torch.sin(a, out=out)";
            cos f32::cos, "torch.cos(a, out=out)";
            tan f32::tan, "torch.tan(a, out=out)";
            asin f32::asin, "torch.asin(a, out=out)";
            acos f32::acos, "torch.acos(a, out=out)";
            atan f32::atan, "torch.atan(a, out=out)";
            sinh f32::sinh, "torch.sinh(a, out=out)";
            cosh f32::cosh, "torch.cosh(a, out=out)";
            tanh f32::tanh, "torch.tanh(a, out=out)";
            asinh f32::asinh, "torch.asinh(a, out=out)";
            acosh f32::acosh, "torch.acosh(a, out=out)";
            atanh f32::atanh, "torch.atanh(a, out=out)";
            erf libm::erff, "torch.erf(a, out=out)";
            erfc libm::erfcf, "torch.erfc(a, out=out)";
            gamma libm::tgammaf;
            ln_gamma libm::lgammaf, "torch.lgamma(a, out=out)";
            sigmoid sigmoid, "torch.sigmoid(a, out=out)";
            silu |x| x * sigmoid(x), "torch.ops.aten.silu.out(a, out=out)";
            gelu |x| 0.5 * x * (1.0 + libm::erff(x * std::f32::consts::FRAC_1_SQRT_2)), "torch.ops.aten.gelu.out(a, out=out)";
            gelu_tanh |x: f32| x * sigmoid(1.595_769 * (x + 0.044715 * x.powi(3))), "torch.ops.aten.gelu.out(a, approximate='tanh', out=out)";
            softplus |x: f32| x.exp().ln_1p(), "torch.ops.aten.softplus.out(a, out=out)";
        };
        kernels.push(
            of!($t, Shape::Math, |[a, ..], out| map(&MISH, a, out))
                .half(each!($h => $h, |x| <$h>::from_f32(mish(x.to_f32()))))
                .pytorch("torch.ops.aten.mish.out(a, out=out)"),
        );
        kernels
    }};
    ($t:ty, $h:ty; $($function:ident $in_f32:expr $(, $pytorch:literal)?;)*) => {
        vec![$(
            of!($t, Shape::Math, |[a, ..], out| $function(a, out))
                .half(each!($h => $h, |x| <$h>::from_f32(identity::<fn(f32) -> f32>($in_f32)(x.to_f32()))))
                $(.pytorch($pytorch))?
        ),*]
    };
}

/// For these types the column of half holds the plain loop that a user would write.
fn other_types() -> [Kernel; 9] {
    [
        conversion!(f16 => bf16, numkong::f16 => numkong::bf16)
            .half(each!(half::f16 => half::bf16, |x| half::bf16::from_f32(x.to_f32()))),
        conversion!(bf16 => f16, numkong::bf16 => numkong::f16)
            .half(each!(half::bf16 => half::f16, |x| half::f16::from_f32(x.to_f32()))),
        conversion!(f64 => f32, f64 => f32).half(each!(f64 => f32, |x| x as f32)),
        conversion!(f32 => f64, f32 => f64).half(each!(f32 => f64, |x| x.into())),
        of!(f32, Shape::Map(1), |[a, ..], out| abs(a, out))
            .half(each!(f32 => f32, |x| x.abs()))
            .xnnpack(Operator::Unary("abs_nc_f32"))
            .pytorch("torch.abs(a, out=out)"),
        of!(f32, Shape::Map(1), |[a, ..], out| neg(a, out))
            .half(each!(f32 => f32, |x| -x))
            .xnnpack(Operator::Unary("negate_nc_f32"))
            .pytorch("torch.neg(a, out=out)"),
        of!(f32, Shape::Map(1), |[a, ..], out| square(a, out))
            .half(each!(f32 => f32, |x| x * x))
            .xnnpack(Operator::Unary("square_nc_f32"))
            .pytorch("torch.mul(a, a, out=out)"),
        of!(f32, Shape::Map(1), |[a, ..], out| relu(a, out))
            .half(each!(f32 => f32, |x| x.max(0.0)))
            .pytorch("torch.clamp_min(a, 0, out=out)"),
        of!(i8, Shape::Map(1), |[a, ..], out| relu(a, out))
            .half(each!(i8 => i8, |x| x.max(0)))
            .pytorch("torch.clamp_min(a, 0, out=out)"),
    ]
}

macro_rules! fp8 {
    ($t:ty, $k:ty) => {
        [
            conversion!(f32 => $t, f32 => $k),
            conversion!($t => f32, $k => f32),
            conversion!(bf16 => $t, numkong::bf16 => $k),
            conversion!($t => bf16, $k => numkong::bf16),
        ]
    };
}

macro_rules! of_type {
    ($t:ty, $h:ty, $k:ty) => {
        empty()
            .chain(conversions!($t, $h, $k))
            .chain(arithmetic!($t, $h, $k))
            .chain(order!($t, $h))
            .chain(reductions!($t, $h, $k))
            .chain(math!($t, $h))
    };
}

pub fn all() -> Vec<Kernel> {
    let (f16s, bf16s) =
        (of_type!(f16, half::f16, numkong::f16), of_type!(bf16, half::bf16, numkong::bf16));
    let mut kernels: Vec<_> =
        f16s.zip(bf16s).flat_map(<[Kernel; 2]>::from).chain(other_types()).collect();
    kernels.extend(
        fp8!(f8e4m3fn, numkong::e4m3)
            .into_iter()
            .chain(fp8!(f8e5m2, numkong::e5m2))
            .chain(crate::blocks::all()),
    );
    kernels.sort_by_key(|kernel| kernel.shape == Shape::Math);
    type K = numkong::f16;
    let numkong_math: [(_, Calls); 3] = [
        ("sin f16", peer!(K => K, |[a, ..], out| <K as EachSin>::sin(a, out).unwrap())),
        ("cos f16", peer!(K => K, |[a, ..], out| <K as EachCos>::cos(a, out).unwrap())),
        ("atan f16", peer!(K => K, |[a, ..], out| <K as EachATan>::atan(a, out).unwrap())),
    ];
    for (name, calls) in numkong_math {
        kernels.iter_mut().find(|kernel| kernel.name == name).expect("a listed kernel").numkong =
            Some(calls);
    }
    kernels
}
