#include "harness/frame.hpp"

#include "model/failure.hpp"

Frame::Frame(const Symbol &symbol) : symbol(symbol) {
    // The words left over serve as Fortran's hidden lengths of one-letter strings.
    words.fill(1);
    // Reading 64 bits of a 32-bit integer must go wrong.
    std::memset(cells, 0x55, sizeof cells);
    if (symbol.convention == Convention::Cuda) pointer(nullptr); // The default stream.
}

Frame &Frame::word(std::size_t value) {
    words.at(word_count++) = value;
    return *this;
}

std::byte *Frame::by_reference(Index alignment) {
    std::byte *cell = cells[word_count] + alignment;
    pointer(cell);
    return cell;
}

Frame &Frame::pointer(const void *address) { return word(reinterpret_cast<std::size_t>(address)); }

Frame &Frame::output(void *address, std::size_t bytes) {
    return symbol.convention == Convention::Cuda ? on_gpu(address, bytes) : pointer(address);
}

Frame &Frame::on_gpu(void *address, std::size_t bytes, std::size_t before) {
    return pointer(copies.emplace_back(static_cast<std::byte *>(address) - before, before + bytes).view() + before);
}

Frame &Frame::integer(Index value) {
    if (!symbol.fortran()) return word(symbol.wide ? std::size_t(value) : std::uint32_t(value));
    const Index bytes = symbol.wide ? 8 : 4;
    std::memcpy(by_reference(bytes), &value, bytes);
    return *this;
}

Frame &Frame::option(char letter, int constant) {
    if (!symbol.fortran()) return word(constant);
    *by_reference(1) = std::byte(letter);
    return *this;
}

Frame &Frame::scalar(Precision precision, Value value) {
    if (symbol.fortran() || precision.complex) precision.store(by_reference(precision.real().bytes()), value);
    else precision.store(&reals.at(real_count++), value);
    return *this;
}

void Frame::run() const {
    if (symbol.convention != Convention::Cuda) return call();
    const int status = call<int>();
    require(status == 0, "returned the status ", status);
    fetch();
}

void Frame::fetch() const {
    for (const GpuCopy &copy : copies) copy.fetch();
}

const std::byte *Frame::call_for_cell(Index alignment, std::size_t bytes) {
    std::byte *cell = cells[word_count] + alignment;
    output(cell, bytes).run();
    return cell;
}

Value Frame::call_for_number(Precision result) {
    const bool returns =
        symbol.convention == Convention::Fortran || (symbol.convention == Convention::Cblas && !result.complex);
    if (!returns) return result.load(call_for_cell(result.real().bytes(), result.bytes()));
    if (result.complex) return result.single ? Value(call<std::complex<float>>()) : call<Value>();
    return result.single ? call<float>() : call<double>();
}

Index Frame::call_for_integer() {
    if (symbol.convention == Convention::Fortran && !symbol.wide) return call<std::int32_t>();
    // CBLAS returns a size_t.
    if (symbol.convention == Convention::Cblas || symbol.convention == Convention::Fortran) return call<Index>();
    const Index bytes = symbol.wide || symbol.convention == Convention::Cuda ? 8 : 4;
    const std::byte *cell = call_for_cell(bytes, bytes);
    Index value = 0;
    std::memcpy(&value, cell, bytes);
    return value;
}
