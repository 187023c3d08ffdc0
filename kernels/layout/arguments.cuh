// What the host passes to the copies and the fills. src/tensor/{plane,fill}.rs and src/gpu/arrange.rs declare the same.
#pragma once

#include <stdint.h>

constexpr int LAYOUT_THREADS = 256;

// Where each index along a side of a matrix lies: its digits in the sizes of the modes, each times a stride.
struct Axis {
    uint64_t len, outer_stride, inner_modes;
    struct {
        uint64_t size, stride;
    } modes[8];

    __device__ uint64_t at(uint64_t index) const {
        uint64_t offset = 0;
#pragma unroll 1
        for (int m = 0; m < int(inner_modes); m++) {
            const uint64_t rest = index / modes[m].size;
            offset += (index - rest * modes[m].size) * modes[m].stride;
            index = rest;
        }
        return offset + index * outer_stride;
    }
};

// Element (i, j) lies axes[0].at(i) + axes[1].at(j) elements past the start.
struct Plane {
    char *start;
    Axis axes[2];

    template <class T> __device__ T &at(uint64_t i, uint64_t j) const {
        return reinterpret_cast<T *>(start)[axes[0].at(i) + axes[1].at(j)];
    }
};

// How threads cover a plane: neighbours go along this axis, and `bits` says how many do (a fill) or do not (a copy).
struct Sweep {
    int32_t axis, bits;
};

// The source, then the target.
struct CopyArguments {
    Plane planes[2];
    Sweep sweeps[2];
    int64_t only_diagonal;
};

enum class Rule : int64_t { Constant, OffDiagonal, OnlyDiagonal, Linear, Sequential, Uniform, Gaussian };

using RoundKeys = uint32_t[10][2];

struct Recipe {
    Rule rule;
    // The constant, repeated.
    unsigned char bytes[16];
    // The start, and the steps down and across, each with two parts.
    double terms[3][2];
    RoundKeys keys;
    double shift, spread, most, grid, step;
};

struct FillArguments {
    Plane plane;
    Recipe recipe;
    Sweep sweep;
    // The blocks along a line, and the squares that a thread writes.
    uint32_t chunks, steps;
    // The elements from one of them to the next, if that is even and always the same and their pairs are neighbours.
    uint64_t advance;
};

static_assert(sizeof(CopyArguments) == 648 && sizeof(FillArguments) == 528);
