#include "model/routine.hpp"

#include "model/failure.hpp"

namespace {

using enum Parameter::Kind;

Parameter option(std::string_view name, char Case::*field, std::string_view letters, int first_constant) {
    return {.name = name, .kind = Option, .option = field, .letters = letters, .first_constant = first_constant};
}
Parameter size(std::string_view name, Index Case::*field) { return {.name = name, .kind = Size, .size = field}; }
Parameter scalar(std::string_view name, Parameter::Kind kind, Value Case::*field) {
    return {.name = name, .kind = kind, .scalar = field};
}
Parameter array(std::string_view name, Role role) { return {.name = name, .kind = Array, .role = role}; }
Parameter stride(std::string_view name, Role role) { return {.name = name, .kind = Stride, .role = role}; }

/// The words that signatures are written in.
const Parameter vocabulary[] = {
    option("layout", &Case::layout, "RC", 101),
    option("order", &Case::layout, "RC", 101),
    option("any_trans", &Case::transa, "NTCR", 111),
    option("trans", &Case::transa, "NTC", 111),
    option("transa", &Case::transa, "NTC", 111),
    option("transb", &Case::transb, "NTC", 111),
    option("uplo", &Case::uplo, "UL", 121),
    option("diag", &Case::diag, "NU", 131),
    option("side", &Case::side, "LR", 141),
    size("m", &Case::m),
    size("n", &Case::n),
    size("k", &Case::k),
    size("kl", &Case::kl),
    size("ku", &Case::ku),
    scalar("alpha", Scalar, &Case::alpha),
    scalar("beta", Scalar, &Case::beta),
    scalar("real_alpha", RealScalar, &Case::alpha),
    scalar("real_beta", RealScalar, &Case::beta),
    scalar("sb", RealScalar, &Case::alpha),
    scalar("cos", RealScalar, &Case::cosine),
    scalar("sin", RealScalar, &Case::sine),
    array("a", A),
    stride("lda", A),
    array("b", B),
    stride("ldb", B),
    array("c", C),
    stride("ldc", C),
    array("x", X),
    stride("incx", X),
    array("y", Y),
    stride("incy", Y),
    {.name = "param", .kind = RotmMatrix},
};

std::vector<Parameter> parse(const std::string &signature) {
    std::vector<Parameter> parameters;
    std::istringstream words(signature);
    for (std::string word; words >> word;) {
        const auto found = std::ranges::find(vocabulary, word, &Parameter::name);
        if (found == std::end(vocabulary)) throw std::logic_error("unknown parameter " + word);
        parameters.push_back(*found);
    }
    return parameters;
}

} // namespace

const Operand &Problem::operator[](Role role) const { return *std::ranges::find(operands, role, &Operand::role); }

std::string Routine::section() const { return is(Extension) ? "extensions" : text("level", level); }

bool Routine::takes(std::string_view parameter) const {
    return std::ranges::count(parameters, parameter, &Parameter::name) > 0;
}

std::string_view Routine::choices(const Parameter &option) const {
    const bool complex_rank_k = level == 3 && precision.complex && option.name == "trans";
    if (complex_rank_k) return stem.starts_with("her") ? "NC" : "NT";
    return option.letters;
}

std::vector<Routine> all_routines() {
    constexpr Precision precisions[] = {{true, false}, {false, false}, {true, true}, {false, true}};
    std::vector<Routine> routines;
    int level = 0;
    for (const auto &families : {level1_families(), level2_families(), level3_families()}) {
        ++level;
        for (const Family &family : families) {
            const bool adds_layout = level > 1 && !family.signature.starts_with("order");
            for (int p = 0; p < 4; ++p)
                if (const char *prefix = family.prefixes[p])
                    routines.push_back({family, text(prefix, family.stem), level, precisions[p],
                                        parse(text(adds_layout ? "layout " : "", family.signature))});
        }
    }
    return routines;
}
