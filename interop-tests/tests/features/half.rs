use demifloat::slice;

use crate::common::inputs;

macro_rules! tests {
    ($t:ident) => {
        mod $t {
            use super::*;
            type Own = demifloat::$t;
            type Peer = ::half::$t;

            #[test]
            fn values_and_views_keep_every_pattern() {
                let mut theirs: Vec<_> = inputs::all_codes().map(Peer::from_bits).collect();
                for (&peer, own) in theirs.iter().zip(Own::from_half_slice(&theirs)) {
                    let bits =
                        [own.to_bits(), Own::from(peer).to_bits(), Peer::from(*own).to_bits()];
                    assert_eq!(bits, [peer.to_bits(); 3]);
                }
                let own = Own::from_half_slice_mut(&mut theirs);
                own[0] = Own::PI;
                Own::as_half_slice_mut(own)[1] = Peer::E;
                assert!(std::ptr::eq(Own::as_half_slice(own), theirs.as_slice()));
                assert_eq!(theirs[..2], [Peer::PI, Peer::E]);
            }

            #[test]
            fn slice_functions_take_their_type() {
                let singles: Vec<f32> = (0..100u8).map(|n| f32::from(n) - 49.0).collect();
                let (mut x, mut out) = ([Peer::ZERO; 100], [Peer::ZERO; 100]);
                slice::convert(&singles, &mut x);
                assert_eq!(x.map(Peer::to_f32), singles[..]);
                slice::mul(&x, &x, &mut out);
                assert_eq!(out, x.map(|x| x * x));
                slice::exp(&x, &mut out);
                assert_eq!(out, x.map(|x| Peer::from(Own::from(x).exp())));
                assert_eq!((slice::sum(&x), slice::dot(&x, &x)), (50.0, 83350.0));
                slice::relu_in_place(&mut x);
                assert_eq!(
                    (slice::min(&x), slice::max(&x)),
                    (Some(Peer::ZERO), Some(Peer::from_f32(50.0)))
                );
            }
        }
    };
}
tests!(f16);
tests!(bf16);
