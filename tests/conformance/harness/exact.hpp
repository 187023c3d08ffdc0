// For the extensions whose arguments a Case cannot describe: arrays of small integers, and calls made by hand.
#pragma once

#include "harness/frame.hpp"
#include "harness/region.hpp"

#include <list>
#include <optional>

/// The last bytes of a region, as an argument.
struct Published {
    const Region &region;
    Index start;
    bool writable;

    /// Their address as the library is to see it.
    std::byte *view() const { return (writable ? region.writable : region.read_only) + start; }
};

/// What an array should hold, padding included. Its memory ends at a guard page.
class ExactArray {
  public:
    ExactArray(Precision precision, Index length, Random &random);

    /// Writes the values to memory.
    Published publish(bool writable);
    /// Fails unless memory holds the values. A NaN among them stands for anything.
    void check(const char *name) const;

    std::vector<Value> values;

  private:
    Precision precision;
    Region region;
    Index start;
};

/// op(A) within an array, where `trans` is N, T, C or R, which only conjugates.
struct ExactMatrix {
    Index rows, columns;
    char trans;
    bool row_major;
    Index ld = 0;

    /// Whether neighbours in a row of op(A) are neighbours in memory.
    bool along_rows() const { return row_major != (trans == 'T' || trans == 'C'); }
    Index least_ld() const { return std::max<Index>(along_rows() ? columns : rows, 1); }
    Index offset(Index i, Index j) const { return along_rows() ? i * ld + j : i + j * ld; }
    Index span() const { return rows == 0 || columns == 0 ? 0 : offset(rows - 1, columns - 1) + 1; }
    Value get(const ExactArray &array, Index start, Index i, Index j) const;
    ExactMatrix padded(Random &random) const;
};

/// A call in which the argument at one position, as C counts them from 1, is bad if it can be.
class Arguments {
  public:
    Arguments(const Symbol &symbol, Index spoil, bool on_gpu)
        : symbol(symbol), on_gpu(on_gpu), frame(symbol), spoil(spoil) {}

    Arguments &layout(bool row_major);
    /// `letters` are in the order of the CBLAS constants from `first`.
    Arguments &option(char letter, std::string_view letters, int first);
    Arguments &integer(Index value, std::optional<Index> bad = {});
    Arguments &scalar(Precision precision, Value value);
    Arguments &pointer(const void *address);
    /// A call `on_gpu` gets a copy in GPU memory, which is as misaligned as the original.
    Arguments &array(Published array);
    /// In a list it is the last entry that is bad.
    Arguments &transposes(std::string letters);
    Arguments &integers(std::vector<Index> values, Index bad);
    Arguments &scalars(Precision precision, const std::vector<Value> &values);

    /// Makes the call and checks what it reported. Returns whether all its arguments were valid.
    bool call(std::string_view routine);

  private:
    /// Moves on to the next argument, and says whether it is to be bad.
    bool spoils(bool can);
    std::byte *list(Index bytes);

    const Symbol &symbol;
    bool on_gpu;
    Frame frame;
    Index spoil, position = 0, omitted = 0;
    bool spoiled = false;
    std::string description;
    std::list<std::vector<std::byte>> lists;
};

inline constexpr std::string_view any_transposes = "NTCR";
