//! The commands, on files as people save them.

use std::process::Stdio;

use demifloat_parity::device::Inventory;

use crate::command::Folder;

const NEGATE: &str = "// Négation\nfn op(a: u32) -> u32 {\n    return f16_neg(a);\n}\n";
const AS_NEG: &str = "--op neg --format f16";

#[test]
fn kernels_of_each_shape_pass() {
    let folder = Folder::with(&[
        ("mul.wgsl", b"fn op(a: u32, b: u32) -> u32 { return bf16_mul(a, b); }"),
        ("fma.wgsl", b"fn op(a: u32, b: u32, c: u32) -> u32 { return f16_fma(a, b, c); }"),
        ("narrow.wgsl", b"fn op(a: u32) -> u32 { return bf16_from_f32_bits(a); }"),
        ("own.wgsl", b"fn f16_neg(a: u32) -> u32 { return a ^ 0x8000; }\nfn op(a: u32) -> u32 { return f16_neg(a); } // No line end"),
    ]);
    folder.expect("kernel mul.wgsl --op mul --format bf16 --samples 1000", 0, "only a sample");
    folder.expect("kernel mul.wgsl --op add --format bf16 --quick", 1, "FAIL");
    folder.expect("kernel fma.wgsl --op fma --format f16 --samples 1000", 0, "PASS");
    folder.expect("kernel narrow.wgsl --op from_f32 --format bf16 --samples 1000", 0, "PASS");
    folder.expect(&format!("kernel own.wgsl {AS_NEG}"), 0, "over 65,536 inputs");
}

#[test]
fn the_limit_sets_the_exit_status_and_one_input_can_be_repeated() {
    let text = b"fn op(a: u32) -> u32 { return (a ^ 0x8000) + u32(a == 0x4200); }";
    let folder = Folder::with(&[("k.wgsl", text)]);
    let failure = "0x4200 (3.0) gives 0xc201 (-3.0019531), not 0xc200 (-3.0), -1.000 ULP";
    for (options, status, part) in [
        ("", 1, failure),
        ("--profile 1/128", 0, "PASS"),
        ("--profile opencl", 2, "has no limit"),
        ("--ulp 1", 0, "met 1 ULP"),
        ("--ulp 0.9", 1, failure),
        ("--input 0x4200", 1, "over 1 inputs"),
        ("--input 0x4201", 0, "only a sample"),
        ("--input 0x14200", 2, "1 pattern(s) of 16 bits"),
        ("--ulp -1", 2, "a ULP limit is 0 or more"),
        ("--shard 0/2", 2, "numbered from 1/N"),
        ("--shard 1/2", 1, failure),
        ("--shard 2/2", 0, "over 32,768 inputs"),
        ("--shard 2/2 --input 0x4200", 2, "more shards than inputs"),
        ("--fast-math", 2, "only CUDA"),
    ] {
        folder.expect(&format!("kernel k.wgsl {AS_NEG} {options}"), status, part);
    }
}

#[test]
fn files_work_however_they_were_saved() {
    let windows = format!("\u{feff}{}", NEGATE.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let old_mac = NEGATE.replace('\n', "\r");
    let latin1: Vec<_> = NEGATE.chars().map(|c| c as u8).collect();
    let files = [
        ("mon noyau é.WGSL", windows.as_bytes()),
        ("a.wgsl", &utf16),
        ("b.wgsl", &latin1),
        ("c.wgsl", old_mac.as_bytes()),
    ];
    let folder = Folder::with(&files);
    for (name, _) in files {
        folder.expect(&format!("kernel '{name}' {AS_NEG}"), 0, name);
    }
}

#[test]
fn what_does_not_compile_is_status_2_with_the_users_file_and_line() {
    for (text, part) in [
        (NEGATE.replace("f16_neg", "f16_nge").replace('\n', "\r\n"), "mon noyau é.wgsl:3:12"),
        (NEGATE.replace("f16_neg(a)", "a > 1u"), "mon noyau é.wgsl:3:12"),
        (NEGATE.replace("op", "negate"), "must define `fn op(a: u32) -> u32`"),
        (NEGATE.replace("a: u32", "a: u32, b: u32"), "must define `fn op(a: u32) -> u32`"),
        (NEGATE.replace('}', ""), "close its braces"),
        (String::new(), "must define"),
    ] {
        let folder = Folder::with(&[("mon noyau é.wgsl", text.as_bytes())]);
        folder.expect(&format!("kernel 'mon noyau é.wgsl' {AS_NEG}"), 2, part);
    }
}

#[test]
fn what_cannot_be_read_is_status_2() {
    let folder = Folder::with(&[
        ("huge.wgsl", &vec![b' '; (4 << 20) + 1]),
        ("k.txt", NEGATE.as_bytes()),
        ("later.json", br#"{"version": 2}"#),
    ]);
    folder.expect(&format!("kernel huge.wgsl {AS_NEG}"), 2, "over the limit of 4 MiB");
    folder.expect(&format!("kernel k.txt {AS_NEG}"), 2, "must end in .wgsl");
    folder.expect(&format!("kernel absent.wgsl {AS_NEG}"), 2, "cannot read absent.wgsl");
    folder.expect("compare later.json later.json", 2, "has version 2");
    folder.expect("compare k.txt k.txt", 2, "k.txt is not a JSON report");
}

#[test]
fn reports_are_written_whole_or_not_at_all() {
    let files = [("k.wgsl", NEGATE.as_bytes()), ("bad.wgsl", b"?"), ("old.json", b"precious")];
    let folder = Folder::with(&files);
    // The kernel does not compile, so these errors come first.
    for (options, part) in [
        ("--json absent/r.json", "cannot write absent/r.json"),
        ("--json out/", "names a folder"),
        ("--json -", "not to standard output"),
        ("--html .", "not a plain file"),
        ("--json r --html ./r", "the same file"),
        ("--html bad.wgsl", "would replace the kernel"),
        ("--json old.json --html new.html", "does not compile"),
    ] {
        folder.expect(&format!("kernel bad.wgsl {AS_NEG} {options}"), 2, part);
    }
    assert_eq!(folder.read("old.json"), "precious");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), files.len());

    folder.expect(&format!("kernel k.wgsl {AS_NEG} --json old.json --html r.html"), 0, "PASS");
    assert!(folder.read("r.html").ends_with("</html>"));
    folder.expect("compare old.json old.json", 0, "SAME");
    folder.expect("kernel k.wgsl --op abs --format f16 --json new.json", 1, "FAIL");
    folder.expect("compare old.json new.json", 1, "CHANGED");
}

#[test]
fn a_closed_pipe_keeps_the_exit_status_and_the_report() {
    let folder = Folder::with(&[("k.wgsl", NEGATE.as_bytes())]);
    for (op, status) in [("neg", 0), ("abs", 1)] {
        let mut command = folder.command(&format!("kernel k.wgsl --op {op} --format f16 --json r"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(status));
        assert!(folder.read("r").contains(&format!(r#""operation": "{op}""#)));
    }
}

/// Ctrl-C ends the command as SIGTERM does, but a job in the background would ignore it.
#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_folder_as_it_was() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::with(&[("old.json", b"precious")]);
    for milliseconds in [0, 30, 1000] {
        let mut command = folder.command("survey --exhaustive --json old.json --html new.html");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        // SAFETY: It only sends a signal, to a child that has not been waited for.
        unsafe { libc::kill(child.id().cast_signed(), libc::SIGTERM) };
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(folder.read("old.json"), "precious");
        assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
    }
}

/// Only software adapters get this kernel: it could take a real GPU down.
#[test]
fn an_endless_kernel_is_status_2() {
    let text = b"fn op(a: u32, b: u32) -> u32 {
        var x = a | 1u;
        while x != 0u { x = (x * x + 2u * b) | (x & 1u); }
        return x;
    }";
    let folder = Folder::with(&[("endless.wgsl", text)]);
    for device in Inventory::discover().all().unwrap() {
        if let info @ demifloat_parity::device::Info { software: true, .. } = device.info() {
            let options =
                format!("--op add --format f16 --exhaustive --time-limit 1 --device {}", info.id);
            folder.expect(&format!("kernel endless.wgsl {options}"), 2, "did not finish within 1s");
        }
    }
}

#[test]
fn a_sign_extended_result_fails_with_its_cause() {
    let text = b"fn op(a: u32) -> u32 { return u32(bitcast<i32>(f16_neg(a) << 16u) >> 16u); }";
    let cause = "upper bits set (32,768): 0x0000 (0.0) gives 0xffff8000 (more than 16 bits)";
    Folder::with(&[("k.wgsl", text)]).expect(&format!("kernel k.wgsl {AS_NEG}"), 1, cause);
}
