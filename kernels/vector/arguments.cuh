// What the host passes to each kernel of Levels 1 and 2. src/gpu/vector/arguments.rs declares and explains the same.
#pragma once

#include "../number.cuh"

namespace vector {

constexpr int THREADS = 256;
constexpr int MOST_THREADS = 1024;

// Elements that a thread loads from one operand before it uses any, to cover the memory's latency.
template <class T> constexpr int BATCH = 32 / sizeof(T);

template <class T> __device__ void store(T *place, T value) { *place = value; }

__device__ inline float2 pair_of(Complex<float> z) { return {z.re, z.im}; }
__device__ inline double2 pair_of(Complex<double> z) { return {z.re, z.im}; }

// A complex number is stored in one access wherever its address allows.
template <class R> __device__ void store(Complex<R> *place, Complex<R> value) {
    using Pair = decltype(pair_of(value));
    if (uintptr_t(place) % sizeof(Pair) == 0) __stwb(reinterpret_cast<Pair *>(place), pair_of(value));
    else *place = value;
}

struct Strided {
    char *origin;
    int64_t stride;
    bool conjugate;

    template <class T> __device__ T *at(int64_t i) const { return reinterpret_cast<T *>(origin) + i * stride; }
    template <class T> __device__ T get(int64_t i) const { return conjugate_if(*at<T>(i), conjugate); }
};

struct Range {
    int64_t start, end;

    __device__ bool empty() const { return start >= end; }
    __device__ Range operator&(Range other) const { return {max(start, other.start), min(end, other.end)}; }
};

// Piece `index` of those that are `size` long.
__device__ inline Range piece(int64_t index, int64_t size) { return {index * size, (index + 1) * size}; }

struct Columns {
    char *origin;
    int64_t step, curve, rows, cols, below, above;
    bool conjugate;

    template <class T> __device__ T *at(int64_t i, int64_t j) const {
        return reinterpret_cast<T *>(origin) + i + j * step + curve * (j * (j + 1) >> 1);
    }
    // The rows in which any of the columns has an element, and the other way round.
    __device__ Range rows_of(Range j) const { return Range{j.start - above, j.end + below} & Range{0, rows}; }
    __device__ Range cols_of(Range i) const { return Range{i.start - below, i.end + above} & Range{0, cols}; }
};

// Steps along a row, several columns at a time, or down a column.
template <class T> struct Walk {
    T *place;
    int64_t step, bend;

    static __device__ Walk across(const Columns &a, int64_t i, int64_t j, int64_t by) {
        return {a.at<T>(i, j), by * a.step + a.curve * (by * j + (by * (by + 1) >> 1)), a.curve * by * by};
    }
    static __device__ Walk down(const Columns &a, int64_t i, int64_t j, int64_t by) { return {a.at<T>(i, j), by, 0}; }

    __device__ T *next() {
        T *const here = place;
        place += step, step += bend;
        return here;
    }
};

// Which of the indices from `first` on lie in a range, at the cost of one 32-bit comparison. It sees 2^31 - 1 ahead.
class Window {
    unsigned place, count;

  public:
    Window() = default;
    __device__ Window(Range range, int64_t first) {
        const auto offset = [&](int64_t index) { return int(min(max(index - first, int64_t(0)), int64_t(INT32_MAX))); };
        place = -offset(range.start);
        count = max(offset(range.end) - offset(range.start), 0);
    }
    __device__ bool has(int offset) const { return place + offset < count; }
    __device__ void advance(int by) { place += by; }
};

enum class Map : uint8_t { Axpy, Scale, ScaleParts, Copy, Swap, Transform };

struct MapArguments {
    Strided x, y;
    int64_t len;
    double factors[4];
    const char *rotation;
    Map map;
    bool in_turn;
};

enum class Reduction : uint8_t { Dot, WideDot, RoundedWideDot, Norm, AbsoluteSum, FirstGreatest };

struct ReduceArguments {
    Strided x, y;
    int64_t len;
    Scalar start;
    char *partials, *result;
    Reduction reduction;
    bool merges;
};

struct GivensArguments {
    char *places[4];
    double y;
    bool modified;
};

enum class Form : uint8_t { Straight, Transposed, Symmetric, Hermitian };

struct ProductArguments {
    Columns a;
    Strided x, y;
    Scalar alpha, beta;
    char *partials, *mirrored_partials;
    int64_t slice;
    int log_height, in_step;
    Form form;
    bool prefetches;
};

struct UpdateArguments {
    Columns a;
    Strided x, y;
    Scalar alpha;
    unsigned row_tiles;
    int log_height;
    bool rank_two, hermitian;
};

struct SolveArguments {
    Columns a;
    Strided x;
    int64_t first;
    uint64_t *mail;
    bool transposed, backward, unit;
};

} // namespace vector
