// Every valid argument: names, options, sizes, scalars and increments.
#include "aspects/aspect.hpp"

namespace {

void options(Tester &t) {
    // Routines with few options get more rounds.
    for (int done = 0; done < 16;)
        for (const Case &variant : t.variants(Small)) {
            for (const Case &c : t.through_every_name(variant)) t.run(c);
            ++done;
        }
}

/// Each size takes every value up to two of the widest register tiles, or in Level 1 of the longest unrolled loops.
void tails(Tester &t) {
    const Index limit = t.routine.level == 1 ? 300 : 132;
    for (const Parameter &parameter : t.routine.parameters)
        for (Index size = 1; size <= limit && parameter.kind == Parameter::Size; ++size) {
            Case c = t.draw(Small);
            c.*parameter.size = size;
            c.shift = 0;
            t.run(c);
            if (t.routine.level > 1) continue;
            c.spacing[X] = c.spacing[Y] = 1;
            c.at_end = !c.at_end;
            t.run(c);
        }
}

void blocked(Tester &t) {
    for (int done = 0; done < 48;)
        for (const Case &c : t.variants(Medium)) {
            t.run(c);
            ++done;
        }
}

/// In a long sum, one lost term is within the tolerance. Integers leave none.
Case with_integers(Case c, Random &random) {
    if (c.routine->is(Solves) || c.routine->stem.starts_with("rot")) return c;
    c.data = Data::Integers;
    c.alpha = random.integer();
    c.beta = random.integer();
    return c;
}

struct Sizes {
    Index m, n, k;
};

/// Shapes that cross cache blocks in each direction. In Level 2, k is the width of a band.
std::vector<Sizes> large_sizes(int level) {
    if (level == 1) return {{0, 20'011, 0}, {0, 65'536, 0}, {0, 600'001, 0}};
    if (level == 2) return {{1061, 1093, 290}, {2111, 2117, 3}, {3001, 3011, 33}, {4999, 45, 7}, {45, 4999, 130}};
    return {{209, 213, 401}, {409, 401, 41}, {613, 37, 70},  {37, 613, 70},
            {4201, 19, 23},  {19, 4201, 23}, {53, 67, 2111}, {128, 128, 512}};
}

/// A routine takes the shapes at which no operand passes 20 MB.
void large(Tester &t) {
    const auto too_large = [&](const Operand &x) {
        return x.shape.rows * x.shape.width() * t.routine.precision.bytes() > 20'000'000;
    };
    for (const auto [m, n, k] : large_sizes(t.routine.level)) {
        Case c = t.draw(t.routine.level == 1 ? Medium : Large);
        c.m = m, c.n = n, c.k = k, c.kl = k, c.ku = k / 2;
        if (t.routine.takes("side") && std::max(m, n) > 1000) c.side = m < n ? 'L' : 'R';
        if (t.routine.level == 1 && n > 100'000) c.spacing[X] = c.spacing[Y] = 1;
        if (std::ranges::any_of(t.routine.problem(c).operands, too_large)) continue;
        t.run(t.routine.level == 1 || t.random.coin() ? with_integers(c, t.random) : c);
    }
}

/// Zero and one select shortcuts, and what they make needless is NaN.
void scalars(Tester &t) {
    const Value special[] = {0, 1, -1, {0, 0.7}, {1, 0.3}, 1.3};
    for (const Value alpha : special)
        for (const Value beta : special)
            for (Case &c : t.draw(3, beta == 0.0 || (alpha == 0.0 && beta == 1.3) || (alpha == 1.0 && beta == 1.0))) {
                c.alpha = alpha;
                c.beta = beta;
                t.run(c);
            }
}

/// The large paths, too, must overwrite their output.
void overwrite(Tester &t) {
    Case c = t.draw(Large);
    c.beta = 0;
    t.run(c);
}

std::vector<Case> empty_cases(Tester &t) {
    std::vector<Case> cases;
    for (const Parameter &parameter : t.routine.parameters) {
        if (parameter.kind != Parameter::Size) continue;
        for (const Value beta : {0.0, 1.0, 1.3})
            for (Case &variant : t.variants(Small)) {
                variant.*parameter.size = t.routine.level == 1 && beta == 1.0 ? -1 : 0;
                variant.beta = beta;
                // Level 3 has variants enough to reach every name without this.
                for (const Case &c : t.through_every_name(variant))
                    if (t.routine.level < 3 || c.symbol == variant.symbol) cases.push_back(c);
            }
    }
    if (t.routine.takes("param"))
        for (const Case &c : t.through_every_name(t.draw(Small))) cases.emplace_back(c).rotm = {-2, NAN, NAN, NAN, NAN};
    return cases;
}

bool conjugates_vectors(const Routine &routine) {
    return routine.precision.complex && (routine.stem == "gemv" || routine.stem == "gbmv");
}

/// In a row-major ConjTrans call with m = 0, the reference CBLAS conjugates y or never returns.
template <bool beyond_reference> void empty(Tester &t) {
    for (const Case &c : empty_cases(t))
        if ((conjugates_vectors(t.routine) && c.row_major() && c.transa == 'C') == beyond_reference) t.run(c);
}

/// Thousands of rotations or scalings of one element would leave no useful bound.
bool compounds(const Routine &routine) { return routine.stem.starts_with("rot") || routine.stem == "axpby"; }

void increments(Tester &t) {
    for (const Index incx : {-3, -1, 0, 1, 2})
        for (const Index incy : {-2, -1, 0, 1, 3}) {
            const bool repeats = incx == 0 || incy == 0;
            if (repeats && t.routine.level > 1) continue;
            for (Case &c : t.draw(3, !(repeats && compounds(t.routine)))) {
                c.spacing[X] = incx;
                c.spacing[Y] = incy;
                t.run(c.n > 100 ? with_integers(c, t.random) : c);
            }
        }
}

/// Threads may share strided work, but not the updates of one element.
void large_increments(Tester &t) {
    const bool may_repeat = t.routine.level == 1 && !compounds(t.routine);
    for (const Index incy : {2, 0}) {
        if (incy == 0 && !(may_repeat && t.routine.takes("incy"))) continue;
        Case c = with_integers(t.draw(Large), t.random);
        c.spacing[X] = t.routine.takes("incy") || t.routine.level == 2 ? -1 : 2;
        c.spacing[Y] = incy;
        t.run(c);
    }
}

bool has_vectors(const Routine &routine) { return routine.takes("incx"); }

} // namespace

std::vector<Aspect> argument_aspects() {
    return {
        {"options", has_arrays, options},
        {"tails", has_arrays, tails},
        {"blocked", has_arrays, blocked},
        {"large", has_arrays, large},
        {"scalars", [](const Routine &r) { return r.takes("alpha") || r.takes("real_alpha"); }, scalars},
        {"overwrite", [](const Routine &r) { return r.takes("beta") || r.takes("real_beta"); }, overwrite},
        {"empty", has_arrays, empty<false>},
        {"empty_conjugated", conjugates_vectors, empty<true>, BeyondReference},
        {"increments", has_vectors, increments},
        {"large_increments", has_vectors, large_increments},
    };
}
