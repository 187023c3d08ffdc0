//! A block of a factor, as tiles in the order in which they are loaded.

use std::ops::Range;

use half::bf16;

use super::PASS;
use crate::cpu::narrow::Shared;
use crate::cpu::split::{blocks, part};
use crate::matrix::MatRef;
use crate::simd::amx::SIDE;
use crate::simd::{self, Kernel, MAX_LANES, Vector, prefetch_l2};
use crate::threads;

/// A factor is cut into squares of this many rows and values of k, which zeros complete. A row of them is a strip.
pub const SQUARE: usize = 2 * SIDE;

/// A tile for each half of a square's rows. A word holds two neighbours along k.
#[repr(C, align(64))]
pub struct Square(pub [[[u32; SIDE]; SIDE]; 2]);

/// What a factor's rows are to C.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Its tiles have a row for each word along k.
    Rows,
    /// Its tiles have a row for each of its own.
    Columns,
}

/// The squares of a block: by passes along k, within those by strips, and within those along k.
pub struct Packed {
    start: Shared<Square>,
    pub strips: usize,
    pub steps: usize,
}

impl Packed {
    /// Packs a block whose columns are numbered by k.
    ///
    /// # Safety
    /// `room` must be writable for its squares, and stay untouched while the result is used.
    pub unsafe fn new(source: MatRef<'_, bf16>, role: Role, room: *mut Square, team: usize) -> Self {
        let (strips, steps) = (source.rows().div_ceil(SQUARE), source.cols().div_ceil(SQUARE));
        let packed = Self { start: Shared(room), strips, steps };
        let team = team.min(strips * steps);
        threads::each_member(team, &|member| {
            simd::dispatch(Packing {
                source,
                role,
                packed: &packed,
                squares: part(&(0..strips * steps), 1, team, member),
            });
        });
        packed
    }

    pub fn passes(&self) -> impl Iterator<Item = Range<usize>> {
        blocks(0..self.steps, PASS)
    }

    /// The address of a square, which need not exist.
    #[inline(always)]
    pub fn at(&self, strip: usize, step: usize) -> *mut Square {
        let first = step / PASS * PASS;
        self.start.at(first * self.strips + strip * PASS.min(self.steps.saturating_sub(first)) + step - first)
    }
}

/// Some squares, numbered in the order of the source's memory. Its maker vouches for their room.
struct Packing<'a> {
    source: MatRef<'a, bf16>,
    role: Role,
    packed: &'a Packed,
    squares: Range<usize>,
}

impl Kernel<f32> for Packing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector<Elem = f32>>(self) {
        /// Numbers between a prefetch and its use.
        const AHEAD: usize = 4 * SQUARE;
        let along_k = self.source.col_stride() == 1;
        // Its columns are the source's contiguous lines.
        let lines = if along_k { self.source.transposed() } else { self.source };
        let per_line = lines.rows().div_ceil(SQUARE);
        for index in self.squares {
            let (along, across) = (index % per_line, index / per_line);
            let (first, line) = (along * SQUARE, across * SQUARE);
            let (length, count) = ((lines.rows() - first).min(SQUARE), (lines.cols() - line).min(SQUARE));
            let (mut start, mut pitch) = (lines.ptr_at(first, line).cast::<u16>(), lines.col_stride());
            let mut padded;
            if (length, count) != (SQUARE, SQUARE) {
                padded = [[0; SQUARE]; SQUARE];
                for (j, numbers) in padded.iter_mut().enumerate().take(count) {
                    // SAFETY: those are elements of the source.
                    unsafe { start.offset(j as isize * pitch).copy_to_nonoverlapping(numbers.as_mut_ptr(), length) };
                }
                (start, pitch) = (padded.as_ptr().cast(), SQUARE as isize);
            }
            let ahead = match first + AHEAD {
                ahead if ahead < lines.rows() => lines.ptr_at(ahead, line),
                ahead => lines.ptr_at(ahead % (per_line * SQUARE), line + SQUARE),
            };
            (0..SQUARE as isize).for_each(|j| prefetch_l2(ahead.wrapping_offset(j * lines.col_stride())));
            let target = if along_k { self.packed.at(across, along) } else { self.packed.at(along, across) };
            // SAFETY: the square's lines are readable, and its room is ours.
            unsafe { square::<V>(start, pitch, along_k, along_k == (self.role == Role::Rows), target) };
        }
    }
}

/// Lines along k are rows of words already. Lines across it are interleaved in pairs, which gives the transposes.
#[inline(always)]
unsafe fn square<V: Vector<Elem = f32>>(start: *const u16, pitch: isize, along_k: bool, turns: bool, to: *mut Square) {
    for half in 0..2 {
        for (row, word) in
            (0..SIDE / V::LANES).flat_map(|i| (0..SIDE / V::LANES).map(move |j| (i * V::LANES, j * V::LANES)))
        {
            let mut storage = [V::zero(); MAX_LANES];
            let vectors = &mut storage[..V::LANES];
            // SAFETY: the caller's promise. A vector may hold any bits.
            unsafe {
                if along_k {
                    for (i, vector) in vectors.iter_mut().enumerate() {
                        *vector = start
                            .offset((half * SIDE + row + i) as isize * pitch)
                            .add(2 * word)
                            .cast::<V>()
                            .read_unaligned();
                    }
                } else {
                    for (i, vector) in vectors.iter_mut().enumerate() {
                        let even = start.offset(2 * (row + i) as isize * pitch).add(half * SIDE + word);
                        *vector = interleaved(even, even.offset(pitch));
                    }
                }
                let (row, word) = if turns { (word, row) } else { (row, word) };
                if turns {
                    V::transpose(vectors, 1);
                }
                for (i, vector) in vectors.iter().enumerate() {
                    vector.store(to.cast::<f32>().add((half * SIDE + row + i) * SIDE + word));
                }
            }
        }
    }
}

/// A word for each lane, from a number of each line.
#[inline(always)]
unsafe fn interleaved<V: Vector<Elem = f32>>(even: *const u16, odd: *const u16) -> V {
    let mut words = [0u32; MAX_LANES];
    // SAFETY: the caller's promise that each line has a number for each lane.
    unsafe {
        for (lane, word) in words[..V::LANES].iter_mut().enumerate() {
            *word = u32::from(*even.add(lane)) | u32::from(*odd.add(lane)) << 16;
        }
        V::load(words.as_ptr().cast())
    }
}
