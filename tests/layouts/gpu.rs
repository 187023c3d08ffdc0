//! Views of GPU memory, against those of the host. Without a GPU each test says that it was skipped.

#[path = "../support/stream.rs"]
mod stream;

use std::sync::Arc;

use stream::on_a_stream;
use tileblas::cuda::cudarc::driver::{CudaSlice, CudaStream, CudaViewMut, DeviceRepr, ValidAsZeroBits};
use tileblas::tensor::{Exclusive, Shape, Shared, View};
use tileblas::{Error, cuda};

use super::*;

type OnGpu<'a, T, S> = View<T, S, cuda::Output<'a, Exclusive<'a>>>;

trait Resident: Value<Part: DeviceRepr + ValidAsZeroBits> {}
impl<T: Value<Part: DeviceRepr + ValidAsZeroBits>> Resident for T {}

/// An array on both sides. The GPU's starts a few parts into its allocation, and so has any alignment.
struct Twins<T: Element> {
    host: Vec<T>,
    device: CudaSlice<T::Part>,
    skew: usize,
}

impl<T: Resident> Twins<T> {
    fn new(rng: &mut Rng, stream: &Arc<CudaStream>, len: usize) -> Self {
        let (host, skew) = (noise::<T>(rng, len + 40), [0, 0, 1, 3][rng.usize(..4)]);
        let mut device = stream.alloc_zeros(skew + size_of_val(&host[..]) / size_of::<T::Part>()).unwrap();
        let source = View::<T, Dims<1>, Shared>::new(&host, [host.len()]).unwrap();
        cuda::TensorMut::new(&mut device.slice_mut(skew..), [host.len()]).unwrap().upload(stream, source).unwrap();
        Self { host, device, skew }
    }

    fn both(&mut self) -> (&mut [T], CudaViewMut<'_, T::Part>) {
        (&mut self.host, self.device.slice_mut(self.skew..))
    }

    fn downloaded(&self, stream: &CudaStream) -> Vec<T> {
        let (mut copy, len, device) =
            (vec![T::default(); self.host.len()], self.host.len(), self.device.slice(self.skew..));
        cuda::TensorRef::new(&device, [len])
            .unwrap()
            .download(stream, TensorMut::new(&mut copy, [len]).unwrap())
            .unwrap();
        copy
    }
}

fn copy<T: Resident, S: Shape + Debug>(rng: &mut Rng, stream: &Arc<CudaStream>, from: (S, usize), to: (S, usize)) {
    let (mut a, mut b) = (Twins::<T>::new(rng, stream, from.1), Twins::<T>::new(rng, stream, to.1));
    let ((a_host, a_device), (b_host, mut b_device)) = (a.both(), b.both());
    let source = View::<T, S, Shared>::new(a_host, from.0).unwrap();
    View::<T, S, Exclusive>::new(b_host, to.0).unwrap().copy_from(source).unwrap();
    let source = View::<T, S, cuda::Input<Shared>>::new(&a_device, from.0).unwrap();
    OnGpu::<T, S>::new(&mut b_device, to.0).unwrap().copy_from(stream, source).unwrap();
    assert!(b.downloaded(stream) == b.host, "{from:?} to {to:?}, from parts {} and {}", a.skew, b.skew);
}

#[test]
fn copies_match_the_cpus() -> stream::Outcome {
    fn test<T: Resident>(rng: &mut Rng, stream: &Arc<CudaStream>) {
        for _ in 0..150 {
            let sizes = [size(rng, 700), size(rng, 700)];
            let [from, to] = [0; 2].map(|_| layout(rng, sizes));
            copy::<T, _>(rng, stream, (from, from.capacity()), (to, to.capacity()));
            let sizes = [0; 4].map(|_| size(rng, 30));
            let [from, to] = [0; 2].map(|_| dims(rng, sizes));
            copy::<T, _>(rng, stream, from, to);
        }
    }
    on_a_stream(|stream| {
        for_each_type!(test, &stream);
        Ok(())
    })
}

/// Both sides after a fill.
fn fill<T: Resident, S: Shape>(
    rng: &mut Rng,
    stream: &Arc<CudaStream>,
    (shape, len): (S, usize),
    fill: Fill<T>,
) -> [Vec<T>; 2] {
    let mut a = Twins::<T>::new(rng, stream, len);
    let (host, mut device) = a.both();
    View::<T, S, Exclusive>::new(host, shape).unwrap().fill(fill).unwrap();
    OnGpu::<T, S>::new(&mut device, shape).unwrap().fill(stream, fill).unwrap();
    [a.downloaded(stream), a.host]
}

#[test]
fn fills_match_the_cpus_bit_for_bit() -> stream::Outcome {
    fn test<T: Resident>(rng: &mut Rng, stream: &Arc<CudaStream>) {
        for _ in 0..30 {
            for kind in fills::fills::<T>(rng).into_iter().filter(|kind| !matches!(kind, Fill::Gaussian { .. })) {
                let sizes = if rng.u8(..5) == 0 {
                    [rng.usize(..20_000), size(rng, 5)]
                } else {
                    [size(rng, 300), size(rng, 300)]
                };
                let layout = layout(rng, sizes);
                let [gpu, cpu] = fill(rng, stream, (layout, layout.capacity()), kind);
                assert!(gpu == cpu, "{kind:?} {layout:?}");
                let sizes = [0; 3].map(|_| size(rng, 30));
                let dims = dims(rng, sizes);
                let [gpu, cpu] = fill(rng, stream, dims, kind);
                assert!(gpu == cpu, "{kind:?} {dims:?}");
            }
        }
    }
    on_a_stream(|stream| {
        for_each_type!(test, &stream);
        Ok(())
    })
}

/// So the GPU's have the statistics that are tested of the CPU's.
#[test]
fn gaussian_fills_are_close_to_the_cpus() -> stream::Outcome {
    fn test<T: Resident>(stream: &Arc<CudaStream>, tolerance: f64, distance: fn(T, T) -> f64) {
        let rng = &mut Rng::with_seed(13);
        for seed in 0..6 {
            let layout = layout(rng, [301, 333]);
            let [gpu, cpu] = fill(rng, stream, (layout, layout.capacity()), Fill::gaussian(8.0, 1.0, seed));
            let worst = gpu.into_iter().zip(cpu).map(|(x, y)| distance(x, y)).max_by(f64::total_cmp).unwrap();
            assert!(worst <= tolerance, "{worst} in {layout:?}");
        }
    }
    on_a_stream(|stream| {
        // The GPU's logarithm is off by up to 2⁻²², whose square root bounds the error of a small radius.
        test::<f32>(&stream, 1e-3, |x, y| (x - y).abs().into());
        test::<tileblas::c32>(&stream, 1e-3, |x, y| (x - y).norm().into());
        test::<f64>(&stream, 1e-13, |x, y| (x - y).abs());
        test::<tileblas::c64>(&stream, 1e-13, |x, y| (x - y).norm());
        // These may round to either neighbour.
        test::<tileblas::f16>(&stream, 1.0 / 128.0, |x, y| (x.to_f64() - y.to_f64()).abs());
        test::<tileblas::bf16>(&stream, 1.0 / 16.0, |x, y| (x.to_f64() - y.to_f64()).abs());
        test::<u8>(&stream, 1.0, |x, y| x.abs_diff(y).into());
        test::<i8>(&stream, 1.0, |x, y| x.abs_diff(y).into());
        test::<i32>(&stream, 0.0, |x, y| x.abs_diff(y).into());
        Ok(())
    })
}

#[test]
fn a_diagonal_goes_in_and_out() -> stream::Outcome {
    fn test<T: Resident>(rng: &mut Rng, stream: &Arc<CudaStream>) {
        for _ in 0..20 {
            let sizes = [size(rng, 600), size(rng, 600)];
            let (layout, len) = (layout(rng, sizes), sizes[0].min(sizes[1]));
            let [mut a, mut x, mut y] = [layout.capacity(), len, 2 * len].map(|len| Twins::<T>::new(rng, stream, len));
            let ((a_host, mut a_device), (x_host, x_device), (y_host, mut y_device)) = (a.both(), x.both(), y.both());
            (0..len).for_each(|i| (a_host[layout.offset(i, i).unwrap()], y_host[2 * i]) = (x_host[i], x_host[i]));
            let mut matrix = cuda::TiledMut::<T>::new(&mut a_device, layout).unwrap();
            matrix.copy_diagonal_from(stream, cuda::TensorRef::new(&x_device, [len]).unwrap()).unwrap();
            let target = cuda::TensorMut::new(&mut y_device, Dims { sizes: [len], strides: [2] }).unwrap();
            matrix.as_ref().copy_diagonal_to(stream, target).unwrap();
            assert!(a.downloaded(stream) == a.host && y.downloaded(stream) == y.host, "{layout:?}");
        }
    }
    on_a_stream(|stream| {
        for_each_type!(test, &stream);
        Ok(())
    })
}

#[test]
fn views_go_into_the_routines() -> stream::Outcome {
    on_a_stream(|stream| {
        let (mut a, mut c) = (stream.alloc_zeros::<f32>(8)?, stream.alloc_zeros::<f32>(8)?);
        let (mut batch, mut out) =
            (cuda::TensorMut::<f32, 3>::new(&mut a, [2, 2, 2])?, cuda::TensorMut::<f32, 3>::new(&mut c, [2, 2, 2])?);
        batch.fill(&stream, Fill::Sequential { start: 1.0, step: 1.0 })?;
        let batch = batch.as_ref();
        cuda::gemm_batch(&stream, 1.0, batch.batch()?, batch.transpose(1, 2)?.batch()?, 0.0, out.reborrow().batch()?)?;
        let (last, first) = (batch.narrow(0, 1..2)?.merge_outer()?, out.reborrow().narrow(0, 0..1)?.merge_outer()?);
        cuda::gemm(&stream, 1.0, last.matrix()?, last.matrix()?, 1.0, first.matrix()?)?;
        cuda::scal(&stream, 2.0, out.reshape([8])?.narrow(0, 7..8)?.vector()?)?;
        assert_eq!(stream.clone_dtoh(&c)?, [72.0, 89.0, 102.0, 131.0, 61.0, 83.0, 83.0, 226.0]);

        let mut halves = stream.alloc_zeros::<u16>(4)?;
        let mut halves = cuda::TensorMut::<tileblas::bf16, 2>::new(&mut halves, [2, 2])?;
        halves.fill(&stream, Fill::Constant(tileblas::bf16::from_f32(3.0)))?;
        let (halves, out) = (halves.as_ref().matrix()?, cuda::TensorMut::<f32, 2>::new(&mut c, [2, 2])?);
        cuda::sbgemm(&stream, 1.0, halves, halves, 0.0, out.matrix()?)?;
        assert_eq!(stream.clone_dtoh(&c)?[..4], [18.0; 4]);
        Ok(())
    })
}

#[test]
fn a_transfer_that_would_reorder_is_refused() -> stream::Outcome {
    on_a_stream(|stream| {
        let (buffer, mut host) = (stream.alloc_zeros::<f64>(4)?, [7.0; 4]);
        assert_eq!(
            cuda::TensorRef::<tileblas::c64, 1>::new(&buffer, [3]).err(),
            Some(Error::SliceTooShort { needed: 3, len: 2 })
        );
        let turned = cuda::TensorRef::<f64, 2>::new(&buffer, [2, 2])?.transpose(0, 1)?;
        assert!(matches!(turned.download(&stream, TensorMut::new(&mut host, [2, 2])?), Err(Error::Impossible(_))));
        assert_eq!(host, [7.0; 4]);
        Ok(())
    })
}
