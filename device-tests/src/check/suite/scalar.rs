//! The shader library's scalar functions. The sweep reaches the others through their pairs.

use super::{Case, Options, Suite, sweep};
use crate::Op::*;
use crate::device::{Entry, Language, Source};
use crate::kernel::each_pairing;
use crate::{Element, Kernel, OPERAND_NAMES};

pub fn kernels(language: Language) -> impl Iterator<Item = Kernel> {
    each_pairing(Element::HALVES, &[Add, Sub, Mul, Div, Abs, Neg, Square, Relu])
        .chain(each_pairing(&[Element::I8], &[Relu]))
        .filter(move |_| language == Language::Wgsl)
}

pub fn case(kernel: Kernel, options: &Options) -> Case {
    let signature = kernel.signature();
    let head = Entry::op(signature).declaration(Language::Wgsl);
    let text =
        format!("{head} {{ return {kernel}({}); }}", OPERAND_NAMES[..signature.arity].join(", "));
    let source = Some(Source::new(kernel.to_string(), Language::Wgsl, text));
    Case { suite: Suite::Scalar, source, ..sweep::case(kernel, options) }
}
