//! The operands' memory: mapped once for all cases, and filled afresh for each.

use std::ops::Range;

use anyhow::{Context, Result};
use memmap2::{Advice, MmapMut};

use crate::blas::{Case, Data, Formula, Operand, Precision, Structure};
use crate::numbers::{self, PERIOD, SLOTS};
use crate::system;

const PAGE: usize = 4096;
/// Operands start this many bytes (21 cache lines) apart within a page, or their entries would share cache sets.
const STAGGER: usize = 1344;
/// Small operands take turns among this many places, since some addresses collide in the caches and others do not.
const PLACES: usize = 5;
/// The distance between places, and the size of the largest operand that moves.
const PLACE_BYTES: usize = 2 << 20;
/// The least that is worth a thread to fill.
const BYTES_PER_THREAD: usize = 8 << 20;

/// What a triangular matrix is made for.
#[derive(Clone, Copy, PartialEq)]
pub enum Conditioning {
    /// Well conditioned, with every entry large enough to show in the result.
    Checkable,
    /// So close to −I that 10⁸ products or solves in place neither overflow nor underflow.
    Steady,
}

/// Where each operand lies within its buffer, in bytes.
fn extents(case: &Case, place: usize) -> impl Iterator<Item = Range<usize>> {
    let (members, offset) = (case.batch_size().unwrap_or(1), case.offset);
    case.operands().into_iter().enumerate().map(move |(slot, operand)| {
        let element = case.element(slot).bytes();
        // Each operand moves by a different number of pages, so that their distances change too.
        let start = place * (PLACE_BYTES + 3 * slot * PAGE) + slot * STAGGER + offset * element;
        start..operand.span().saturating_mul(element * members).saturating_add(start)
    })
}

/// The sizes of buffers that hold any one of `cases`.
pub fn capacity<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<usize> {
    let mut capacity = vec![PAGE; SLOTS];
    for (slot, extent) in cases.into_iter().flat_map(|case| extents(case, PLACES - 1).enumerate()) {
        capacity[slot] = extent.end.max(capacity[slot]);
    }
    capacity
}

/// A buffer for each operand.
pub struct Memory {
    buffers: Vec<MmapMut>,
    place: usize,
}

/// Fresh pageable memory.
pub fn map(bytes: usize, huge_pages: bool) -> Result<MmapMut> {
    // The kernel aligns a mapping to huge pages if its length is a multiple of one.
    let length = bytes.checked_next_multiple_of(2 << 20).unwrap_or(bytes);
    let buffer = MmapMut::map_anon(length).with_context(|| format!("cannot allocate {bytes} bytes"))?;
    // This is only advice, which a kernel without huge pages refuses.
    buffer.advise(if huge_pages { Advice::HugePage } else { Advice::NoHugePage }).ok();
    Ok(buffer)
}

impl Memory {
    /// Maps buffers of the given sizes.
    pub fn new(capacity: &[usize], huge_pages: bool) -> Result<Self> {
        Ok(Self { buffers: capacity.iter().map(|&bytes| map(bytes, huge_pages)).collect::<Result<_>>()?, place: 0 })
    }

    /// Moves a small case's arrays to their next place, where they must be filled again. Says whether it did.
    pub fn relocate(&mut self, case: &Case) -> bool {
        let is_small = extents(case, 0).all(|extent| extent.len() <= PLACE_BYTES);
        self.place = (self.place + usize::from(is_small)) % PLACES;
        is_small
    }

    /// The whole buffers.
    pub fn buffers(&mut self) -> impl Iterator<Item = &mut [u8]> {
        self.buffers.iter_mut().map(|buffer| &mut buffer[..])
    }

    /// The case's arrays, in argument order.
    pub fn arrays(&self, case: &Case) -> Vec<&[u8]> {
        self.buffers.iter().zip(extents(case, self.place)).map(|(buffer, extent)| &buffer[extent]).collect()
    }

    /// The same arrays, for writing.
    pub fn arrays_mut(&mut self, case: &Case) -> Vec<&mut [u8]> {
        self.buffers.iter_mut().zip(extents(case, self.place)).map(|(buffer, extent)| &mut buffer[extent]).collect()
    }

    /// The addresses of those arrays.
    pub fn addresses(&mut self, case: &Case) -> Vec<u64> {
        self.arrays_mut(case).into_iter().map(|array| array.as_mut_ptr() as u64).collect()
    }

    /// Writes the case's data, from the table of numbers that every process shares.
    pub fn fill(&mut self, case: &Case, conditioning: Conditioning, table: &[u8]) {
        for (slot, (array, operand)) in self.arrays_mut(case).into_iter().zip(case.operands()).enumerate() {
            let (precision, numbers) = (case.element(slot), |data| numbers::period(table, data, slot).cycle());
            if operand.structure == Structure::Triangular {
                let (mut entries, mut boosts) = (numbers(Data::Uniform), numbers(Data::Positive));
                for member in array.chunks_mut(operand.span() * precision.bytes()) {
                    fill_triangle(member, &operand, precision, conditioning, &mut entries, &mut boosts);
                }
            } else {
                fill_with(array, precision, numbers(case.data));
            }
            if case.routine.formula == Formula::MaxIndex {
                // Otherwise the first period would hold the answer.
                precision.write(array, operand.rows * 2 / 3 * operand.stride, 3.0.into());
            }
            if case.data == Data::Cancelling && slot == 1 {
                negate_lower_half(array, &operand, precision);
            }
        }
    }
}

fn fill_with(array: &mut [u8], precision: Precision, numbers: impl Iterator<Item = f64>) {
    let real = precision.real();
    let (period, rest) = array.split_at_mut(array.len().min(PERIOD * real.bytes()));
    (0..period.len() / real.bytes()).zip(numbers).for_each(|(index, number)| real.write(period, index, number.into()));
    let period = &*period;
    let repeat = |part: &mut [u8]| {
        part.chunks_mut(period.len()).for_each(|chunk| chunk.copy_from_slice(&period[..chunk.len()]));
    };
    if rest.len() <= BYTES_PER_THREAD {
        return repeat(rest);
    }
    let share = (rest.len() / system::cores()).max(BYTES_PER_THREAD).next_multiple_of(period.len());
    std::thread::scope(|scope| {
        for part in rest.chunks_mut(share) {
            scope.spawn(|| repeat(part));
        }
    });
}

/// `entries` are in (−1, 1), and `boosts`, of which the diagonal takes one each, in (0, 1).
fn fill_triangle(
    array: &mut [u8],
    operand: &Operand,
    precision: Precision,
    conditioning: Conditioning,
    entries: impl Iterator<Item = f64>,
    boosts: impl Iterator<Item = f64>,
) {
    let is_steady = conditioning == Conditioning::Steady;
    let norm = if is_steady { Precision::S.roundoff() } else { 0.5 };
    let scale = norm / ((operand.below + operand.above + 1) as f64).sqrt();
    fill_with(array, precision, entries.map(|entry| scale * entry));
    for (index, boost) in (0..operand.rows).filter_map(|i| operand.index(i, i)).zip(boosts) {
        let value = if is_steady { (-1.0).into() } else { precision.read(array, index) + 1.5 + 0.5 * boost };
        precision.write(array, index, value);
    }
}

fn negate_lower_half(array: &mut [u8], operand: &Operand, precision: Precision) {
    for j in 0..operand.columns {
        for index in (operand.rows / 2..operand.rows).filter_map(|i| operand.index(i, j)) {
            precision.write(array, index, -precision.read(array, index));
        }
    }
}
