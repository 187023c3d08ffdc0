//! Test data, from the library's own fills.

use tileblas::tensor::{Element, Fill, TensorMut};

/// A contiguous tensor that held `before` everywhere, and has then been filled.
pub fn filled<T: Element, const N: usize>(before: T, sizes: [usize; N], fill: Fill<T>) -> Vec<T> {
    let mut data = vec![before; sizes.iter().product()];
    TensorMut::new(&mut data, sizes).unwrap().fill(fill).unwrap();
    data
}
