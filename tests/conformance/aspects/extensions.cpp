// imatcopy, whose array changes its shape, and bnnm, whose arrays hold bytes.
#include "aspects/by_hand.hpp"
#include "model/failure.hpp"

namespace {

void imatcopy(Tester &t, Trial trial) {
    const Precision precision = t.routine.precision;
    const bool row_major = t.random.coin();
    Index rows = t.random.between(trial.spoil > 0, 70), columns = t.random.between(trial.spoil > 0, 70);
    char trans = t.random.pick(any_transposes);
    if (trial.round % 5 == 4) rows = columns;
    // Beyond any modest scratch: square, wide and tall.
    if (trial.round >= 1 && trial.round <= 3 && &trial.symbol == &t.symbols.front()) {
        rows = std::array{751, 421, 1409}[trial.round - 1], columns = std::array{751, 1409, 421}[trial.round - 1];
        trans = 'C';
    }
    const bool transposes = trans == 'T' || trans == 'C';
    const Index m = transposes ? columns : rows, n = transposes ? rows : columns;
    const ExactMatrix a = ExactMatrix{m, n, trans, row_major}.padded(t.random);
    const ExactMatrix b = ExactMatrix{m, n, 'N', row_major}.padded(t.random);
    const Value alpha = precision.round(t.random.pick(std::array<Value, 4>{{0, 1, -2, t.random.integer()}}));
    ExactArray array(precision, std::max(a.span(), b.span()), t.random);
    // A misplaced element must not pass for the right one.
    for (std::size_t i = 0; i < array.values.size(); ++i) array.values[i] += double(4 * i);

    Arguments arguments(trial.symbol, trial.spoil, t.memory == Memory::Gpu);
    arguments.option(row_major ? 'R' : 'C', "RC", 101).option(trans, any_transposes, 111);
    arguments.integer(rows, -1).integer(columns, -1).scalar(precision, alpha).array(array.publish(true));
    if (arguments.integer(a.ld, a.least_ld() - 1).integer(b.ld, b.least_ld() - 1).call(t.routine.name)) {
        std::vector<Value> want = array.values;
        rectangle(m, n).for_each([&](Index i, Index j) { want[a.offset(i, j)] = NAN; });
        rectangle(m, n).for_each([&](Index i, Index j) { want[b.offset(i, j)] = alpha * a.get(array, 0, i, j); });
        array.values = want;
    }
    array.check("a");
}

/// A row-major matrix that ends at a guard page.
struct Bytes {
    ExactMatrix matrix;
    Region region;
    Index start;
    std::uint8_t *own;

    /// Every byte is one of `low..high`.
    Bytes(Index rows, Index columns, Index low, Index high, Random &random)
        : matrix(ExactMatrix{rows, columns, 'N', true}.padded(random)), region(matrix.span() + 1),
          start(region.size - matrix.span()), own(reinterpret_cast<std::uint8_t *>(region.own + start)) {
        std::generate_n(own, matrix.span(), [&] { return random.between(low, high); });
    }
};

void bnnm(Tester &t, Trial trial) {
    Random &random = t.random;
    const Index least = trial.spoil > 0;
    Index m = random.between(least, 70), n = random.between(least, 70), k = random.between(least, 90);
    Index a_offset = random.between(0, 255), b_offset = random.between(0, 255), low = 0, high = 255;
    if (trial.round % 8 == 1) m = random.between(100, 500), n = random.between(100, 500), k = 150;
    if (trial.round % 8 == 2) m = random.between(1, 3), n = 1301, k = 3111;
    // Sums that pass 32 bits, of products that would saturate 16.
    if (trial.round % 8 == 3) m = n = 5, k = 70'001, low = 250, a_offset = b_offset = random.between(0, 3);
    const Bytes a(m, k, low, high, random), b(n, k, low, high, random), c(m, n, 0, 255, random);

    std::vector<Index> sums;
    rectangle(m, n).for_each([&](Index i, Index j) {
        const std::uint8_t *x = a.own + i * a.matrix.ld, *y = b.own + j * b.matrix.ld;
        Index sum = 0;
        for (Index l = 0; l < k; ++l) sum += (x[l] - a_offset) * (y[l] - b_offset);
        sums.push_back(sum);
    });
    // Mostly a scaling that spreads the results over 0..255 and a little beyond; sometimes any.
    Index c_offset = std::int32_t(random.bits()), c_mult = std::int32_t(random.bits()) >> random.between(0, 31);
    if (!sums.empty() && trial.round % 8 != 7) {
        const auto [lowest, highest] = std::ranges::minmax(sums);
        const bool falls = random.coin();
        c_offset = std::clamp<Index>(-(falls ? highest : lowest), INT32_MIN, INT32_MAX);
        const Index reach = std::max(std::abs(lowest + c_offset), std::abs(highest + c_offset)) + 1;
        c_mult = std::max<Index>((Index(300) << 21) / reach, 1) * (falls ? -1 : 1);
    }
    if (trial.round % 16 == 3) c_offset = INT32_MIN, c_mult = random.between(-1, 1);

    std::vector<std::uint8_t> want(c.own, c.own + c.matrix.span());
    Arguments arguments(trial.symbol, trial.spoil, t.memory == Memory::Gpu);
    const auto push = [&](const Bytes &x, bool writable, Index offset, std::optional<Index> bad) {
        arguments.array({x.region, x.start, writable}).integer(offset, bad);
        arguments.integer(x.matrix.ld, x.matrix.least_ld() - 1);
    };
    arguments.integer(m, -1).integer(n, -1).integer(k, -1);
    push(a, false, a_offset, 256), push(b, false, b_offset, -1);
    push(c, true, c_offset, {});
    if (arguments.integer(c_mult).call(t.routine.name))
        rectangle(m, n).for_each([&](Index i, Index j) {
            const __int128 scaled = (__int128(sums[i * n + j] + c_offset) * c_mult + (1 << 20)) >> 21;
            want[c.matrix.offset(i, j)] = std::uint8_t(std::clamp<__int128>(scaled, 0, 255));
        });
    for (std::size_t i = 0; i < want.size(); ++i)
        require(c.own[i] == want[i], "c[", i, "] is ", +c.own[i], ", expected ", +want[i]);
}

} // namespace

std::vector<Aspect> extension_aspects() {
    return {
        {"values", [](const Routine &r) { return r.stem == "imatcopy"; }, valid<imatcopy>},
        {"errors", [](const Routine &r) { return r.stem == "imatcopy"; }, spoiled<imatcopy>},
        {"values", [](const Routine &r) { return r.stem == "bnnm"; }, valid<bnnm>},
        {"errors", [](const Routine &r) { return r.stem == "bnnm"; }, spoiled<bnnm>},
    };
}
