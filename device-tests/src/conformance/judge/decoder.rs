//! Decoding by table, which is several times faster than taking the fields apart.

use std::sync::{Arc, Mutex};

use crate::layout::Layout;

#[derive(Clone)]
pub(super) struct Decoder {
    layout: Layout,
    /// The values of the first 2^16 patterns.
    table: Arc<[f64; 1 << 16]>,
}

impl Decoder {
    pub fn of(layout: Layout) -> Self {
        static MADE: Mutex<Vec<Decoder>> = Mutex::new(Vec::new());
        let mut made = MADE.lock().expect("nothing panics with the lock held");
        made.iter().find(|decoder| decoder.layout == layout).cloned().unwrap_or_else(|| {
            let values: Arc<[f64]> = (0..1 << 16).map(|bits| layout.value(bits)).collect();
            made.push(Self { layout, table: values.try_into().expect("the length is right") });
            made[made.len() - 1].clone()
        })
    }

    #[inline(always)]
    pub fn value(&self, bits: u32) -> f64 {
        match self.table.get(bits as usize) {
            Some(&value) => value,
            None => self.beyond_the_table(bits),
        }
    }

    #[inline(never)]
    fn beyond_the_table(&self, bits: u32) -> f64 {
        self.layout.value(bits)
    }
}
