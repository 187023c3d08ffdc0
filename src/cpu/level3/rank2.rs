//! A shallow rank-2k update, whose time goes to C: both terms are summed in one pass over it.
//!
//! The factors are read where they lie, or copied side by side. The team has a say in that only where both ways give
//! the same bits.

use super::direct::{self, Direct};
use super::factor::{Factor, Packing};
use super::form::{Form, Shape};
use super::job::{Job, is_absorbable};
use super::kernels::Kernels;
use super::machine::l2_bytes;
use super::product::{in_form, spread};
use crate::cpu::lanes::Strided;
use crate::cpu::level1::map;
use crate::cpu::scratch::Mapping;
use crate::cpu::split::part;
use crate::matrix::{Layout, MatRef, Scalar};
use crate::threads;

/// The most that the copies may take.
const MOST_BYTES: usize = 6 << 20;

/// Computes an upright job, with the team that `team_for` gives to its cycles. Returns whether it could.
///
/// # Safety
/// C must be as [`Job`] says.
#[inline(never)]
pub unsafe fn in_one_pass<T: Scalar>(
    job: &Job<'_, T>,
    kernels: &Kernels<T>,
    team_for: impl FnOnce(usize) -> usize,
) -> bool {
    let (geometry, (n, _, k), absorbs_alpha) = (&kernels.geometry, job.size(), has_two_alphas(job));
    let ld = spread(n, geometry);
    let bytes = 3 * ld * k * size_of::<T>();
    if bytes > MOST_BYTES || (absorbs_alpha && !is_absorbable(job.alpha)) {
        return false;
    }
    let team = team_for(Shape::of(job).cycles(geometry));
    if stays_in_place(job, team) {
        // SAFETY: the caller's promise.
        unsafe { in_form(job, kernels, Form::PLAIN, None, team) };
        return true;
    }
    let Some(scratch) = Mapping::take(bytes) else { return false };
    // SAFETY: the caller's promise, and the scratch holds the copies.
    unsafe {
        let [a, b] = copy_factors(job, kernels, &scratch, ld, team);
        let joined = &Job { a, b, alpha: if absorbs_alpha { T::ONE } else { job.alpha }, rank2: false, ..*job };
        if direct::is_possible(joined, geometry) {
            Direct::new(joined).run();
        } else {
            in_form(joined, kernels, Form::PLAIN, None, team);
        }
    }
    true
}

/// Whether the tiles can sum both terms from the factors themselves, and these are near enough for that.
#[inline(always)]
pub fn stays_in_place<T: Scalar>(job: &Job<'_, T>, team: usize) -> bool {
    let (shape @ Shape { n, k, .. }, second) = (Shape::of(job), job.second_term());
    // Each member reads only the rows that meet its cell. But conjugating a copy could change the sign of a zero.
    let parts = if job.a.view.is_conjugated() || second.a.view.is_conjugated() { 1 } else { team.isqrt() };
    [shape.a, shape.b].iter().all(|factor| factor.down && !factor.is_aliased)
        && !has_two_alphas(job)
        && 2 * n * k * size_of::<T>() <= parts * l2_bytes() / 8
}

#[inline(always)]
fn has_two_alphas<T: Scalar>(job: &Job<'_, T>) -> bool {
    job.is_hermitian() && job.alpha.im() != T::Real::ZERO
}

/// `α A Bᴴ + ᾱ B Aᴴ` is `[αA B] [B αA]ᴴ`, and both of these factors are parts of `[αA B αA]`. A real α is left out.
///
/// # Safety
/// The scratch must hold three matrices of k columns, `ld` apart.
#[inline(always)]
unsafe fn copy_factors<'s, T: Scalar>(
    job: &Job<'_, T>,
    kernels: &Kernels<T>,
    scratch: &'s Mapping,
    ld: usize,
    team: usize,
) -> [Factor<'s, T>; 2] {
    let (geometry, (n, _, k)) = (&kernels.geometry, job.size());
    let (copy, team) = (|i: usize| scratch.start().cast::<T>().wrapping_add(i * ld * k), team.min(geometry.vectors(n)));
    // Alone, the caller would have to win back every line that the team read in the last call.
    threads::each_member(team, &|member| {
        let rows = part(&(0..n), geometry.lanes, team, member);
        let (width, col) = (geometry.padded(rows.len()), ld as isize);
        let own = [0, 1, 2].map(|i| Packing { kernels, start: copy(i).wrapping_add(rows.start), width, col, panel: 0 });
        // SAFETY: the caller's promise. The members' rows are disjoint, and only what was written is read.
        unsafe {
            own[0].copy(job.a.view, rows.clone(), 0..k);
            own[1].copy(job.second_term().a.view, rows.clone(), 0..k);
            if has_two_alphas(job) {
                for column in (0..k).map(|p| Strided::contiguous(own[0].start.add(p * ld))) {
                    map::scale(rows.len(), column, column, job.alpha);
                }
            }
            own[2].copy(MatRef::from_raw(own[0].start, rows.len(), k, Layout::ColMajor, ld), 0..rows.len(), 0..k);
        }
    });
    // SAFETY: the copies are complete.
    let pair = |first: usize| unsafe { MatRef::from_raw(copy(first), n, 2 * k, Layout::ColMajor, ld) };
    [pair(0), pair(1).conjugated_if(job.is_hermitian())].map(Factor::general)
}
