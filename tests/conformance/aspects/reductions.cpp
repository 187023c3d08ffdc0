// The special rules of nrm2 and iamax.
#include "aspects/aspect.hpp"

namespace {

Plant anywhere(Tester &t, const Case &c, Value value) { return {X, t.random.between(0, c.n - 1), value}; }

/// The squares overflow or underflow, but the norm does neither.
void extreme_range(Tester &t) {
    const Precision p = t.routine.precision;
    const double huge = p.largest() / 4096, tiny = p.least_normal() * 16;
    for (const double scale : {huge, std::sqrt(p.largest()), 1.0, std::sqrt(p.least_normal()), tiny})
        for (Case &c : t.draw(16, 4, scale == huge)) {
            c.scale = scale;
            if (scale != 1) c.forbidden_flags |= FE_UNDERFLOW;
            t.run(c);
        }
}

/// One element dwarfs the rest, or is dwarfed by them.
void mixed_range(Tester &t) {
    const Precision p = t.routine.precision;
    const double sizes[] = {p.largest() / 4096, 1, p.least_normal() * 16, p.least_subnormal() * 64};
    for (const double scale : sizes)
        for (const double odd_one : sizes)
            for (Case &c : t.draw(4, 1)) {
                c.scale = scale;
                c.plants = {anywhere(t, c, odd_one)};
                if (c.n > 1 && std::max(scale, odd_one) >= p.least_normal()) c.forbidden_flags |= FE_UNDERFLOW;
                t.run(c);
            }
}

/// Any NaN gives NaN, in either order; else any Inf gives +Inf.
void nan_beats_inf(Tester &t) {
    for (const Value second : std::array<Value, 3>{{NAN, {1, NAN}, INFINITY}})
        for (Case &c : t.draw(16, 4)) {
            c.plants = {anywhere(t, c, -INFINITY), anywhere(t, c, second)};
            c.forbidden_flags = 0;
            t.run(c);
        }
}

/// The first of equal maxima wins, in whichever lane or thread it lies. A NaN wins only if it leads.
void first_maximum(Tester &t) {
    for (const Value rival : std::array<Value, 3>{{{-4, 3}, NAN, 0}})
        for (Case &c : t.draw(60, 12, 1)) {
            c.spacing[X] = std::abs(c.spacing[X]);
            c.data = t.random.pick(std::array{Data::Integers, Data::Zeros});
            // For complex numbers, the largest |re| + |im| is not the largest modulus.
            c.plants = {anywhere(t, c, {4, -3}), anywhere(t, c, rival), anywhere(t, c, rival)};
            if (c.precision.complex) c.plants.push_back(anywhere(t, c, 6));
            if (t.random.between(0, 3) == 0) c.plants = {{X, 0, rival}, anywhere(t, c, rival)};
            c.forbidden_flags = 0;
            t.run(c);
        }
}

/// The same for minima. Lanes past the end must not count as zeros.
void first_minimum(Tester &t) {
    for (const Value rival : std::array<Value, 3>{{{-0.5, 0.25}, NAN, INFINITY}})
        for (Case &c : t.draw(60, 12, 1)) {
            c.spacing[X] = std::abs(c.spacing[X]);
            c.data = Data::Integers;
            c.plants = {anywhere(t, c, {0.5, -0.25}), anywhere(t, c, rival), anywhere(t, c, rival)};
            if (t.random.between(0, 3) == 0) c.plants = {{X, 0, rival}, anywhere(t, c, rival)};
            c.forbidden_flags = 0;
            t.run(c);
        }
}

bool is_nrm2(const Routine &routine) { return routine.stem == "nrm2"; }

} // namespace

std::vector<Aspect> reduction_aspects() {
    return {
        {"extreme_range", is_nrm2, extreme_range},
        {"mixed_range", is_nrm2, mixed_range, BeyondReference},
        {"nan_beats_inf", is_nrm2, nan_beats_inf},
        {"first_maximum", [](const Routine &r) { return r.stem == "amax"; }, first_maximum},
        {"first_minimum", [](const Routine &r) { return r.stem == "amin"; }, first_minimum},
    };
}
