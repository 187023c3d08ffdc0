// x = op(A)^-1 x by substitution, for dense, banded and packed columns.
//
// Positions count the unknowns in the order of their solution. A block has one stage of them: it subtracts the earlier
// stages as they arrive, and then one warp solves its triangle. Blocks draw their stages as tickets, so each waits only
// for blocks that have started. The first word of the mail counts the tickets. In the others an unknown travels 32 bits
// at a time, each piece with a mark, so that one load both waits for it and fetches it.
#pragma once

#include "product.cuh"

namespace vector {

// The unknowns of a stage. Their triangle must fit shared memory.
template <class T> constexpr int STAGE = sizeof(T) == 16 ? 32 : 64;

template <class T> struct Mail {
    static constexpr int WORDS = sizeof(T) / 4;
    volatile uint64_t *words;

    __device__ Mail(const SolveArguments &args, int64_t position)
        : words(args.mail + 1 + (position - args.first) * WORDS) {}

    __device__ void post(T value) const {
        unsigned pieces[WORDS];
        memcpy(pieces, &value, sizeof value);
        for (int n = 0; n < WORDS; n++) words[n] = uint64_t(1) << 32 | pieces[n];
    }

    __device__ T await(unsigned nanoseconds) const {
        uint64_t marked[WORDS];
        while (true) {
            bool has_arrived = true;
            for (int n = 0; n < WORDS; n++) marked[n] = words[n];
            for (const uint64_t word : marked) has_arrived &= word != 0;
            if (has_arrived) break;
            if (nanoseconds > 0) __nanosleep(nanoseconds);
        }
        unsigned pieces[WORDS];
        for (int n = 0; n < WORDS; n++) pieces[n] = marked[n];
        T value;
        memcpy(&value, pieces, sizeof value);
        return value;
    }
};

// Solves a stage's triangle in one warp. Lane l holds the unknowns l, l + 32 and so on, before their division.
template <class T, int SLOTS, int UNROLL>
__device__ void substitute(T (&held)[SLOTS], const T (*triangle)[STAGE<T> + 1], int count, int width, auto divided) {
    const int lane = threadIdx.x;
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
#pragma unroll 1
        for (int first = 32 * slot; first < min(count, 32 * slot + 32); first += UNROLL) {
#pragma unroll
            for (int k = first; k < first + UNROLL; k++) {
                const T solved = from_lane(divided(slot, held[slot]), k);
#pragma unroll
                for (int below = slot; below < SLOTS; below++) {
                    const int row = 32 * below + lane;
                    const T factor = triangle[k][row];
                    if (unsigned(row - k - 1) < width) held[below] = held[below] - factor * solved;
                }
            }
        }
        held[slot] = divided(slot, held[slot]);
    }
}

template <class T> __device__ void solve(const SolveArguments &args) {
    constexpr int SIZE = STAGE<T>, SLOTS = SIZE / 32, TEAM = THREADS / SIZE, COUNT = SIZE / TEAM;
    __shared__ T triangle[SIZE][SIZE + 1], arrived[2][SIZE], sums[TEAM][SIZE];
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = args.mail ? atomicAdd(reinterpret_cast<unsigned *>(args.mail), 1) : 0;
    __syncthreads();

    const Columns &a = args.a;
    const int64_t order = a.rows, width = a.below + a.above, own = args.first + int64_t(ticket) * SIZE;
    const auto index = [&](int64_t position) { return args.backward ? order - 1 - position : position; };
    const Seat seat(SIZE == 64 ? 6 : 5, args.transposed);
    const int64_t position = own + seat.output;
    const Range earlier = position < order ? Range{position - width, position} : Range{};

    // Loads this thread's elements under the stage that starts at `start`, and says which there are.
    T elements[COUNT];
    const auto fetch = [&](int64_t start) {
        const int64_t i = index(position), k = index(start + seat.member), by = args.backward ? -TEAM : TEAM;
        Walk<T> walk = args.transposed ? Walk<T>::down(a, k, i, by) : Walk<T>::across(a, i, k, by);
        const Window window(earlier, start + seat.member);
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            const T *const place = walk.next();
            elements[n] = window.has(n * TEAM) ? *place : T{};
        }
        return window;
    };

    // This solves A conj(x) = conj(b) for a conjugated A, so the elements are used as they are stored.
    T held[SLOTS]{}, pivots[SLOTS];
    bool is_plain = true;
    fetch(own);
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        const int64_t i = index(own + 32 * slot + threadIdx.x);
        const bool exists = threadIdx.x < 32 && 0 <= i && i < order;
        if (exists) held[slot] = conjugate_if(*args.x.at<T>(i), a.conjugate);
        pivots[slot] = exists && !args.unit ? *a.at<T>(i, i) : T{1};
        is_plain &= has_safe_reciprocal(pivots[slot]);
    }
    is_plain = __all_sync(~0u, is_plain);
    if (is_plain && threadIdx.x < 32 && !args.unit) {
        for (T &pivot : pivots) pivot = T{1} / pivot;
    }
#pragma unroll
    for (int n = 0; n < COUNT; n++) triangle[seat.member + n * TEAM][seat.output] = elements[n];

    T sum{};
    for (int64_t start = max(own - width, int64_t(0)) / SIZE * SIZE; start < own; start += SIZE) {
        const Window window = fetch(start);
        T *const x = arrived[start / SIZE & 1];
        if (const int64_t at = start + threadIdx.x; threadIdx.x < SIZE) {
            // Blocks whose turn is far off keep out of the way of the next one.
            const unsigned pause = min((own - start) / SIZE - 1, int64_t(8)) * 128;
            x[threadIdx.x] = at < args.first ? conjugate_if(*args.x.at<T>(index(at)), a.conjugate)
                                             : Mail<T>(args, at).await(pause);
        }
        __syncthreads();
        T halves[2]{};
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            if (window.has(n * TEAM)) halves[n % 2] = halves[n % 2] + elements[n] * x[seat.member + n * TEAM];
        }
        sum = sum + (halves[0] + halves[1]);
    }
    sums[seat.member][seat.output] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;

#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        for (const auto &of_member : sums) held[slot] = held[slot] - of_member[32 * slot + threadIdx.x];
    }
    const int count = min(order - own, int64_t(SIZE)), reach = min(width, int64_t(SIZE));
    // Multiplying a complex number by one would turn an infinity into a NaN.
    const bool keeps = Element<T>::PARTS == 2 && args.unit;
    if (is_plain) {
        substitute<T, SLOTS, 16>(held, triangle, count, reach,
                                 [&](int slot, T value) { return keeps ? value : value * pivots[slot]; });
    } else {
        substitute<T, SLOTS, 1>(held, triangle, count, reach,
                                [&](int slot, T value) { return divide(value, pivots[slot]); });
    }
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        const int64_t at = own + 32 * slot + threadIdx.x;
        if (at < order && args.mail) Mail<T>(args, at).post(held[slot]);
    }
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        const int64_t at = own + 32 * slot + threadIdx.x;
        if (at < order) store(args.x.at<T>(index(at)), conjugate_if(held[slot], a.conjugate));
    }
}

} // namespace vector
