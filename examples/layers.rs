//! A network's layer on slices of a tensor, with packed weights: `cargo run --release --example layers`

use tileblas::tensor::{Fill, TensorMut, TiledMut, Tiling};
use tileblas::{Prepacked, Side};

fn main() -> Result<(), tileblas::Error> {
    let (steps, samples, width) = (3, 4, 64);

    // Whole numbers make every sum exact, whatever its order.
    let mut weights = vec![0.0f32; width * width];
    let mut weights = TensorMut::new(&mut weights, [width, width])?;
    weights.fill(Fill::Uniform { low: -4.0, high: 4.0, seed: 1, fraction_bits: Some(0) })?;
    let packed = Prepacked::new(Side::Right, weights.as_ref().matrix()?)?;

    let mut inputs = vec![0.0; samples * steps * width];
    let mut inputs = TensorMut::new(&mut inputs, [samples, steps, width])?;
    inputs.fill(Fill::Gaussian { mean: 0.0, deviation: 3.0, seed: 2, fraction_bits: Some(0) })?;

    let (mut output, mut check) = (vec![0.0; samples * width], vec![0.0; samples * width]);
    let (mut y, mut z) =
        (TensorMut::new(&mut output, [samples, width])?, TensorMut::new(&mut check, [samples, width])?);
    for step in 0..steps {
        // One step of every sample, where it lies.
        let x = inputs.as_ref().narrow(1, step..step + 1)?.merge_inner()?.matrix()?;
        tileblas::gemm_packed(1.0, &packed, x, 1.0, y.reborrow().matrix()?)?;
        tileblas::gemm(1.0, x, weights.as_ref().matrix()?, 1.0, z.reborrow().matrix()?)?;
    }

    // Hand the result on with its four rows interleaved.
    let layout = Tiling::row_interleaved(4).packed(samples, width)?;
    let mut panels = vec![0.0; layout.capacity()];
    TiledMut::new(&mut panels, layout)?.copy_from(y.as_ref())?;

    println!("the first output of each sample: {:?}", &panels[..4]);
    assert!(output == check && panels[1] == output[width]);
    Ok(())
}
