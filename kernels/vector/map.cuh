// The elementwise routines of Level 1.
#pragma once

#include "arguments.cuh"

namespace vector {

enum Access { Unused = 0, Read = 1, Written = 2, Updated = 3 };

// Applies `step` to each pair of elements. A block takes THREADS x BATCH neighbours.
template <class T, Access X, Access Y> __device__ void each_pair(const MapArguments &args, auto step) {
    const auto fetch = [&](int64_t i, T &x, T &y) {
        if (X & Read) x = *args.x.at<T>(i);
        if (Y & Read) y = *args.y.at<T>(i);
    };
    const auto apply = [&](int64_t i, T x, T y) {
        if (X == Read) x = conjugate_if(x, args.x.conjugate);
        step(x, y);
        if (X & Written) store(args.x.at<T>(i), x);
        if (Y & Written) store(args.y.at<T>(i), y);
    };
    T x[BATCH<T>]{}, y[BATCH<T>]{};
    const int64_t base = int64_t(blockIdx.x) * (THREADS * BATCH<T>), first = base + threadIdx.x;
    if (args.in_turn) {
#pragma unroll 1
        for (int64_t i = 0; i < args.len; i++) fetch(i, x[0], y[0]), apply(i, x[0], y[0]);
        return;
    }
    const Window window({0, args.len}, first);
#pragma unroll
    for (int n = 0; n < BATCH<T>; n++) {
        if (window.has(n * THREADS)) fetch(first + n * THREADS, x[n], y[n]);
    }
#pragma unroll
    for (int n = 0; n < BATCH<T>; n++) {
        if (window.has(n * THREADS)) apply(first + n * THREADS, x[n], y[n]);
    }
}

template <class T> __device__ void transform(const MapArguments &args) {
    using R = Element<T>::Real;
    R h11 = args.factors[0], h21 = args.factors[1], h12 = args.factors[2], h22 = args.factors[3];
    if (const R *h = reinterpret_cast<const R *>(args.rotation)) {
        // The flag says which entries are implied.
        const R flag = h[0];
        if (flag == -2) return;
        h11 = flag == 0 ? 1 : h[1], h22 = flag == 0 ? 1 : h[4];
        h21 = flag <= 0 ? h[2] : -1, h12 = flag <= 0 ? h[3] : 1;
    }
    each_pair<T, Updated, Updated>(args, [&](T &x, T &y) {
        const T top = x * h11 + y * h12;
        y = x * h21 + y * h22, x = top;
    });
}

template <class T> __device__ void map(const MapArguments &args) {
    const T alpha = Element<T>::from({args.factors[0], args.factors[1]});
    const typename Element<T>::Real factor = args.factors[0];
    switch (args.map) {
    case Map::Axpy: return each_pair<T, Read, Updated>(args, [&](T &x, T &y) { y = y + alpha * x; });
    case Map::Scale:
        if constexpr (Element<T>::PARTS == 2) each_pair<T, Updated, Unused>(args, [&](T &x, T &) { x = alpha * x; });
        return;
    case Map::ScaleParts: return each_pair<T, Updated, Unused>(args, [&](T &x, T &) { x = x * factor; });
    case Map::Copy: return each_pair<T, Read, Written>(args, [](T &x, T &y) { y = x; });
    case Map::Swap:
        return each_pair<T, Updated, Updated>(args, [](T &x, T &y) {
            const T old = x;
            x = y, y = old;
        });
    case Map::Transform: return transform<T>(args);
    }
}

} // namespace vector
