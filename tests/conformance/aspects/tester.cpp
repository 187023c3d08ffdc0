#include "aspects/tester.hpp"

#include "harness/trial.hpp"

namespace {

using enum Parameter::Kind;

struct Range {
    Index low, high;
};

/// By level, then by scale.
constexpr Range size_ranges[3][3] = {
    {{1, 70}, {71, 5000}, {270'000, 300'000}},
    {{1, 36}, {37, 200}, {730, 790}},
    {{1, 20}, {21, 100}, {150, 200}},
};

/// Prime, so that thinning does not fall in step with a loop over options.
constexpr int quick_thinning = 7;

bool has_layouts(const Routine &routine, const Symbol &symbol) {
    return routine.takes("order") || (routine.takes("layout") && !symbol.fortran());
}

/// Roughly the multiplications in a case of Level 2 or 3.
Index work(const Case &c) {
    const Problem problem = c.routine->problem(c);
    if (c.routine->level == 2) return problem[A].shape.rows * problem[A].shape.width();
    const Shape &output = problem.operands.back().shape;
    return output.rows * output.columns * (c.routine->takes("k") ? c.k : problem[A].shape.rows);
}

/// Redraws the sizes, each on a logarithmic scale, which gives the thin and flat shapes that have paths of their own.
void skew(Case &c, Random &random) {
    const Index budget = c.routine->level == 2 ? 60'000 : 2'000'000;
    do {
        for (const Parameter &parameter : c.routine->parameters)
            if (parameter.size) c.*parameter.size = random.between(1, Index(2) << random.between(0, 10));
    } while (work(c) > budget || work(c) < budget / 64);
}

} // namespace

Case Tester::draw(Scale scale) {
    Case c;
    for (const Parameter &parameter : routine.parameters)
        if (parameter.kind == Option) c.*parameter.option = random.pick(routine.choices(parameter));
    return complete(c, scale);
}

Case Tester::complete(Case c, Scale scale) {
    c.routine = &routine;
    c.precision = routine.precision;
    c.symbol = &symbols[random.between(0, Index(symbols.size()) - 1)];
    c.seed = random.bits();
    c.lower_case = random.coin();
    c.at_end = random.coin();
    c.shift = random.coin() ? 0 : random.between(0, 15);

    // Unit increments have their own kernels, so half of the cases have nothing else.
    const bool contiguous = scale == Large || random.coin();
    const auto [low, high] = size_ranges[routine.level - 1][scale];
    for (const Parameter &parameter : routine.parameters) {
        if (parameter.kind == Size) c.*parameter.size = random.between(low, high);
        if (parameter.scalar) c.*parameter.scalar = random.value();
        if (parameter.kind == Stride && parameter.role < X)
            c.spacing[parameter.role] = random.pick(std::array{0, 0, 1, 6});
        if (parameter.kind == Stride && parameter.role >= X)
            c.spacing[parameter.role] = contiguous ? 1 : random.pick(std::array{-3, -2, -1, 1, 2, 3});
    }
    c.layout = !has_layouts(routine, *c.symbol) || random.coin() ? 'C' : 'R';
    // The widths of bands, from none to more than the matrix has.
    if (routine.level == 2)
        for (Index *width : {&c.k, &c.kl, &c.ku}) *width = random.between(scale == Large ? *width / 2 : 0, *width);
    if (scale == Medium && routine.level > 1 && random.coin()) skew(c, random);

    if (routine.takes("param")) {
        const double flag = double(random.between(-1, 1)), unused = NAN;
        const auto element = [&](bool implied) { return implied ? unused : c.precision.round(random.real()).real(); };
        c.rotm = {flag, element(flag == 0), element(flag == 1), element(flag == 1), element(flag == 0)};
    }
    return c;
}

std::vector<Case> Tester::draw(int small, int medium, int large) {
    std::vector<Case> cases;
    for (int i = 0; i < small + medium + large; ++i)
        cases.push_back(draw(i < small ? Small : i < small + medium ? Medium : Large));
    return cases;
}

std::vector<Case> Tester::variants(Scale scale) {
    std::vector<Case> cases{Case{}};
    for (const Parameter &parameter : routine.parameters) {
        if (parameter.kind != Option || parameter.option == &Case::layout) continue;
        std::vector<Case> extended;
        for (const Case &c : cases)
            for (const char letter : routine.choices(parameter)) extended.emplace_back(c).*parameter.option = letter;
        cases = std::move(extended);
    }
    for (Case &c : cases) c = complete(c, scale);
    return cases;
}

std::vector<Case> Tester::through_every_name(const Case &c) const {
    std::vector<Case> cases;
    for (const Symbol &symbol : symbols)
        for (const char layout : std::string_view(has_layouts(routine, symbol) ? "CR" : "C")) {
            Case &copy = cases.emplace_back(c);
            copy.symbol = &symbol;
            copy.layout = layout;
        }
    return cases;
}

void Tester::run(Case c) {
    if (quick && offered++ % quick_thinning != 0) return;
    // The oracle must see the scalars as the library does.
    for (const Parameter &parameter : routine.parameters)
        if (parameter.scalar) {
            const Precision precision = parameter.kind == RealScalar ? c.precision.real() : c.precision;
            c.*parameter.scalar = precision.round(c.*parameter.scalar);
        }
    run_trial(c, memory);
}
