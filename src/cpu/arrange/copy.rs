//! Copies between any two layouts, a tile at a time.
//!
//! A tile is cut into blocks that are evenly strided on both sides, which Level 3's packing kernels move. A target
//! beyond the caches is assembled in scratch and streamed out, while the next tile's source is prefetched.

use std::ops::Range;

use crate::cpu::copies::team_for;
use crate::cpu::level3::split::part;
use crate::cpu::level3::{Kernels, Packing};
use crate::cpu::scratch::Mapping;
use crate::matrix::{MatRef, Scalar, c32, c64};
use crate::settings::Isa;
use crate::simd::{self, Kernel, LINE, Vector};
use crate::tensor::plane::{Copying, Plane};
use crate::threads;

/// The bytes of a long run.
const RUN_BYTES: usize = 1024;
/// So many of them make a tile of which three fit a small L2.
const RUNS: usize = 96;
/// The most elements along a tile, or along a block that tiles keep whole.
const LONGEST: usize = 256;
/// The target that is streamed. With its source, it fills most of a large L3.
const STREAMED_BYTES: usize = 16 << 20;

/// # Safety
/// The source's elements must be readable, and the target's writable and used by nothing else.
pub unsafe fn copy(job: &Copying) {
    let (Copying { from, to, element_bytes: bytes, .. }, [rows, cols]) = (job, job.to.sizes());
    // SAFETY: the caller's promise, and the members' shares are disjoint.
    let run = |source: usize, target: usize, count: usize| unsafe {
        from.start.add(source).copy_to_nonoverlapping(to.start.add(target), count)
    };
    if job.only_diagonal {
        return (0..rows.min(cols)).for_each(|i| run(from.offset(i, i) * bytes, to.offset(i, i) * bytes, *bytes));
    }
    let team = team_for(rows * cols * bytes);
    if let Some(all) = job.run_bytes() {
        return threads::each_member(team, &|member| {
            let share = part(&(0..all), LINE, team, member);
            run(share.start, share.start, share.len());
        });
    }
    let tiles = Tiles::new(job);
    // SAFETY: as above.
    threads::each_member(team, &|member| unsafe { tiles.copy(part(&(0..tiles.count()), 1, team, member)) });
}

/// A copy, turned so that the target's stripes follow each other along the second axis.
struct Tiles {
    from: Plane,
    to: Plane,
    bytes: usize,
    sides: [usize; 2],
    /// The axis along which the source's stripes lie.
    inner: usize,
    mover: unsafe fn(&Block),
}

/// Evenly strided elements, on their way to whole panels whose neighbours lie along the first side.
struct Block {
    from: *const u8,
    to: *mut u8,
    sizes: [usize; 2],
    from_strides: [usize; 2],
    to_strides: [usize; 2],
    /// The rows of a panel, which divide the block's, and the elements from one panel to the next.
    height: usize,
    panel: usize,
}

/// The axis along which a plane's stripes lie.
fn inner_axis(plane: &Plane) -> usize {
    usize::from(plane.axes[1].outer_stride < plane.axes[0].outer_stride)
}

/// The sides of a tile with long runs in both planes.
fn square_tile(from: &Plane, to: &Plane, bytes: usize) -> [usize; 2] {
    let long = (RUN_BYTES / bytes).min(LONGEST);
    // Wide stripes are long runs anyway, so then the source gets the long side.
    if to.axes[1].block() >= 4 && inner_axis(from) == 1 { [RUNS / 3 * 2, long] } else { [long, RUNS] }
}

/// The sides of a tile with few of the source's stripes. Server cores read at their best from no more than their
/// prefetcher follows, and stream short runs of whole lines as fast as long ones.
fn flat_tile(from: &Plane, to: &Plane, bytes: usize) -> [usize; 2] {
    const STREAMS: usize = 16;
    let inner = inner_axis(from);
    let stripe = from.axes[1 - inner].block().min(LONGEST);
    if inner == 0 {
        return [2 * RUN_BYTES / bytes, (2 * stripe).max(STREAMS)];
    }
    // A run that starts within a line shares two with its neighbours, and those cannot be streamed.
    let has_whole_lines = (to.start.addr() | (to.axes[1].outer_stride * bytes)).is_multiple_of(LINE);
    let run = if has_whole_lines { 4 * LINE } else { RUN_BYTES } / bytes / to.axes[1].block();
    [(STREAMS * stripe).max(run).min(LONGEST), (8 * LINE / bytes).next_multiple_of(from.axes[1].block().min(LONGEST))]
}

impl Tiles {
    fn new(job: &Copying) -> Self {
        let is_turned = inner_axis(&job.to) == 1 && job.to.axes[1].len > 1;
        let [from, to] = [job.from, job.to].map(|plane| if is_turned { plane.transposed() } else { plane });
        let (bytes, sizes) = (job.element_bytes, to.sizes());
        let usual = match simd::isa() {
            Isa::Avx512 => flat_tile(&from, &to, bytes),
            Isa::Avx2 | Isa::Portable => square_tile(&from, &to, bytes),
        };
        let sides = [0, 1].map(|axis| {
            // A thin matrix has longer tiles.
            let side = usual[axis] * (usual[1 - axis] / sizes[1 - axis]).max(1);
            let block = to.axes[axis].block();
            if block <= LONGEST { side.next_multiple_of(block) } else { side }
        });
        let is_aligned = |to_bytes: usize| (from.start.addr() | to.start.addr()) % to_bytes == 0;
        let mover = match bytes {
            1 => singly::<1>,
            2 => singly::<2>,
            4 => by_vectors::<f32, 4>,
            8 if is_aligned(8) => by_vectors::<f64, 8>,
            8 => by_vectors::<c32, 8>,
            _ => by_vectors::<c64, 16>,
        };
        Self { from, to, bytes, sides, inner: inner_axis(&from), mover }
    }

    fn along(&self, axis: usize) -> usize {
        self.to.axes[axis].len.div_ceil(self.sides[axis])
    }

    fn count(&self) -> usize {
        self.along(0) * self.along(1)
    }

    /// The rows and the columns of a tile. Their numbers follow the source's memory.
    fn tile(&self, number: usize) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let index = if axis == self.inner { number % self.along(axis) } else { number / self.along(self.inner) };
            index * self.sides[axis]..self.to.axes[axis].len.min((index + 1) * self.sides[axis])
        })
    }

    /// The source's lines that hold a tile, or nearly so if it does not start with a block.
    fn source_of(&self, tile: &[Range<usize>; 2]) -> Lines {
        let (along, across) = (&self.from.axes[self.inner], &self.from.axes[1 - self.inner]);
        let (first, stripe) = (&tile[self.inner], tile[1 - self.inner].start / across.block());
        let start = self.from.start.addr() + (along.at(first.start) + stripe * across.outer_stride) * self.bytes;
        let [bytes, pitch] = [first.len() * across.block(), across.outer_stride].map(|count| count * self.bytes);
        Lines { start, done: 0, bytes, pitch }
    }

    unsafe fn copy(&self, numbers: Range<usize>) {
        let (Self { to, bytes, sides, .. }, [rows, cols]) = (self, self.to.sizes());
        let (height, width) = (to.axes[0].block(), to.axes[1].block());
        // An odd number of lines spreads the stripes over the caches' sets.
        let pitch = (sides[0].min(rows) * width * bytes).next_multiple_of(LINE) | LINE;
        let is_streamed = rows * cols * bytes >= STREAMED_BYTES;
        // A transposing kernel leaves lines half written, which columns that share its sets would push out of L1.
        let is_aliased = width == 1 && self.inner == 1 && (to.axes[1].outer_stride * bytes).is_multiple_of(1024);
        let is_staged = (is_streamed || (is_aliased && rows.min(cols) >= RUNS)) && pitch > 4 * LINE;
        let is_whole = sides[0] % height == 0 && sides[1] % width == 0;
        let scratch = (is_staged && is_whole).then(|| Mapping::take(sides[1].min(cols) / width * pitch)).flatten();
        for number in numbers {
            let tile = self.tile(number);
            let [length, count] = tile.each_ref().map(Range::len);
            let is_solid = || to.offset(length - 1, width - 1) + 1 == length * width;
            let Some(scratch) = scratch.as_ref().filter(|_| length % height + count % width == 0 && is_solid()) else {
                // SAFETY: the caller's promise.
                unsafe { self.move_tile(to, &tile) };
                continue;
            };
            let mut staged = *to;
            staged.axes[1].outer_stride = pitch / bytes;
            staged.start = scratch.start().wrapping_sub(staged.offset(tile[0].start, tile[1].start) * bytes);
            // SAFETY: the caller's promise, and the scratch holds this tile of the staged plane.
            unsafe { self.move_tile(&staged, &tile) };
            simd::dispatch(Stripes {
                from: scratch.start(),
                to: to.start.wrapping_add(to.offset(tile[0].start, tile[1].start) * bytes),
                pitches: [pitch, to.axes[1].outer_stride * bytes],
                bytes: length * width * bytes,
                count: count / width,
                is_streamed,
                next: self.source_of(&self.tile((number + 1) % self.count())),
            });
        }
        simd::fence_streaming();
    }

    unsafe fn move_tile(&self, to: &Plane, tile: &[Range<usize>; 2]) {
        /// Pieces of the inner side whose places are worked out once for all of the outer one.
        const KEPT: usize = 32;
        let first = self.to.fast_axis();
        // Each is a length, and the bytes before it in the source and in the target.
        let pieces = |axis: usize| {
            let (source, target, mut left) = (&self.from.axes[axis], &to.axes[axis], tile[axis].clone());
            std::iter::from_fn(move || {
                let at = left.clone().next()?;
                let len = left.len().min(source.run_from(at));
                let run = target.run_from(at);
                // The kernels fill any number of whole panels at once.
                let is_panel = axis == first && run == target.block() && len >= run;
                let len = if is_panel { len - len % run } else { len.min(run) };
                left.start += len;
                Some([len, source.at(at) * self.bytes, target.at(at) * self.bytes])
            })
        };
        let (height, panel) = (to.axes[first].run_from(0), to.axes[first].outer_stride);
        let strides = |plane: &Plane| [first, 1 - first].map(|axis| plane.axes[axis].stride());
        let (from_strides, to_strides, mut inner) = (strides(&self.from), strides(to), pieces(self.inner));
        loop {
            let mut kept = [[0; 3]; KEPT];
            let count = kept.iter_mut().zip(&mut inner).map(|(place, piece)| *place = piece).count();
            for [width, source, target] in pieces(1 - self.inner) {
                for &[len, source_more, target_more] in &kept[..count] {
                    let (from, to) = (self.from.start.wrapping_add(source), to.start.wrapping_add(target));
                    let (from, to) = (from.wrapping_add(source_more), to.wrapping_add(target_more));
                    let sizes = if first == self.inner { [len, width] } else { [width, len] };
                    let height = height.min(sizes[0]);
                    // SAFETY: the caller's promise.
                    unsafe { (self.mover)(&Block { from, to, sizes, from_strides, to_strides, height, panel }) };
                }
            }
            if count < KEPT {
                return;
            }
        }
    }
}

unsafe fn by_vectors<T: Scalar, const BYTES: usize>(block: &Block) {
    let &Block { from, to, sizes: [rows, cols], from_strides, to_strides: [down, across], height, panel } = block;
    // SAFETY: the caller's promise. Whole panels have no padding.
    unsafe {
        if down != 1 || !from_strides.contains(&1) || height < 4 {
            return singly::<BYTES>(block);
        }
        let source =
            MatRef::from_strides(from.cast(), (rows, cols), (from_strides[0] as isize, from_strides[1] as isize));
        let panels =
            Packing { kernels: Kernels::<T>::current(), start: to.cast(), width: height, col: across as isize, panel };
        panels.copy(source, 0..rows, 0..cols);
    }
}

unsafe fn singly<const BYTES: usize>(block: &Block) {
    let &Block { sizes: [rows, cols], from_strides, to_strides, height, panel, .. } = block;
    for (j, index) in (0..cols).flat_map(|j| (0..rows / height).map(move |index| (j, index))) {
        // SAFETY: the caller's promise.
        unsafe {
            let from = block.from.cast::<[u8; BYTES]>().add(j * from_strides[1] + index * height * from_strides[0]);
            let to = block.to.cast::<[u8; BYTES]>().add(j * to_strides[1] + index * panel);
            if [from_strides[0], to_strides[0]] == [1; 2] && height * BYTES >= LINE {
                from.copy_to_nonoverlapping(to, height);
            } else {
                (0..height).for_each(|i| to.add(i * to_strides[0]).write(from.add(i * from_strides[0]).read()));
            }
        }
    }
}

/// Runs on their way from scratch to memory. Their maker vouches for both.
struct Stripes {
    from: *const u8,
    to: *mut u8,
    pitches: [usize; 2],
    bytes: usize,
    count: usize,
    is_streamed: bool,
    /// What is read next. It is prefetched meanwhile, a line for a line, so that the memory works both ways at once.
    next: Lines,
}

/// The cache lines of evenly spaced runs.
struct Lines {
    start: usize,
    done: usize,
    bytes: usize,
    pitch: usize,
}

impl Lines {
    #[inline(always)]
    fn prefetch_one(&mut self) {
        simd::prefetch_l2(std::ptr::without_provenance::<u8>(self.start.wrapping_add(self.done)));
        self.done += LINE;
        if self.done >= self.bytes + self.start % LINE {
            (self.start, self.done) = (self.start.wrapping_add(self.pitch), 0);
        }
    }
}

impl Kernel<f32> for Stripes {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector<Elem = f32>>(mut self) {
        /// Stripes between a prefetch and its use.
        const AHEAD: usize = 4;
        for stripe in 0..self.count {
            let (from, to) =
                (self.from.wrapping_add(stripe * self.pitches[0]), self.to.wrapping_add(stripe * self.pitches[1]));
            if !self.is_streamed {
                // SAFETY: the maker's promise.
                unsafe { from.copy_to_nonoverlapping(to, self.bytes) };
                continue;
            }
            // The lines at its ends are shared with other tiles, and so go through the caches.
            let ahead = to.wrapping_add(AHEAD * self.pitches[1]);
            for end in [ahead, ahead.wrapping_add(self.bytes)].into_iter().filter(|end| end.addr() % LINE != 0) {
                simd::prefetch(end);
            }
            // SAFETY: the maker's promise.
            unsafe { simd::stream::<V>(from, to, self.bytes, simd::inlined!(|_| self.next.prefetch_one())) };
        }
    }
}
