// Batches, on small integers: every member must be exact, and all between the members unchanged.
#include "aspects/by_hand.hpp"

namespace {

struct Sizes {
    Index m, n, k, count;
};

/// Mostly many tiny members; also enough work for threads, members that are routed alone, and empty dimensions.
Sizes draw_sizes(Random &random, Trial trial) {
    const auto up_to = [&](Index most, Index count) {
        return Sizes{random.between(1, most), random.between(1, most), random.between(1, most), count};
    };
    if (trial.spoil > 0) return up_to(5, 3);
    if (trial.round % 40 == 1) return {83, 81, 85, 2};
    if (trial.round % 40 == 2) return {9, 7, 8, 700};
    Sizes sizes = trial.round % 4 == 0 ? up_to(70, random.between(1, 3)) : up_to(9, random.between(0, 70));
    if (trial.round % 8 == 3) sizes.*random.pick(std::array{&Sizes::m, &Sizes::n, &Sizes::k}) = 0;
    return sizes;
}

Value draw_scalar(Tester &t) {
    return t.routine.precision.round(t.random.pick(std::array<Value, 5>{{0, 1, -1, t.random.integer(), 2}}));
}

/// Matrices of one shape, and where each starts in their array.
struct Members {
    ExactMatrix matrix;
    Index stride;
    std::vector<Index> starts;
    Index length = 0;

    /// They touch, lie apart or interleave. Inputs may also be one matrix.
    Members(ExactMatrix shape, Index count, bool is_output, Random &random) : matrix(shape.padded(random)) {
        const Index lines = matrix.along_rows() ? matrix.rows : matrix.columns;
        stride = matrix.ld * lines + random.pick(std::array{0, 0, 3});
        if (const Index style = random.between(0, 7); style == 0 && !is_output) stride = 0;
        else if (style == 1) stride = std::exchange(matrix.ld, matrix.ld * std::max<Index>(count, 1));
        for (Index member = 0; member < count; ++member) starts.push_back(member * stride);
        if (count > 0) length = starts.back() + matrix.span();
    }

    Value get(const ExactArray &array, Index member, Index i, Index j) const {
        return matrix.get(array, starts[member], i, j);
    }
    Value &at(ExactArray &array, Index member, Index i, Index j) const {
        return array.values[starts[member] + matrix.offset(i, j)];
    }
    void push(Arguments &arguments, Published array, std::optional<Index> bad_stride = {}) const {
        arguments.array(array).integer(matrix.ld, matrix.least_ld() - 1).integer(stride, bad_stride);
    }
};

/// Products of one shape.
struct Group : Sizes {
    Value alpha, beta;
    Members a, b, c;
    ExactArray a_array, b_array, c_array;

    Group(Tester &t, Sizes sizes, bool row_major)
        : Sizes(sizes), alpha(draw_scalar(t)), beta(draw_scalar(t)),
          a({m, k, t.random.pick(any_transposes), row_major}, count, false, t.random),
          b({k, n, t.random.pick(any_transposes), row_major}, count, false, t.random),
          c({m, n, 'N', row_major}, count, true, t.random), a_array(t.routine.precision, a.length, t.random),
          b_array(t.routine.precision, b.length, t.random), c_array(t.routine.precision, c.length, t.random) {
        if (beta == 0.0) each_output([&](Index member, Index i, Index j) { c.at(c_array, member, i, j) = NAN; });
        if (alpha == 0.0) std::ranges::fill(a_array.values, NAN);
    }

    template <class Visit> void each_output(Visit visit) const {
        for (Index member = 0; member < count; ++member)
            rectangle(m, n).for_each([&](Index i, Index j) { visit(member, i, j); });
    }

    void check(bool was_valid) {
        if (was_valid)
            each_output([&](Index member, Index i, Index j) {
                Value sum, &old = c.at(c_array, member, i, j);
                for (Index l = 0; l < k && alpha != 0.0; ++l)
                    sum += a.get(a_array, member, i, l) * b.get(b_array, member, l, j);
                old = alpha * sum + (beta == 0.0 ? 0 : beta * old);
            });
        c_array.check("c");
    }
};

void strided_product(Tester &t, Trial trial) {
    Group g(t, draw_sizes(t.random, trial), trial.row_major);
    Arguments arguments(trial.symbol, trial.spoil, t.memory == Memory::Gpu);
    arguments.layout(trial.row_major);
    arguments.option(g.a.matrix.trans, any_transposes, 111).option(g.b.matrix.trans, any_transposes, 111);
    arguments.integer(g.m, -1).integer(g.n, -1).integer(g.k, -1).scalar(t.routine.precision, g.alpha);
    g.a.push(arguments, g.a_array.publish(false));
    g.b.push(arguments, g.b_array.publish(false));
    g.c.push(arguments.scalar(t.routine.precision, g.beta), g.c_array.publish(true), 0);
    g.check(arguments.integer(g.count, -1).call(t.routine.name));
}

void grouped_product(Tester &t, Trial trial) {
    const Precision precision = t.routine.precision;
    std::list<Group> groups;
    std::string transa, transb;
    std::vector<Value> alphas, betas;
    std::vector<std::byte *> addresses[3];
    for (Index left = t.random.between(trial.spoil > 0 ? 2 : 1, 3); left > 0; --left) {
        Group &g = groups.emplace_back(t, draw_sizes(t.random, trial), trial.row_major);
        transa += g.a.matrix.trans, transb += g.b.matrix.trans;
        alphas.push_back(g.alpha), betas.push_back(g.beta);
        int list = 0;
        for (auto [members, array] : {std::pair{&g.a, &g.a_array}, {&g.b, &g.b_array}, {&g.c, &g.c_array}}) {
            // Evenly spaced members have a path of their own, which these swaps cut short.
            for (Index swaps = t.random.between(0, 1) * g.count / 4; swaps > 0; --swaps)
                std::swap(members->starts[t.random.between(0, g.count - 1)], members->starts[swaps]);
            std::byte *start = array->publish(array == &g.c_array).view();
            for (const Index offset : members->starts) addresses[list].push_back(start + offset * precision.bytes());
            ++list;
        }
    }
    Arguments arguments(trial.symbol, trial.spoil, t.memory == Memory::Gpu);
    const auto push_sizes = [&](Index Sizes::*size) {
        std::vector<Index> sizes;
        for (const Group &g : groups) sizes.push_back(g.*size);
        arguments.integers(sizes, -1);
    };
    const auto push_matrices = [&](int list, Members Group::*members) {
        std::vector<Index> lds;
        for (const Group &g : groups) lds.push_back((g.*members).matrix.ld);
        arguments.pointer(addresses[list].data()).integers(lds, (groups.back().*members).matrix.least_ld() - 1);
    };
    arguments.layout(trial.row_major).transposes(transa).transposes(transb);
    for (const auto size : {&Sizes::m, &Sizes::n, &Sizes::k}) push_sizes(size);
    arguments.scalars(precision, alphas);
    push_matrices(0, &Group::a), push_matrices(1, &Group::b);
    arguments.scalars(precision, betas);
    push_matrices(2, &Group::c);
    arguments.integer(groups.size(), -1);
    push_sizes(&Sizes::count);
    const bool was_valid = arguments.call(t.routine.name);
    for (Group &g : groups) g.check(was_valid);
}

/// B is op(A) times integers, and the diagonal's reciprocals are exact, so the solution is too.
void strided_solve(Tester &t, Trial trial) {
    const auto [m, n, unused, count] = draw_sizes(t.random, trial);
    const bool left = t.random.coin(), lower = t.random.coin(), unit = t.random.coin();
    const Index order = left ? m : n;
    const Value alpha = draw_scalar(t);
    const Members a({order, order, t.random.pick(any_transposes), trial.row_major}, count, false, t.random);
    const Members b({m, n, 'N', trial.row_major}, count, true, t.random);
    ExactArray a_array(t.routine.precision, a.length, t.random), b_array(t.routine.precision, b.length, t.random);
    std::vector<Value> solution = b_array.values;
    for (Index member = 0; member < count; ++member) {
        for (Index i = 0; i < order; ++i) a.at(a_array, member, i, i).imag(0);
        const auto triangle = [&](Index i, Index j) -> Value {
            if (i == j && unit) return 1;
            return i == j || (i > j) == lower ? a.get(a_array, member, i, j) : 0;
        };
        const auto x = [&](Index i, Index j) -> Value & { return solution[b.starts[member] + b.matrix.offset(i, j)]; };
        rectangle(m, n).for_each([&](Index i, Index j) {
            Value sum;
            for (Index l = 0; l < order; ++l) sum += left ? triangle(i, l) * x(l, j) : x(i, l) * triangle(l, j);
            b.at(b_array, member, i, j) = sum;
        });
        rectangle(m, n).for_each([&](Index i, Index j) { x(i, j) *= alpha; });
    }
    const bool stored_lower = lower == (a.matrix.along_rows() == trial.row_major);
    Arguments arguments(trial.symbol, trial.spoil, t.memory == Memory::Gpu);
    arguments.layout(trial.row_major).option(left ? 'L' : 'R', "LR", 141).option(stored_lower ? 'L' : 'U', "UL", 121);
    arguments.option(a.matrix.trans, any_transposes, 111).option(unit ? 'U' : 'N', "NU", 131);
    a.push(arguments.integer(m, -1).integer(n, -1).scalar(t.routine.precision, alpha), a_array.publish(false));
    b.push(arguments, b_array.publish(true), 0);
    if (arguments.integer(count, -1).call(t.routine.name)) b_array.values = solution;
    b_array.check("b");
}

} // namespace

std::vector<Aspect> batch_aspects() {
    return {
        {"values", [](const Routine &r) { return r.stem == "gemm_batch"; }, valid<grouped_product>},
        {"errors", [](const Routine &r) { return r.stem == "gemm_batch"; }, spoiled<grouped_product>},
        {"values", [](const Routine &r) { return r.stem == "gemm_batch_strided"; }, valid<strided_product>},
        {"errors", [](const Routine &r) { return r.stem == "gemm_batch_strided"; }, spoiled<strided_product>},
        {"values", [](const Routine &r) { return r.stem == "trsm_batch_strided"; }, valid<strided_solve>},
        {"errors", [](const Routine &r) { return r.stem == "trsm_batch_strided"; }, spoiled<strided_solve>},
    };
}
