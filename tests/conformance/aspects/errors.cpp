// A bad argument is reported once, with its position, and changes nothing. Level 1 has none.
#include "aspects/aspect.hpp"

namespace {

/// The values just outside what each parameter accepts.
std::vector<BadArgument> bad_arguments(const Case &c) {
    const Problem problem = c.routine->problem(c);
    std::vector<BadArgument> found;
    for (std::size_t index = c.symbol->fortran() && c.routine->takes("layout"); index < c.routine->parameters.size();
         ++index) {
        const Parameter &parameter = c.routine->parameters[index];
        if (parameter.kind == Parameter::Option) {
            found.push_back({index, '?'});
            // The reference lets these pass in row-major calls.
            for (const char letter : parameter.letters)
                if (!c.row_major() && c.routine->choices(parameter).find(letter) == std::string_view::npos)
                    found.push_back({index, letter});
        } else if (parameter.kind == Parameter::Size) {
            found.push_back({index, -1});
        } else if (parameter.kind == Parameter::Stride) {
            found.push_back({index, problem[parameter.role].shape.line_length(c.row_major()) - 1});
        }
    }
    return found;
}

std::vector<Case> bad_cases(Tester &t) {
    std::vector<Case> cases;
    const auto each_alone = [&](const Case &c) {
        for (const BadArgument &bad : bad_arguments(c)) cases.emplace_back(c).bad = {bad};
    };
    // The least leading dimensions depend on the options.
    for (Case &variant : t.variants(Small)) {
        variant.m = 2, variant.n = 3, variant.k = 4;
        if (t.random.coin()) std::swap(variant.m, variant.k);
        for (const Case &c : t.through_every_name(variant)) each_alone(c);
    }
    for (Case &c : t.through_every_name(t.draw(Small))) {
        // Of several, the first counts. In row-major calls the reference has no fixed order.
        if (!c.row_major())
            for (c.bad = bad_arguments(c); !c.bad.empty(); c.bad.erase(c.bad.begin())) cases.push_back(c);
        // The checks come before the quick returns.
        c.m = c.n = c.k = 0;
        each_alone(c);
    }
    return cases;
}

/// The reference CBLAS gives positions in the transposed call for row-major, and reports some bad options twice.
bool troubles_reference(const Case &c) {
    const bool bad_option = c.routine->parameters[c.bad.front().index].kind == Parameter::Option;
    return !c.symbol->fortran() && (c.row_major() || bad_option);
}

template <bool beyond_reference> void errors(Tester &t) {
    for (const Case &c : bad_cases(t))
        if (troubles_reference(c) == beyond_reference) t.run(c);
}

} // namespace

std::vector<Aspect> error_aspects() {
    return {
        {"errors", above_level1, errors<false>},
        {"cblas_errors", above_level1, errors<true>, BeyondReference},
    };
}
