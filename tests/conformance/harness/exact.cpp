#include "harness/exact.hpp"

#include "harness/handlers.h"
#include "harness/trial.hpp"
#include "model/failure.hpp"

ExactArray::ExactArray(Precision precision, Index length, Random &random)
    : values(length), precision(precision), region(length * precision.bytes() + 1),
      start(region.size - length * precision.bytes()) {
    for (Value &value : values) value = precision.round(random.integer());
}

Published ExactArray::publish(bool writable) {
    for (std::size_t i = 0; i < values.size(); ++i)
        precision.store(region.own + start + i * precision.bytes(), values[i]);
    return {region, start, writable};
}

void ExactArray::check(const char *name) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Value got = precision.load(region.own + start + i * precision.bytes());
        require(got == values[i] || std::isnan(values[i].real()), name, '[', i, "] is ", got, ", expected ", values[i]);
    }
}

Value ExactMatrix::get(const ExactArray &array, Index start, Index i, Index j) const {
    const Value stored = array.values[start + offset(i, j)];
    return trans == 'C' || trans == 'R' ? std::conj(stored) : stored;
}

ExactMatrix ExactMatrix::padded(Random &random) const {
    return {rows, columns, trans, row_major, least_ld() + random.pick(std::array{0, 0, 1, 6})};
}

bool Arguments::spoils(bool can) {
    const bool now = ++position == spoil && can;
    spoiled |= now;
    return now;
}

std::byte *Arguments::list(Index bytes) {
    std::byte *start = lists.emplace_back(bytes).data();
    frame.pointer(start);
    return start;
}

Arguments &Arguments::layout(bool row_major) {
    if (!symbol.fortran()) return option(row_major ? 'R' : 'C', "RC", 101);
    omitted = ++position;
    return *this;
}

Arguments &Arguments::option(char letter, std::string_view letters, int first) {
    if (spoils(true)) letter = '?';
    description += text(' ', letter);
    frame.option(letter, first + int(letters.find(letter)));
    return *this;
}

Arguments &Arguments::integer(Index value, std::optional<Index> bad) {
    if (spoils(bad.has_value())) value = *bad;
    description += text(' ', value);
    frame.integer(value);
    return *this;
}

Arguments &Arguments::scalar(Precision precision, Value value) {
    spoils(false);
    description += text(' ', value);
    frame.scalar(precision, value);
    return *this;
}

Arguments &Arguments::pointer(const void *address) {
    spoils(false);
    frame.pointer(address);
    return *this;
}

Arguments &Arguments::array(Published array) {
    const Index bytes = array.region.size - array.start;
    if (!on_gpu || bytes == 0) return pointer(array.view());
    spoils(false);
    frame.on_gpu(array.region.own + array.start, bytes, array.start % 16);
    return *this;
}

Arguments &Arguments::transposes(std::string letters) {
    if (spoils(true)) letters.back() = '?';
    description += " " + letters;
    const Index bytes = symbol.fortran() ? 1 : 4;
    std::byte *next = list(bytes * letters.size());
    for (const char letter : letters) {
        const std::int32_t code = symbol.fortran() ? letter : 111 + int(any_transposes.find(letter));
        std::memcpy(std::exchange(next, next + bytes), &code, bytes);
    }
    return *this;
}

Arguments &Arguments::integers(std::vector<Index> values, Index bad) {
    if (spoils(true)) values.back() = bad;
    description += ' ';
    const Index bytes = symbol.wide ? 8 : 4;
    std::byte *next = list(bytes * values.size());
    for (const Index value : values) {
        description += text(value, ',');
        std::memcpy(std::exchange(next, next + bytes), &value, bytes);
    }
    return *this;
}

Arguments &Arguments::scalars(Precision precision, const std::vector<Value> &values) {
    spoils(false);
    std::byte *next = list(precision.bytes() * values.size());
    for (const Value value : values) precision.store(std::exchange(next, next + precision.bytes()), value);
    return *this;
}

bool Arguments::call(std::string_view routine) {
    current_call = symbol.name + description;
    if (symbol.convention == Convention::Cuda) {
        const int status = frame.call<int>();
        require(spoiled ? status < 0 && status > -100 : status == 0, "returned the status ", status);
        frame.fetch();
        return !spoiled;
    }
    take_error_report();
    frame.call();
    frame.fetch();
    const ErrorReport report = take_error_report();
    require(report.calls == spoiled, "called the error handler ", report.calls, " times");
    if (!spoiled) return true;
    require(report.position == spoil - omitted, "reported position ", report.position, ", expected ", spoil - omitted);
    require(std::string_view(report.routine).ends_with(routine), "reported the routine as '", report.routine, "'");
    return false;
}
