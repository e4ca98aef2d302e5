//! What serde reads from any bytes is written and read back the same, and a JSON number is read as
//! the oracle rounds it.
#![no_main]

use demifloat::serde_bits::Bits;
use demifloat_fuzz::{assert_identical, for_narrow_types, for_wide_types};

macro_rules! check {
    ($t:ident, $bytes:ident, $round:expr) => {{
        let from_json = serde_json::from_slice::<$t>($bytes).ok();
        if let Ok(number) = serde_json::from_slice::<f64>($bytes) {
            assert_identical!(from_json.expect("a number").to_f64(), $round(number), "{number}");
        }
        let others = [postcard::from_bytes($bytes).ok(), rmp_serde::from_slice($bytes).ok()];
        for x in others.into_iter().chain([from_json]).flatten() {
            let back: [$t; 3] = [
                serde_json::from_slice(&serde_json::to_vec(&x).unwrap()).unwrap(),
                postcard::from_bytes(&postcard::to_allocvec(&x).unwrap()).unwrap(),
                rmp_serde::from_slice(&rmp_serde::to_vec(&x).unwrap()).unwrap(),
            ];
            assert_eq!(back.map($t::to_bits), [x.to_bits(); 3]);
        }
    }};
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(codes) = serde_json::from_slice::<Vec<u16>>(bytes) {
        let Bits::<Vec<demifloat::f16>>(values) =
            serde_json::from_slice(bytes).expect("bit patterns");
        assert!(values.into_iter().map(|x| x.to_bits()).eq(codes));
    }
    // Longer integers are rounded once by us, and twice on the way to the oracle.
    if bytes.split(|byte| !byte.is_ascii_digit()).any(|digits| digits.len() > 15) {
        return;
    }
    for_wide_types!(T, oracle, { check!(T, bytes, |x| oracle.value(oracle.nearest(x))) });
    for_narrow_types!(T, oracle, { check!(T, bytes, |x| oracle.convert(x)) });
});
