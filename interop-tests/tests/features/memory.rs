//! `bytemuck`, `zerocopy`, `rkyv` and `cust`.

use rkyv::rancor::Error;
use zerocopy::{FromBytes, IntoBytes};

use crate::common::inputs;
use crate::for_both_types;

for_both_types! {
    fn bits(values: &[T]) -> Vec<u16> {
        values.iter().map(|x| x.to_bits()).collect()
    }

    #[test]
    fn casts_keep_every_pattern() {
        let codes: Vec<u16> = inputs::all_codes().collect();
        assert_eq!(bits(bytemuck::cast_slice(&codes)), codes);
        let values = <[T]>::ref_from_bytes(codes.as_bytes()).expect("aligned");
        assert_eq!((bits(values), values.as_bytes()), (codes.clone(), codes.as_bytes()));
    }

    #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
    struct Layer {
        scale: T,
        weights: Vec<T>,
    }

    #[test]
    fn an_archive_is_read_in_place_and_comes_back() -> Result<(), Error> {
        let layer = Layer { scale: T::PI, weights: inputs::all_codes().map(T::from_bits).collect() };
        let bytes = rkyv::to_bytes::<Error>(&layer)?;
        let archived = rkyv::access::<ArchivedLayer, Error>(&bytes)?;
        assert_eq!(archived.scale, T::PI);
        assert_eq!(archived.weights[0x1234].to_native().to_bits(), 0x1234);
        assert_eq!(bits(&rkyv::deserialize::<Layer, Error>(archived)?.weights), bits(&layer.weights));
        assert_eq!(rkyv::to_bytes::<Error>(&T::from_bits(0x1234))?[..], [0x34, 0x12]);
        Ok(())
    }

    /// The derive compiles only if the field is `DeviceCopy`.
    #[derive(Clone, Copy, cust_core::DeviceCopy)]
    #[expect(dead_code, reason = "only a device would read it")]
    struct KernelArgument(T);

    #[test]
    fn a_struct_of_floats_can_go_to_a_device() {
        fn bytes_to_copy<D: cust_core::DeviceCopy>(values: &[D]) -> usize {
            size_of_val(values)
        }
        assert_eq!(bytes_to_copy(&[KernelArgument(T::ONE); 3]), 6);
    }
}
