// Awkward numbers, and the floating-point modes.
#include "aspects/aspect.hpp"

namespace {

/// Puts `value` somewhere in one of the arrays; the first element is a favourite.
void plant(Tester &t, Case &c, Value value) {
    const Role role = t.random.pick(t.routine.problem(c).operands).role;
    c.plants.push_back({role, t.random.between(0, 7) == 0 ? 0 : t.random.between(0, 1 << 30), value});
    c.forbidden_flags = 0;
}

/// An Inf or NaN reaches the outputs that depend on it, and no others.
void non_finite(Tester &t) {
    for (Case &c : t.draw(120, 12)) {
        plant(t, c, t.random.pick(std::array<Value, 3>{{{NAN, 1}, {INFINITY, 1}, {-INFINITY, 1}}}));
        t.run(c);
    }
}

void zero_times_nan(Tester &t) {
    for (Case &c : t.draw(40, 6)) {
        c.data = Data::Zeros;
        plant(t, c, NAN);
        t.run(c);
    }
}

/// scal multiplies even by zero, and by Inf and NaN.
void always_multiplies(Tester &t) {
    for (const Value alpha : std::array<Value, 6>{{0, 1, 2, {0, 2}, INFINITY, NAN}})
        for (const Value x : std::array<Value, 4>{{0, {NAN, 1}, {1, INFINITY}, {-INFINITY, 0}}})
            for (Case &c : t.draw(3, 1)) {
                c.alpha = alpha;
                plant(t, c, x);
                t.run(c);
            }
}

/// Strassen's method and 3M let the errors of large elements swamp small ones.
void graded(Tester &t) {
    for (Case &c : t.draw(20, 4, t.routine.level == 3)) {
        c.data = Data::Graded;
        c.alpha = c.beta = 1;
        // A short sum has a tight bound, which shows up a product in lower precision.
        if (t.routine.level == 3 && t.random.coin()) c.k = t.random.between(1, 8);
        t.run(c);
    }
}

/// Multiplying by an inverted block is not backward stable.
void ill_conditioned(Tester &t) {
    for (Case &c : t.variants(Medium)) {
        // The inverse grows threefold with each row, and must stay finite.
        (t.routine.level == 3 && c.side == 'L' ? c.m : c.n) = t.random.between(20, 48);
        c.k = c.n / 2;
        c.data = Data::IllConditioned;
        c.alpha = 1;
        t.run(c);
    }
}

void subnormal_diagonal(Tester &t) {
    for (Case &c : t.draw(60, 4)) {
        c.data = Data::SubnormalDiagonal;
        c.diag = 'N';
        c.alpha = 1;
        t.run(c);
    }
}

void rounding(Tester &t) {
    std::vector<Case> cases = t.draw(12, 2, 1);
    // Quick runs keep the first case, and the largest is the one that reaches worker threads.
    std::ranges::reverse(cases);
    for (Case &c : cases) {
        c.rounding = t.random.pick(std::array{FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO});
        if (!t.routine.is(NotMonotone)) {
            c.data = Data::Positive;
            c.alpha = t.random.positive();
            c.beta = t.random.positive();
        }
        t.run(c);
    }
}

/// Products that underflow vanish if, and only if, the caller has asked for that.
void flush_to_zero(Tester &t) {
    for (const bool flush : {true, false})
        for (Case &c : t.draw(6, 1, flush)) {
            c.data = Data::Underflowing;
            c.flush_to_zero = flush;
            c.alpha = c.beta = 1;
            c.diag = 'N';
            t.run(c);
        }
}

bool multiplies_arrays(const Routine &routine) {
    if (!has_arrays(routine) || routine.is(Copies) || routine.has_halves()) return false;
    return routine.level > 1 ? !solves(routine) : routine.returns == Returns::Element;
}

} // namespace

std::vector<Aspect> value_aspects() {
    return {
        {"non_finite", has_arrays, non_finite},
        {"zero_times_nan", [](const Routine &r) { return r.is(KeepsZeros); }, zero_times_nan},
        {"always_multiplies", [](const Routine &r) { return r.stem == "scal"; }, always_multiplies},
        {"graded", [](const Routine &r) { return has_arrays(r) && !solves(r) && !r.is(Float16); }, graded},
        {"ill_conditioned", solves, ill_conditioned},
        {"subnormal_diagonal", solves, subnormal_diagonal, BeyondReference},
        {"rounding", [](const Routine &r) { return has_arrays(r) && !r.is(Bfloat16); }, rounding, HostMemory},
        {"flush_to_zero", multiplies_arrays, flush_to_zero, CpuArithmetic},
    };
}
