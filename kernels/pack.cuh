// Packs a matrix of any structure, strides and conjugation into the real tiles that a product reads.
//
// A complex product becomes a real one of twice the rows and twice the depth:
//
//     | c.re |   | a.re  -a.im | | b.re |
//     | c.im | = | a.im   a.re | | b.im |
#pragma once

#include "number.cuh"

constexpr int PACK_THREADS = 256;

// A tile on its way through shared memory. The odd pitch keeps both directions free of bank conflicts.
template <class Real> using Staged = Real[TILE][DEPTH + 1];

// Element (i, k) of the whole matrix. Only what is stored is read.
template <class T> __device__ T complete(const PackArguments &args, int i, int k) {
    const Structure s = args.structure;
    const bool hermitian = s == Structure::HermitianLower;
    const bool mirrored = (hermitian || s == Structure::SymmetricLower) && k > i;
    const bool stored = s == Structure::Upper           ? k >= i
                        : s == Structure::UnitUpper     ? k > i
                        : s == Structure::StrictlyLower ? k < i
                                                        : true;
    const T x = stored ? args.source.at<T>(mirrored ? k : i, mirrored ? i : k) : one_if<T>(s == Structure::UnitUpper && k == i);
    return real_if(conjugate_if(x, bool(args.conjugate) != (hermitian && mirrored)), hermitian && k == i);
}

// Reads this block's tile, with zeros past the edges. One element covers HEIGHT rows of it.
template <class T, int HEIGHT>
__device__ void stage(const PackArguments &args, Staged<typename Element<T>::Real> &tile) {
    constexpr int ROWS = TILE / HEIGHT, COLS = DEPTH / Element<T>::PARTS, EACH = ROWS * COLS / PACK_THREADS;
    const int first_row = blockIdx.y * ROWS, first_k = blockIdx.x * COLS;
    const bool general = args.structure == Structure::General;
    const bool mirrored = (args.structure == Structure::SymmetricLower || args.structure == Structure::HermitianLower) &&
                          args.first_k + first_k >= first_row + ROWS / 2;

    // Neighbouring threads read neighbours in memory.
    const bool down = (llabs(args.source.row_stride) == 1) != mirrored;
    const int i0 = down ? threadIdx.x % ROWS : threadIdx.x / COLS, di = down ? 0 : PACK_THREADS / COLS;
    const int k0 = down ? threadIdx.x / ROWS : threadIdx.x % COLS, dk = down ? PACK_THREADS / ROWS : 0;

    // All the loads are in flight before the first is used.
    T values[EACH];
    const auto load = [&](auto element) {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int i = first_row + i0 + n * di, k = first_k + k0 + n * dk;
            values[n] = i < args.rows && k < args.depth ? element(i, args.first_k + k) : T{};
        }
    };
    if (general) {
        load([&](int i, int k) { return conjugate_if(args.source.at<T>(i, k), args.conjugate); });
    } else {
        load([&](int i, int k) { return complete<T>(args, i, k); });
    }

#pragma unroll
    for (int n = 0; n < EACH; n++) {
        const int i = (i0 + n * di) * HEIGHT, k = (k0 + n * dk) * Element<T>::PARTS;
        if constexpr (Element<T>::PARTS == 1) {
            tile[i][k] = values[n];
        } else if constexpr (HEIGHT == 1) {
            tile[i][k] = values[n].re;
            tile[i][k + 1] = values[n].im;
        } else {
            tile[i][k] = tile[i + 1][k + 1] = values[n].re;
            tile[i][k + 1] = -values[n].im;
            tile[i + 1][k] = values[n].im;
        }
    }
}

// One block packs one tile: x runs along k, and y over the strips.
template <class Format, class T> __device__ void pack(const PackArguments &args) {
    __shared__ Staged<typename Format::Real> tile;
    if (args.arrivals && blockIdx.x + blockIdx.y == 0) {
        for (int n = threadIdx.x; n < ARRIVALS; n += PACK_THREADS) args.arrivals[n] = 0;
    }
    if (Element<T>::PARTS == 2 && args.role == Role::Left) {
        stage<T, Element<T>::PARTS>(args, tile);
    } else {
        stage<T, 1>(args, tile);
    }
    __syncthreads();
    char *strip = args.packed.origin + blockIdx.y * args.packed.strip_bytes;
    Format::write(tile, args.role, strip + int64_t(blockIdx.x) * Format::BYTES);
}

#define PACK_KERNEL(name, Format, T)                                                                                   \
    extern "C" __global__ void __launch_bounds__(PACK_THREADS) name(const PackArguments args) { pack<Format, T>(args); }
