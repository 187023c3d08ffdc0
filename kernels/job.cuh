// How a product is divided among blocks. src/gpu/plan/waves.rs counts the jobs.
#pragma once

#include "arguments.cuh"

// Blocks that run together cover a patch about as tall as it is wide, whose operands they share in the L2 cache.
__device__ inline int2 in_bands(int tile, int down, int across) {
    constexpr int BAND = 12;
    const int band = tile / (BAND * across), within = tile % (BAND * across);
    const int height = min(BAND, down - band * BAND);
    return {band * BAND + within % height, within / height};
}

// The row and column of the tile with this number, where `stacked` tiles make a square of SIDE elements.
template <int SIDE> __device__ int2 place(const MultiplyArguments &args, int stacked, int tile) {
    const int across = (args.cols + SIDE - 1) / SIDE;
    if (args.part == Part::Whole) return in_bands(tile, (args.rows * stacked + SIDE - 1) / SIDE, across);

    // A triangle of squares is folded into a rectangle, each column with the one that complements it.
    const int even = 1 - across % 2;
    const int2 folded = in_bands(tile, (across + even) * stacked, (across + 1) / 2);
    const int r = folded.x / stacked, c = folded.y;
    const int far = r >= c + even ? r - even : across - 1 - r, near = r >= c + even ? c : across - even - c;
    const bool lower = args.part == Part::Lower;
    return {(lower ? far : near) * stacked + folded.x % stacked, lower ? near : far};
}

// TILE x TILE real numbers of the output, over all of k or a share of it.
struct Job {
    // The first element of the output.
    int row, col;
    // The tiles along k.
    int first_step, end_step;
    // Whether the whole tile has any, or a triangular L leaves it none.
    bool has_terms;
    // Negative unless the tile is in the tail.
    int shared_tile, share;
    const char *left, *right;

    __device__ Job(const MultiplyArguments &args, int index) {
        const int past = index - args.tail.whole_tiles, shares = past < 0 ? 1 : args.tail.shares;
        shared_tile = past < 0 ? -1 : past / shares;
        share = past < 0 ? 0 : past % shares;
        const int2 tile = place<TILE>(args, args.parts, past < 0 ? index : args.tail.whole_tiles + shared_tile);

        row = tile.x * (TILE / args.parts);
        col = tile.y * TILE;
        left = args.left.origin + tile.x * args.left.strip_bytes;
        right = args.right.origin + tile.y * args.right.strip_bytes;
        // A folded complex triangle can have tiles past its last row.
        const int end = row < args.rows ? (args.depth * args.parts + DEPTH - 1) / DEPTH : 0;
        const int first = args.triangular ? min(end, max(0, row + args.left_diagonal) * args.parts / DEPTH) : 0;
        has_terms = first < end;
        first_step = first + (end - first) * share / shares;
        end_step = first + (end - first) * (share + 1) / shares;
    }

    // Whether this step's tile of L holds zeros that stand for the other triangle.
    __device__ bool on_diagonal(const MultiplyArguments &args, int step) const {
        return args.triangular && step * DEPTH < (row + args.left_diagonal) * args.parts + TILE;
    }
};
