// Moves the tiles of several members between memories. All of a block's threads take part, each next to its neighbour,
// however small the members are.
#pragma once

#include "../number.cuh"
#include "arguments.cuh"

extern __shared__ __align__(16) char room[];

// The columns that a thread holds, within its share of the registers.
template <class T> constexpr int HELD_COLS = sizeof(T) == 16 ? 2 : 4;

// A matrix in shared memory. The strides are in bytes, and may be negative.
template <class T> struct Held {
    struct alignas(sizeof(T)) Aligned {
        T value;
    };
    int start, row_stride, col_stride;

    __device__ Held(const Members &x, int member)
        : start(x.offset + member * x.size), row_stride(x.down ? sizeof(T) : x.pitch),
          col_stride(x.down ? x.pitch : sizeof(T)) {}

    __device__ Aligned &slot(int i, int j) const {
        return *reinterpret_cast<Aligned *>(room + (start + i * row_stride + j * col_stride));
    }
    __device__ T get(int i, int j) const { return Aligned(slot(i, j)).value; }
    __device__ void set(int i, int j, T value) const { slot(i, j) = {value}; }
};

// The indices `first` to `first + count`.
struct Stretch {
    int first, count;

    static __device__ Stretch piece(int index, int length, int total) {
        return {index * length, min(length, total - index * length)};
    }
};

template <class Unit> __device__ void fetch_unit(char *to, const char *from) {
#if __CUDA_ARCH__ >= 800
    const uint32_t address = __cvta_generic_to_shared(to);
    if constexpr (sizeof(Unit) == 16) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(from), "n"(sizeof(Unit))
                     : "memory");
    }
#else
    *reinterpret_cast<Unit *>(to) = *reinterpret_cast<const Unit *>(from);
#endif
}

// Waits until all that the block has fetched is there.
__device__ inline void await_tiles() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

// This block's members.
template <class T> struct Group {
    int64_t first;
    int count, tile;

    __device__ explicit Group(const BatchArguments &args) {
        const unsigned index = blockIdx.x / unsigned(args.tiles);
        first = int64_t(index) * args.together;
        count = min(int64_t(args.together), args.count - first);
        tile = blockIdx.x - index * args.tiles;
    }

    __device__ void fetch(const Members &x, Stretch rows, Stretch cols) const {
        each_unit(x, rows, cols, []<class Unit>(Unit, char *held, char *stored) { fetch_unit<Unit>(held, stored); });
    }

    __device__ void store(const Members &x, Stretch rows, Stretch cols) const {
        each_unit(x, rows, cols, []<class Unit>(Unit, char *held, char *stored) {
            *reinterpret_cast<Unit *>(stored) = *reinterpret_cast<const Unit *>(held);
        });
    }

    // Conjugates the tiles that have arrived, if the operand asks for that.
    __device__ void conjugate(const Members &x) const {
        if (Element<T>::PARTS == 1 || !x.conjugate) return;
        T *const values = reinterpret_cast<T *>(room + x.offset);
#pragma unroll 1
        for (int n = threadIdx.x; n < count * x.size / sizeof(T); n += blockDim.x) {
            values[n] = conjugate_if(values[n], true);
        }
        __syncthreads();
    }

  private:
    // A thread keeps its place along the lines. If the block covers a whole tile it keeps its line too, and steps
    // through the members.
    template <class Move> __device__ void each_unit(const Members &x, Stretch rows, Stretch cols, Move move) const {
        const Stretch along = x.down ? rows : cols, lines = x.down ? cols : rows;
        const int byte = x.units.remainder(threadIdx.x) * x.unit, element = byte / sizeof(T);
        const int slot = x.units.quotient(threadIdx.x), slots = x.units.quotient(blockDim.x);
        const int across = x.lines.quotient(slots), member = across > 0 ? x.lines.quotient(slot) : 0;
        const int line = slot - member * x.lines.value + (x.trim == Trim::Tail ? element : 0);
        const int last = (byte + x.unit - 1) / sizeof(T);
        const int end = x.trim == Trim::Head ? min(lines.count, last + 1) : lines.count;
        if (element >= along.count || line >= end || (across > 0 ? member >= across : slot >= slots)) return;

        char *stored = x.origin + (first + member) * x.member_stride + (lines.first + line) * x.line_stride +
                       (along.first * int(sizeof(T)) + byte);
        int held = x.offset + member * x.size + line * x.pitch + byte;
        const int step = across > 0 ? across : slots, length = across > 0 ? count - member : end - line;
        const int64_t stored_step = step * (across > 0 ? x.member_stride : x.line_stride);
        const int held_step = step * (across > 0 ? x.size : x.pitch);
        const auto walk = [&](auto unit) {
#pragma unroll 1
            for (int left = across > 0 ? 1 : count; left > 0; left--, stored += x.member_stride, held += x.size) {
                char *far = stored, *near = room + held;
#pragma unroll 1
                for (int n = 0; n < length; n += step, far += stored_step, near += held_step) move(unit, near, far);
            }
        };
        if (x.unit == 16) {
            walk(uint4{});
        } else if (x.unit == 8 || sizeof(typename Element<T>::Real) == 8) {
            walk(uint2{});
        } else {
            walk(0u);
        }
    }
};
