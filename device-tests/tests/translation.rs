//! The shader library translates to the language of every platform, with no optional capability.

use demifloat::wgsl::SOURCE;
use naga::back::{hlsl, msl, spv};
use naga::common::wgsl::TypeContext;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// Each name with the types of its parameters.
fn public_functions() -> Vec<(String, Vec<String>)> {
    let library = naga::front::wgsl::parse_str(SOURCE).unwrap();
    let type_of = |argument: &naga::FunctionArgument| library.to_ctx().type_to_string(argument.ty);
    let functions = (library.functions.iter())
        .map(|(_, f)| (f.name.clone().unwrap(), f.arguments.iter().map(type_of).collect()));
    functions.filter(|(name, _)| !name.starts_with("demi")).collect()
}

/// The library behind an entry point that calls all of it, so that a translator can skip nothing.
fn shader() -> (naga::Module, ModuleInfo) {
    let call = |(name, types): &(String, Vec<String>)| {
        let scalar = |name: &str| if name.contains("f32") { "f32(x)" } else { "x" };
        let operands: String =
            types.iter().map(|name| format!("{name}({}),", scalar(name))).collect();
        format!("_ = {name}({operands});\n")
    };
    let calls: String = public_functions().iter().map(call).collect();
    let text = format!(
        "{SOURCE}@compute @workgroup_size(1)
        fn run(@builtin(local_invocation_index) x: u32) {{{calls}}}"
    );
    let module = naga::front::wgsl::parse_str(&text)
        .unwrap_or_else(|e| panic!("{}", e.emit_to_string(&text)));
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    (module, info)
}

fn assert_defines_everything(text: &str) {
    for (name, _) in public_functions() {
        assert!(text.contains(&name), "{name} is missing");
    }
}

#[test]
fn to_spir_v() {
    let (module, info) = shader();
    let options = spv::Options { flags: spv::WriterFlags::DEBUG, ..Default::default() };
    let words = spv::write_vec(&module, &info, &options, None).unwrap();
    assert_defines_everything(&String::from_utf8_lossy(bytemuck::cast_slice(&words)));
}

#[test]
fn to_msl() {
    let (module, info) = shader();
    let (text, _) =
        msl::write_string(&module, &info, &Default::default(), &Default::default()).unwrap();
    assert_defines_everything(&text);
    // Metal's own `round` breaks ties away from zero.
    assert!(text.contains("metal::rint(") && !text.contains("metal::round("));
}

#[test]
fn to_hlsl() {
    let (module, info) = shader();
    let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
    hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
    assert_defines_everything(&text);
}

#[test]
fn every_function_has_a_packed_form() {
    let functions = public_functions();
    let halves = ["bf16", "f16"].map(|format| (format, 2));
    let narrow = "f8e4m3fn f8e5m2 f8e4m3fnuz f8e5m2fnuz f6e2m3 f6e3m2 f4e2m1 mxfp4".split(' ');
    for (format, lanes) in halves.into_iter().chain(narrow.map(|format| (format, 4))) {
        let with = |prefix: String| {
            let names = functions
                .iter()
                .filter_map(|(name, types)| Some((name.strip_prefix(&prefix)?, types.len())));
            names.collect::<std::collections::BTreeSet<_>>()
        };
        assert!(with(format!("{format}_")).iter().any(|&(name, _)| name == "to_f32_bits"));
        assert_eq!(with(format!("{format}_")), with(format!("{format}x{lanes}_")));
    }
}
