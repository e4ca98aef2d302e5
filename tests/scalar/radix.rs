//! Text in other bases, which only `num-traits` reaches.

use num_traits::Num;

use crate::for_both_types;

/// The digits of `value` in an even base, all of them.
fn digits(value: f64, radix: u32) -> String {
    let digit = |value: u128| char::from_digit(value as u32, radix).expect("a digit");
    let (mut text, mut whole) = (String::from("."), value as u128);
    while whole > 0 {
        text.insert(0, digit(whole % u128::from(radix)));
        whole /= u128::from(radix);
    }
    // The fraction is `rest * 2^-140`, in two halves of 70 bits.
    let high = value.fract() * 2f64.powi(70);
    let mut rest = [high as u128, (high.fract() * 2f64.powi(70)) as u128];
    loop {
        let low = rest[1] * u128::from(radix);
        let high = rest[0] * u128::from(radix) + (low >> 70);
        text.push(digit(high >> 70));
        rest = [high, low].map(|half| half % (1 << 70));
        if rest == [0, 0] {
            return text;
        }
    }
}

for_both_types! {
    #[test]
    fn every_tie_parses_to_the_right_side_in_other_bases() {
        let parsed = |text: &str, radix| T::from_str_radix(text, radix).ok().map(T::to_bits);
        for code in 0..ORACLE.infinity() {
            let radix = [2, 16, 6, 36][usize::from(code / 2 % 4)];
            let tie = digits(ORACLE.tie_above(code), radix);
            assert_eq!(parsed(&digits(ORACLE.value(code), radix), radix), Some(code));
            assert_eq!(parsed(&format!("-{tie}"), radix), Some(0x8000 | (code + code % 2)), "{tie}");
            assert_eq!(parsed(&format!("{tie}{}1", "0".repeat(200)), radix), Some(code + 1), "{tie}");
        }
        // The last two ones lie on each side of a limb's end.
        let one = T::ONE.to_bits();
        assert_eq!(parsed(&format!("{:0<33}11", digits(ORACLE.tie_above(one), 2)), 2), Some(one + 1));
        assert_eq!(parsed("0.1", 3), Some(ORACLE.nearest(1.0 / 3.0)));
        assert_eq!([parsed(&"z".repeat(99), 36), parsed("inf", 16), parsed("1e99", 10)], [Some(ORACLE.infinity()); 3]);
        for (text, radix) in [("", 2), (".", 2), ("2", 2), ("1e1", 8), ("1.1.1", 8), ("1", 37), ("0", 1), ("a", 10)] {
            assert_eq!(parsed(text, radix), None, "{text}");
        }
    }
}
