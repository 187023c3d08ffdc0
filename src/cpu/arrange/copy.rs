//! Copies between any two layouts, a tile at a time.
//!
//! A tile is cut into blocks that are evenly strided on both sides, which Level 3's packing kernels move. A target
//! beyond the caches is assembled in scratch and streamed out, while the next tile's source is prefetched.

use std::ops::Range;

use crate::cpu::copies::team_for;
use crate::cpu::level3::{Kernels, Packing, is_amd};
use crate::cpu::scratch::{self, STACK_BYTES};
use crate::cpu::split::part;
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

/// Scratch in which a tile is assembled, with its stripes `pitch` bytes apart.
#[derive(Clone, Copy)]
struct Stage {
    start: *mut u8,
    pitch: usize,
    /// The rows above the tile that are assembled with it.
    margin: usize,
    is_streamed: bool,
}

/// The axis along which a plane's stripes lie.
fn inner_axis(plane: &Plane) -> usize {
    usize::from(plane.axes[1].outer_stride < plane.axes[0].outer_stride)
}

/// The sides of a tile with long runs in both planes.
fn square_tile(from: &Plane, to: &Plane, bytes: usize) -> [usize; 2] {
    let long = (RUN_BYTES / bytes).min(LONGEST);
    // Wide stripes are long runs anyway, so then the source gets the long side.
    if to.axes[1].block() >= 4 && inner_axis(from) == 1 { [RUNS / 3, long] } else { [long, RUNS] }
}

/// The sides of a small tile with few of the source's stripes. Intel's server cores read at their best from no more
/// than their prefetcher follows, and stream short runs of whole lines as fast as long ones.
fn flat_tile(from: &Plane, to: &Plane, bytes: usize) -> [usize; 2] {
    const STREAMS: usize = 16;
    let inner = inner_axis(from);
    let stripe = from.axes[1 - inner].block().min(LONGEST);
    if inner == 0 {
        return [RUN_BYTES / bytes, stripe.max(STREAMS)];
    }
    // The target gets runs of four lines, and the tile stays within L1.
    let rows = (STREAMS * stripe.min(4)).max(4 * LINE / bytes / to.axes[1].block());
    let cols = (8 * LINE / bytes).min(64) / stripe.min(2);
    [rows, cols.next_multiple_of(from.axes[1].block().min(LONGEST))]
}

impl Tiles {
    fn new(job: &Copying) -> Self {
        let is_turned = inner_axis(&job.to) == 1 && job.to.axes[1].len > 1;
        let [from, to] = [job.from, job.to].map(|plane| if is_turned { plane.transposed() } else { plane });
        let (bytes, sizes) = (job.element_bytes, to.sizes());
        let usual = match simd::isa() {
            Isa::Avx2 => square_tile(&from, &to, bytes),
            Isa::Avx512 if is_amd() => square_tile(&from, &to, bytes),
            Isa::Avx512 | Isa::Portable => flat_tile(&from, &to, bytes),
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
        let (stride, stripes) = (to.axes[1].outer_stride * bytes, sides[1].min(cols) / width);
        // An odd number of lines spreads the stripes over the caches' sets.
        let pitch = |margin: usize| ((sides[0].min(rows) + margin) * width * bytes).next_multiple_of(LINE) | LINE;
        let is_streamed = rows * cols * bytes >= STREAMED_BYTES;
        // A transposing kernel leaves lines half written, which columns that share its sets would push out of L1.
        let is_aliased = width == 1 && self.inner == 1 && stride.is_multiple_of(1024);
        let is_staged = (is_streamed || (is_aliased && rows.min(cols) >= RUNS)) && pitch(0) > 4 * LINE;
        let is_whole = sides[0] % height == 0 && sides[1] % width == 0;
        // A line that two tiles share cannot be streamed, unless the lower one takes all of it. It must then be sure
        // of its scratch.
        let shares_lines = is_streamed && !(to.start.addr() | stride).is_multiple_of(LINE);
        let is_plain = [height, width] == [1; 2] && to.axes[0].stride() == 1;
        let takes_lines = shares_lines && is_plain && stripes * pitch(LINE / bytes) <= STACK_BYTES;
        let margin = if takes_lines { LINE / bytes } else { 0 };
        let needed = if is_staged && is_whole { stripes * pitch(margin) } else { 0 };
        scratch::with(needed, |start, room| {
            let stage =
                (needed != 0 && needed <= room).then_some(Stage { start, pitch: pitch(margin), margin, is_streamed });
            // SAFETY: the caller's promise, and the scratch holds any tile.
            numbers.for_each(|number| unsafe { self.copy_tile(number, stage) });
        });
        simd::fence_streaming();
    }

    unsafe fn copy_tile(&self, number: usize, stage: Option<Stage>) {
        let (Self { to, bytes, .. }, tile) = (self, self.tile(number));
        let ([length, count], [height, width]) = (tile.each_ref().map(Range::len), to.axes.map(|axis| axis.block()));
        let is_solid = || to.offset(length - 1, width - 1) + 1 == length * width;
        let Some(Stage { start, pitch, margin, is_streamed }) =
            stage.filter(|_| length % height + count % width == 0 && is_solid())
        else {
            // SAFETY: the caller's promise.
            return unsafe { self.move_tile(to, &tile) };
        };
        let (mut staged, corner, [rows, cols]) = (*to, start.wrapping_add(margin * bytes), &tile);
        staged.axes[1].outer_stride = pitch / bytes;
        staged.start = corner.wrapping_sub(staged.offset(rows.start, cols.start) * bytes);
        // SAFETY: the caller's promise, and the scratch holds this tile of the staged plane, and its margin.
        unsafe { self.move_tile(&staged, &[rows.start.saturating_sub(margin)..rows.end, cols.clone()]) };
        simd::dispatch(Stripes {
            from: corner,
            to: to.start.wrapping_add(to.offset(rows.start, cols.start) * bytes),
            pitches: [pitch, to.axes[1].outer_stride * bytes],
            bytes: length * width * bytes,
            count: count / width,
            is_streamed,
            rounds_down: [rows.start != 0, rows.end != to.axes[0].len].map(|is_shared| is_shared && margin != 0),
            next: self.source_of(&self.tile((number + 1) % self.count())),
        });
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
    /// Whether the start and the end of each run are moved back to a line's.
    rounds_down: [bool; 2],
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
            let [before, after] = [(0, 0), (1, self.bytes)].map(|(end, at)| {
                // A line that is shared with another tile goes through the caches.
                let ahead = to.wrapping_add(AHEAD * self.pitches[1] + at);
                if !self.rounds_down[end] && ahead.addr() % LINE != 0 {
                    simd::prefetch(ahead);
                }
                if self.rounds_down[end] { (to.addr() + at) % LINE } else { 0 }
            });
            let (from, to, bytes) = (from.wrapping_sub(before), to.wrapping_sub(before), before + self.bytes - after);
            // SAFETY: the maker's promise.
            unsafe { simd::stream::<V>(from, to, bytes, simd::inlined!(|_| self.next.prefetch_one())) };
        }
    }
}
