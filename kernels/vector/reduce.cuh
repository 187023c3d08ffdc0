// The reductions of Level 1. Each block leaves a partial result, and a second launch of one block merges those.
//
// A reduction is a state that starts from its default value, takes in elements, adds to another, and gives the result.
#pragma once

#include "arguments.cuh"

namespace vector {

// The room for a state in shared memory and in scratch.
constexpr int STATE_BYTES = 24;

template <class R> __device__ void each_part(R x, auto visit) { visit(x); }
template <class R> __device__ void each_part(Complex<R> x, auto visit) { visit(x.re), visit(x.im); }

template <class R> __device__ R abs1(R x) { return fabs(x); }
template <class R> __device__ R abs1(Complex<R> x) { return fabs(x.re) + fabs(x.im); }

template <class T> __device__ void give(const ReduceArguments &args, T value) {
    *reinterpret_cast<T *>(args.result) = value;
}

template <class T> struct Dot {
    static constexpr bool PAIRS = true;
    T sum{};

    __device__ void take(int64_t, T x, T y) { sum = sum + x * y; }
    __device__ void add(Dot other) { sum = sum + other.sum; }
    __device__ void conclude(const ReduceArguments &args) const { give(args, Element<T>::from(args.start) + sum); }
};

struct WideDot : Dot<double> {
    __device__ void conclude(const ReduceArguments &args) const {
        if (args.reduction == Reduction::WideDot) give(args, sum);
        else give(args, float(args.start.re + sum));
    }
};

template <class T> struct AbsoluteSum : Dot<typename Element<T>::Real> {
    static constexpr bool PAIRS = false;

    __device__ void take(int64_t, T x, T) { this->sum += abs1(x); }
};

// The square of any float is an ordinary double.
template <class T, class R = Element<T>::Real> struct Norm : Dot<double> {
    static constexpr bool PAIRS = false;

    __device__ void take(int64_t, T x, T) {
        each_part(x, [&](double part) { sum += part * part; });
    }
    __device__ void conclude(const ReduceArguments &args) const { give(args, float(sqrt(sum))); }
};

// Blue's method: parts whose squares would leave the range are scaled, and summed apart. A NaN counts as middling.
template <class T> struct Norm<T, double> {
    static constexpr bool PAIRS = false;
    static constexpr double UP = 0x1p563, DOWN = 0x1p-544;
    double small = 0, middling = 0, large = 0;

    __device__ void take(int64_t, T x, T) {
        each_part(x, [&](double part) {
            const bool is_small = fabs(part) < 0x1p-511, is_large = fabs(part) > 0x1p480;
            part *= is_small ? UP : is_large ? DOWN : 1;
            if (is_small) small += part * part;
            if (is_large) large += part * part;
            if (!is_small && !is_large) middling += part * part;
        });
    }
    __device__ void add(Norm other) { small += other.small, middling += other.middling, large += other.large; }
    __device__ void conclude(const ReduceArguments &args) const {
        if (large != 0) give(args, sqrt(large + middling * DOWN * DOWN) * (1 / DOWN));
        else if (middling != 0) give(args, sqrt(middling + small * (1 / UP) * (1 / UP)));
        else give(args, sqrt(small) * (1 / UP));
    }
};

template <class T> struct FirstGreatest {
    static constexpr bool PAIRS = false;
    int64_t index = 0;
    Element<T>::Real size = -1;

    // A thread's indices rise. A leading NaN wins, and a later one fails the comparison.
    __device__ void take(int64_t i, T x, T) {
        const auto next = abs1(x);
        if (next > size) index = i, size = next;
        if (isnan(next) && i == 0) size = INFINITY;
    }
    __device__ void add(FirstGreatest other) {
        if (other.size > size || (other.size == size && other.index < index)) *this = other;
    }
    __device__ void conclude(const ReduceArguments &args) const { give(args, index); }
};

// The sum over a warp's lanes, in the first of them.
template <class State> __device__ State warp_total(State state) {
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) {
        unsigned words[sizeof(State) / 4];
        memcpy(words, &state, sizeof words);
        for (unsigned &word : words) word = __shfl_down_sync(~0u, word, distance);
        State other;
        memcpy(&other, words, sizeof words);
        state.add(other);
    }
    return state;
}

template <class T, class State> __device__ void reduce_to(const ReduceArguments &args, void *shared) {
    static_assert(sizeof(State) <= STATE_BYTES);
    State state;
    State *const partials = reinterpret_cast<State *>(args.partials), *const warps = static_cast<State *>(shared);
    const int threads = blockDim.x;
    if (args.merges) {
        if (threadIdx.x < args.len) state = partials[threadIdx.x];
    } else {
        constexpr int COUNT = State::PAIRS ? BATCH<T> : 2 * BATCH<T>;
        const int64_t span = threads * COUNT;
        for (int64_t first = blockIdx.x * span + threadIdx.x; first < args.len; first += gridDim.x * span) {
            const Window window({0, args.len}, first);
            const T *x_place = args.x.at<T>(first), *y_place = args.y.at<T>(first);
            T x[COUNT]{}, y[COUNT]{};
#pragma unroll
            for (int n = 0; n < COUNT; n++, x_place += threads * args.x.stride, y_place += threads * args.y.stride) {
                if (window.has(n * threads)) x[n] = *x_place;
                if (window.has(n * threads) && State::PAIRS) y[n] = *y_place;
            }
            // Zeros past the end change no reduction: they come after the last element, and tie at best.
#pragma unroll
            for (int n = 0; n < COUNT; n++) {
                state.take(first + n * threads, conjugate_if(x[n], State::PAIRS && args.x.conjugate),
                           conjugate_if(y[n], args.y.conjugate));
            }
        }
    }
    state = warp_total(state);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = state;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    state = warp_total(threadIdx.x < threads / 32 ? warps[threadIdx.x] : State{});
    if (threadIdx.x > 0) return;
    if (gridDim.x == 1) state.conclude(args);
    else partials[blockIdx.x] = state;
}

template <class T> __device__ void reduce(const ReduceArguments &args) {
    __shared__ uint64_t shared[MOST_THREADS / 32 * STATE_BYTES / 8];
    switch (args.reduction) {
    case Reduction::Dot: return reduce_to<T, Dot<T>>(args, shared);
    case Reduction::Norm: return reduce_to<T, Norm<T>>(args, shared);
    case Reduction::AbsoluteSum: return reduce_to<T, AbsoluteSum<T>>(args, shared);
    case Reduction::FirstGreatest: return reduce_to<T, FirstGreatest<T>>(args, shared);
    default:
        if constexpr (sizeof(T) == sizeof(float)) reduce_to<T, WideDot>(args, shared);
    }
}

} // namespace vector
