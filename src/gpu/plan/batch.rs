//! The plan of a strided batch: groups of members go up, are computed in one launch, and come down.
//!
//! A transfer carries whole members, so each is either finished or untouched. An input that all share goes up once.

use std::ops::Range;

use super::blocking::MOST_TURNS;
use super::ring::ALIGNMENT;
use super::schedule::Schedule;
use super::span::{Mask, Span, relocated};
use super::{Lane, Limits, Merge, Place, Plan, Planned, Transfer};
use crate::extension::Batch;
use crate::matrix::Scalar;
use crate::problem::{Piece, Problem, Product, chop};

/// A ring holds a group that travels, one that is computed, and the gap at its end.
const GROUPS_IN_RING: usize = 3;

/// How many members go together.
pub struct Groups {
    members: usize,
    transfer: usize,
}

/// How an operand reaches the GPU.
#[derive(Clone, Copy)]
enum Way {
    /// It is there, or it is empty, or it is a solve's output in the place of a second input.
    Stays,
    Once(Span),
    WithEachGroup(Span),
}

impl<T: Scalar> Batch<'_, T> {
    fn ways(&self, places: [Place; 3]) -> [Way; 3] {
        let views = self.first.operands();
        [0, 1, 2].map(|index| {
            let mask = match (&self.first, index) {
                (Problem::Triangular(t), 0) => Some(Mask::triangle(t.uplo, t.diag)),
                (Problem::Triangular(_), 1) => return Way::Stays,
                _ => None,
            };
            match places[index] {
                Place::Device => Way::Stays,
                _ if index < 2 && self.strides[index] == 0 => Way::Once(Span::of(views[index], mask)),
                _ => Way::WithEachGroup(Span::of(views[index], mask)),
            }
        })
    }
}

/// The bytes that each operand takes on the GPU.
fn room(ways: [Way; 3], members: usize) -> [usize; 3] {
    ways.map(|way| match way {
        Way::Stays => 0,
        Way::Once(span) => span.bytes().next_multiple_of(ALIGNMENT),
        Way::WithEachGroup(span) => GROUPS_IN_RING * (members * span.bytes()).next_multiple_of(ALIGNMENT),
    })
}

impl<T: Scalar> Planned for Batch<'_, T> {
    type Cut = Groups;

    fn cut(&self, places: [Place; 3], Limits { memory, tile, transfer }: Limits) -> Option<(Groups, usize)> {
        let ways = self.ways(places);
        let bytes = ways.map(|way| if let Way::Once(span) | Way::WithEachGroup(span) = way { span.bytes() } else { 0 });
        let largest = bytes.into_iter().max().filter(|&largest| largest <= transfer)?.max(1);
        // Sixteen groups leave little before the first kernel and after the last.
        let wanted = (self.len / 16).clamp((transfer / 4).div_ceil(largest), 4 * transfer / largest);
        let first = wanted.min(self.len).min(tile.unwrap_or(usize::MAX));
        let halved = |&members: &usize| Some(members / 2).filter(|half| half * MOST_TURNS >= self.len);
        std::iter::successors(Some(first), halved)
            .map(|members| (Groups { members, transfer }, room(ways, members).into_iter().sum()))
            .find(|&(_, bytes)| bytes <= memory)
    }

    fn plan(&self, places: [Place; 3], &Groups { members, transfer }: &Groups, mut scratch: u64) -> Plan<Self> {
        let (ways, operands) = (self.ways(places), self.operands());
        let (mut room, mut shared) = (room(ways, members), [0; 3]);
        for index in (0..2).filter(|&index| matches!(ways[index], Way::Once(_))) {
            shared[index] = scratch;
            scratch += std::mem::take(&mut room[index]) as u64;
        }
        let mut schedule = Schedule::new(scratch, [room[0] + room[1], room[2]], transfer);
        let (mut merge, is_solve) = (Merge::OVERWRITE, matches!(self.first, Problem::Triangular(_)));

        for group in chop(0..self.len, members) {
            let (mut views, mut strides) = (operands.map(|operand| operand.get(group.start)), self.strides);
            let mut downloads = None;
            for (index, way) in ways.into_iter().enumerate() {
                let (span, stride) = match way {
                    Way::Stays => continue,
                    Way::Once(span) | Way::WithEachGroup(span) => (span, self.strides[index]),
                };
                let all = span.members(group.clone(), stride);
                let (address, going_up) = match way {
                    Way::Once(_) => (shared[index], 0..usize::from(group.start == 0)),
                    _ if index < 2 => (schedule.landing_for(all), group.clone()),
                    _ if is_solve => (schedule.room_for(all, Lane::Up), group.clone()),
                    _ => (schedule.room_for(all, Lane::Main), 0..0),
                };
                schedule.send(transfers(span, stride, going_up, address, transfer).map(|it| it.1), places[index]);
                if index == 2 {
                    downloads = Some(transfers(span, stride, group.clone(), address, transfer));
                }
                views[index] = relocated(views[index], address);
                strides[index] = if stride == 0 { 0 } else { (span.run * span.runs) as isize };
            }
            if is_solve {
                (views[1], strides[1]) = (views[2], strides[2]);
            }
            // SAFETY: no other launch has those members, or that room until it has been downloaded.
            let mut first = unsafe { self.first.on(views) };
            if let (Problem::Product(Product { beta, .. }), true) = (&mut first, downloads.is_some()) {
                merge = Merge { precision: T::PRECISION, beta: std::mem::replace(beta, T::ZERO).into(), ..merge };
            }
            schedule.launch(Lane::Main, Self { first, strides, len: group.len() });
            schedule.end_step();
            if let Some(downloads) = downloads {
                schedule.fetch(downloads);
            }
        }
        schedule.finish(merge)
    }
}

/// Cuts the copy between some members like `first` and the GPU, where they lie end to end, into at most `most` bytes.
fn transfers(
    first: Span,
    stride: isize,
    members: Range<usize>,
    address: u64,
    most: usize,
) -> impl Iterator<Item = (Piece, Transfer)> {
    chop(members.clone(), most / first.bytes()).map(move |some| {
        let device = address + ((some.start - members.start) * first.bytes()) as u64;
        let host = first.members(some.clone(), stride);
        (Piece { rows: 0..1, cols: some }, Transfer { host, device, direct: false })
    })
}
