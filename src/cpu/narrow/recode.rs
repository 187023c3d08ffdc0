//! A block of a narrow factor, as a matrix of words.

use std::mem::MaybeUninit;
use std::slice;

use super::{Shared, each_line};
use crate::matrix::{Layout, MatRef};
use crate::simd::{MAX_LANES, inlined};

/// How numbers become the parts of words.
pub trait Code: Sync {
    type Number: Copy + Sync;
    type Part: Copy + Sync;
    /// Neighbours along k that share a word.
    const PARTS: usize = size_of::<f32>() / size_of::<Self::Part>();

    /// Must be `#[inline(always)]`.
    fn part(number: Self::Number) -> Self::Part;

    #[inline(always)]
    fn parts(numbers: &[Self::Number], parts: &mut [MaybeUninit<Self::Part>]) {
        for (part, &number) in parts.iter_mut().zip(numbers) {
            part.write(Self::part(number));
        }
    }
}

/// Defines codes that take one number at a time.
macro_rules! codes {
    ($($name:ident: |$argument:ident: $number:ty| -> $part:ty $body:block)*) => {$(
        struct $name;

        impl Code for $name {
            type Number = $number;
            type Part = $part;

            #[inline(always)]
            fn part($argument: $number) -> $part $body
        }
    )*};
}
pub(super) use codes;

/// Whole vectors, but not a multiple of 1 KiB, at which neighbouring lines would crowd a few sets of the caches.
pub fn leading_dimension(words: usize) -> usize {
    let whole = words.next_multiple_of(MAX_LANES);
    if whole.is_multiple_of(256) { whole + MAX_LANES } else { whole }
}

/// The words that [`recode`] may need, in either layout, and a vector more for the kernels to read.
pub fn room(rows: usize, depth: usize) -> usize {
    (leading_dimension(rows) * depth).max(rows * leading_dimension(depth)) + MAX_LANES
}

/// Recodes a block whose columns are numbered by k, and keeps its layout.
///
/// `zero` is the number that stands for nothing. It completes the last words, and fills `extra_rows` more rows.
///
/// # Safety
/// `target` must be writable for the [`room`] of the result, which is not empty.
pub unsafe fn recode<'a, C: Code>(
    block: MatRef<'_, C::Number>,
    zero: C::Number,
    extra_rows: usize,
    target: *mut f32,
) -> MatRef<'a, f32> {
    let (rows, k, zero) = (block.rows(), block.cols(), MaybeUninit::new(C::part(zero)));
    let (all_rows, depth, target) = (rows + extra_rows, k.div_ceil(C::PARTS), Shared(target));
    let is_row_major = block.col_stride() == 1 && (k > 1 || block.row_stride() != 1);
    let (layout, lines, length) =
        if is_row_major { (Layout::RowMajor, all_rows, depth) } else { (Layout::ColMajor, depth, all_rows) };
    let ld = leading_dimension(length);
    // SAFETY: the caller's promise. Each line is written by one thread, and the numbers are a run of the block.
    unsafe {
        let line = inlined!(|index: usize| {
            slice::from_raw_parts_mut(target.at(index * ld).cast::<MaybeUninit<C::Part>>(), length * C::PARTS)
        });
        let numbers = inlined!(|i: usize, j: usize, count: usize| slice::from_raw_parts(block.ptr_at(i, j), count));
        let along_k = inlined!(|i: usize| {
            let (parts, rest) = line(i).split_at_mut(if i < rows { k } else { 0 });
            if i < rows {
                C::parts(numbers(i, 0, k), parts);
            }
            rest.fill(zero);
        });
        let across_k = inlined!(|word: usize| {
            let ((parts, rest), first) = (line(word).split_at_mut(rows * C::PARTS), word * C::PARTS);
            rest.fill(zero);
            if C::PARTS == 1 {
                return C::parts(numbers(0, word, rows), parts);
            }
            let (present, start, step) = (k - first, block.ptr_at(0, first), block.col_stride());
            let part =
                inlined!(|i: usize, p: usize| MaybeUninit::new(C::part(*start.offset(p as isize * step).add(i))));
            // Apart, so that the loop of whole words has no branch.
            if present >= C::PARTS {
                for (i, word) in parts.chunks_exact_mut(C::PARTS).enumerate() {
                    for (p, slot) in word.iter_mut().enumerate() {
                        *slot = part(i, p);
                    }
                }
            } else {
                for (index, slot) in parts.iter_mut().enumerate() {
                    *slot = if index % C::PARTS < present { part(index / C::PARTS, index % C::PARTS) } else { zero };
                }
            }
        });
        if is_row_major {
            each_line(lines, length, along_k)
        } else {
            each_line(lines, length, across_k)
        }
        MatRef::from_raw(target.at(0), all_rows, depth, layout, ld)
    }
}
