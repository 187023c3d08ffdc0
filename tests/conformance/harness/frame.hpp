// Calls a function whose signature is known only at run time.
#pragma once

#include "harness/gpu.hpp"
#include "harness/library.hpp"

#include <list>
#include <utility>

#if !defined(__linux__) || !(defined(__x86_64__) || defined(__aarch64__))
#error "Frame relies on the calling conventions of x86-64 and AArch64 Linux"
#endif

/// Collects arguments in a symbol's convention. Both supported ABIs pass integers and floating-point numbers in
/// separate sequences and let a callee ignore extra ones, so a single function type fits every routine.
class Frame {
  public:
    explicit Frame(const Symbol &symbol);
    Frame(const Frame &) = delete;

    Frame &pointer(const void *address);
    /// Passes numbers that the routine may write. A stream call gets a copy in GPU memory.
    Frame &output(void *address, std::size_t bytes);
    /// Passes a copy in GPU memory, with so many bytes `before`.
    Frame &on_gpu(void *address, std::size_t bytes, std::size_t before = 0);
    Frame &integer(Index value);
    Frame &option(char letter, int constant);
    Frame &scalar(Precision precision, Value value);

    template <class Result = void> Result call() const { return call<Result>(std::make_index_sequence<max_words>()); }

    /// Calls a routine that returns nothing, or on a stream success, and brings its outputs back.
    void run() const;
    /// Waits for a stream call, and copies its outputs back.
    void fetch() const;
    /// Calls a function, or the subroutine that stands for it.
    Value call_for_number(Precision result);
    Index call_for_integer();

  private:
    static constexpr std::size_t max_words = 20;

    template <class Result, std::size_t... i> Result call(std::index_sequence<i...>) const {
        using Function = Result(double, double, decltype(i)...);
        return reinterpret_cast<Function *>(symbol.address)(reals[0], reals[1], words[i]...);
    }

    Frame &word(std::size_t value);
    /// Passes the address of a fresh cell, aligned to `alignment` and no more.
    std::byte *by_reference(Index alignment);
    /// Calls the routine with such a cell for its result.
    const std::byte *call_for_cell(Index alignment, std::size_t bytes);

    const Symbol &symbol;
    std::array<std::size_t, max_words> words;
    std::array<double, 2> reals{};
    std::list<GpuCopy> copies;
    std::size_t word_count = 0, real_count = 0;
    alignas(16) std::byte cells[max_words][32];
};
