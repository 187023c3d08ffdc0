// A += alpha x y^T, and for rank two also its mirror image, on dense or packed columns.
//
// A block has 2^log_height rows, and each thread a batch of elements from one of them.
#pragma once

#include "product.cuh"

namespace vector {

template <class T> __device__ void update(const UpdateArguments &args) {
    constexpr int COUNT = sizeof(T) == 16 ? 4 : 8, LEAST_HEIGHT = 4;
    // What each of the block's columns multiplies: the row's element of x, and for rank two that of y.
    __shared__ T factors[2][THREADS / LEAST_HEIGHT * COUNT];
    const Seat seat(args.log_height, false);
    const Range rows = piece(blockIdx.x % args.row_tiles, 1 << args.log_height);
    const Range cols = piece(blockIdx.x / args.row_tiles, COUNT * seat.team);
    if ((args.a.cols_of(rows) & cols).empty()) return;

    const int64_t i = rows.start + seat.output, first = cols.start + seat.member;
    const bool exists = i < args.a.rows;
    const Window window(exists ? args.a.cols_of({i, i + 1}) : Range{}, first);
    T elements[COUNT];
    const auto each_element = [&](auto visit) {
        Walk<T> walk = Walk<T>::across(args.a, i, first, seat.team);
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            T *const place = walk.next();
            visit(elements[n], place, n * seat.team);
        }
    };
    each_element([&](T &element, T *place, int offset) { element = window.has(offset) ? *place : T{}; });
    const T x = exists ? args.x.get<T>(i) : T{};
    const T y = exists && args.rank_two ? conjugate_if(args.y.get<T>(i), args.hermitian) : T{};
    const T alpha = Element<T>::from(args.alpha);
#pragma unroll 1
    for (int n = threadIdx.x; n < COUNT * seat.team && cols.start + n < args.a.cols; n += THREADS) {
        const T of_y = args.y.get<T>(cols.start + n), of_x = args.rank_two ? args.x.get<T>(cols.start + n) : T{};
        factors[0][n] = alpha * of_y;
        factors[1][n] = conjugate_if(alpha * of_x, args.hermitian);
    }
    __syncthreads();
    const Window diagonal(args.hermitian ? Range{i, i + 1} : Range{}, first);
    each_element([&](T &element, T *place, int offset) {
        if (!window.has(offset)) return;
        element = element + x * factors[0][seat.member + offset];
        if (args.rank_two) element = element + y * factors[1][seat.member + offset];
        store(place, real_if(element, diagonal.has(offset)));
    });
}

} // namespace vector
