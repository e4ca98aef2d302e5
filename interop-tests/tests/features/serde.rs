use demifloat::serde_bits::Bits;
use demifloat::{bf16, f16};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::common::inputs;
use crate::for_both_types;

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("JSON")
}

fn bincode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("bincode")
}

pub fn postcard(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("postcard")
}

fn message_pack(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("MessagePack")
}

/// Written as one type and read as another, in the formats that describe themselves.
fn through_described<R: DeserializeOwned>(value: &impl Serialize) -> [R; 4] {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).expect("CBOR");
    [
        ciborium::from_reader(&cbor[..]).expect("CBOR"),
        serde_json::from_str(&json(value)).expect("JSON"),
        toml::from_str(&toml::to_string(value).expect("TOML")).expect("TOML"),
        rmp_serde::from_slice(&message_pack(value)).expect("MessagePack"),
    ]
}

pub fn through_all<R: DeserializeOwned>(value: &impl Serialize) -> impl Iterator<Item = R> {
    let decoded = bincode::serde::decode_from_slice(&bincode(value), bincode::config::standard());
    let compact =
        [decoded.expect("bincode").0, postcard::from_bytes(&postcard(value)).expect("postcard")];
    compact.into_iter().chain(through_described(value))
}

#[derive(Serialize, Deserialize)]
pub struct Plain<V> {
    pub values: V,
}

#[derive(Serialize, Deserialize)]
struct Flattened<V> {
    #[serde(flatten)]
    inner: Plain<V>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<V> {
    Flag(bool),
    Floats(V),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<V> {
    Floats { values: V },
}

/// What has been written must open in every later release: never change these.
#[test]
fn the_stored_forms() {
    let halves = [0x3c00, 0x2e66, 0x8000, 0x7bff, 0x0001, 0x7c00, 0xfc00, 0x7e00, 0xfe00, 0xfc01]
        .map(f16::from_bits);
    let text = r#"[1.0,0.1,-0.0,65504.0,6e-8,"inf","-inf","NaN","-NaN","-NaN(0x1)"]"#;
    assert_eq!(json(&halves), text);
    let read: [f16; 10] = serde_json::from_str(text).expect("JSON");
    assert_eq!(read.map(f16::to_bits), halves.map(f16::to_bits));

    let brains = [0x3dcd, 0x447a, 0x7fc0, 0x7fff].map(bf16::from_bits);
    assert_eq!(json(&brains), r#"[0.1,1000.0,"NaN","NaN(0x7f)"]"#);
    let table = toml::to_string(&Plain { values: brains }).expect("TOML");
    assert_eq!(table, "values = [0.1, 1000.0, \"NaN\", \"NaN(0x7f)\"]\n");

    assert_eq!([bincode(&halves[1]), postcard(&halves[1])], [[0x66, 0x2e]; 2]);
    assert_eq!([bincode(&brains[0]), postcard(&brains[0])], [[0xcd, 0x3d]; 2]);
    assert_eq!(message_pack(&halves[1]), [0x93, 0x66, 0x2e, 0xc0]);
    assert_eq!(json(&Bits(f16::ONE)), "15360");
}

#[test]
fn numbers_and_strings_are_rounded_once() {
    let read = |text| serde_json::from_str::<bf16>(text).expect("a number");
    assert_eq!(read("1"), bf16::ONE);
    assert_eq!(read("257.0001").to_f32(), 258.0);
    assert_eq!(read("9259400833873739777").to_f32(), 258.0 * 2f32.powi(55));
    assert_eq!(read("-16842753").to_bits(), 0xcb81);
    assert_eq!(read(r#""257.000000000000000000001""#).to_f32(), 258.0);
    assert_eq!(
        read(r#"{"$serde_json::private::Number":"257.000000000000000000001"}"#).to_f32(),
        258.0
    );
    let Plain { values: [a, b] } =
        toml::from_str::<Plain<[f16; 2]>>("values = [-inf, nan]").expect("TOML");
    assert!(a == f16::NEG_INFINITY && b.is_nan());
}

#[test]
fn a_list_of_two_is_not_taken_for_bytes() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum OneOrMany {
        One(f16),
        Many(Vec<f16>),
    }
    let read = |text| serde_json::from_str::<OneOrMany>(text).expect("JSON");
    assert_eq!(read("1"), OneOrMany::One(f16::ONE));
    assert_eq!(read("[1, 0]"), OneOrMany::Many(vec![f16::ONE, f16::ZERO]));
}

#[test]
fn other_data_is_refused_with_the_cause() {
    for (text, cause) in [
        ("null", "invalid type: null, expected a number"),
        (r#""one""#, "invalid value: string \"one\""),
        (r#""NaN(0x0)""#, "invalid value"),
        (r#""NaN(0x400)""#, "invalid value"),
        ("[1,2]", "invalid type: sequence"),
        ("[1,2,3]", "expected unit"),
        ("[1,256]", "expected u8"),
        ("{}", "invalid type: map"),
        (r#"{"a":1}"#, "invalid type: map"),
    ] {
        let error = serde_json::from_str::<f16>(text).expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

mod round_trips {
    use super::*;

    for_both_types! {
        fn assert_every_pattern(values: Vec<T>) {
            assert!(values.into_iter().map(T::to_bits).eq(inputs::all_codes()));
        }

        fn every_pattern() -> Vec<T> {
            inputs::all_codes().map(T::from_bits).collect()
        }

        #[test]
        fn every_pattern_comes_back() {
            through_all(&Plain { values: every_pattern() }).for_each(|Plain { values }| assert_every_pattern(values));
        }

        #[test]
        fn every_pattern_comes_back_where_serde_buffers() {
            for Flattened { inner } in through_described(&Flattened { inner: Plain { values: every_pattern() } }) {
                assert_every_pattern(inner.values);
            }
            for Tagged::Floats { values } in through_described(&Tagged::Floats { values: every_pattern() }) {
                assert_every_pattern(values);
            }
            let values: Vec<_> = every_pattern().into_iter().map(Untagged::Floats).collect();
            for Plain::<Vec<Untagged<T>>> { values } in through_described(&Plain { values }) {
                let floats = values.into_iter().filter_map(|value| match value {
                    Untagged::Floats(x) => Some(x),
                    Untagged::Flag(_) => None,
                });
                assert_every_pattern(floats.collect());
            }
        }
    }
}

macro_rules! adapter {
    ($name:ident, $t:ident) => {
        #[test]
        fn $name() {
            #[derive(Serialize, Deserialize)]
            struct Theirs {
                list: Vec<half::$t>,
                nested: Box<[[half::$t; 2]]>,
                optional: Option<half::$t>,
            }
            #[derive(Serialize, Deserialize)]
            struct Ours {
                #[serde(with = "demifloat::serde_bits")]
                list: Vec<$t>,
                #[serde(with = "demifloat::serde_bits")]
                nested: Box<[[$t; 2]]>,
                optional: Bits<Option<$t>>,
            }
            let theirs = Theirs {
                list: inputs::all_codes().map(half::$t::from_bits).collect(),
                nested: Box::new([[half::$t::PI, half::$t::E]]),
                optional: Some(half::$t::MAX),
            };
            for ours in through_all::<Ours>(&theirs) {
                assert!(ours.list.iter().map(|x| x.to_bits()).eq(inputs::all_codes()));
                assert_eq!(
                    (&*ours.nested, ours.optional.0),
                    (&[[$t::PI, $t::E]][..], Some($t::MAX))
                );
                assert!(json(&ours) == json(&theirs) && bincode(&ours) == bincode(&theirs));
            }
        }
    };
}
adapter!(the_adapter_has_the_form_of_half_for_f16, f16);
adapter!(the_adapter_has_the_form_of_half_for_bf16, bf16);
