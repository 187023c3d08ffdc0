// rotg and rotmg, which construct rotations.
#include "aspects/aspect.hpp"
#include "harness/frame.hpp"
#include "harness/trial.hpp"
#include "model/failure.hpp"
#include "routines/estimate.hpp"
#include "routines/rotm.hpp"

namespace {

/// A number that is passed by address.
class Cell {
  public:
    Cell(Precision precision, Value value = NAN) : precision(precision) { precision.store(bytes, value); }
    void pass_to(Frame &frame) { frame.output(bytes, precision.bytes()); }
    Value value() const { return precision.load(bytes); }
    long double real() const { return value().real(); }

  private:
    Precision precision;
    alignas(double) std::byte bytes[sizeof(Value)];
};

/// Within a few roundings of `size`.
void expect_near(Precision precision, const char *name, Wide got, Wide want, long double size) {
    const long double bound = size == 0 ? 0 : 8 * (precision.epsilon() * size + precision.least_subnormal());
    expect_parts({name}, Value(got), want, {bound, bound});
}

void check_rotg(const Symbol &symbol, Precision p, Value given_a, Value given_b) {
    Cell a_cell(p, given_a), b_cell(p, given_b), c(p.real()), s(p);
    const Wide a = a_cell.value(), b = b_cell.value();
    current_call = text(symbol.name, "(a=", a, ", b=", b, ')');
    Frame frame(symbol);
    for (Cell *cell : {&a_cell, &b_cell, &c, &s}) cell->pass_to(frame);
    frame.run();

    const auto near = [&](const char *name, const Cell &got, Wide want) {
        expect_near(p, name, got.value(), want, std::abs(want));
    };
    const bool a_leads = std::abs(a) > std::abs(b);
    const Wide leader = (p.complex ? a != Wide(0) : a_leads) ? a : p.complex ? std::abs(b) : b;
    const Wide r = b == Wide(0) ? a : leader / std::abs(leader) * std::sqrt(std::norm(a) + std::norm(b));
    near("r", a_cell, r);
    near("c", c, b == Wide(0) ? 1 : (a / r).real());
    near("s", s, b == Wide(0) ? 0 : std::conj(b / r));
    if (p.complex) return expect_parts({"b"}, b_cell.value(), b);
    // z encodes the c and s that were returned.
    const long double z = b == Wide(0) ? 0 : a_leads ? s.real() : c.real() != 0 ? 1 / c.real() : 1;
    if (std::abs(z) <= p.largest()) near("z", b_cell, z);
}

void rotg(Tester &t) {
    const Precision p = t.routine.precision;
    const double sizes[] = {
        0, 1, 3, p.largest() / 4, std::sqrt(p.largest()), std::sqrt(p.least_normal()), p.least_normal() * 16};
    const Value phases[] = {1, -1, {0, 1}, {0.6, -0.8}};
    for (const Symbol &symbol : t.symbols) {
        for (const double a : sizes)
            for (const double b : sizes)
                for (const Value a_phase : phases)
                    for (const Value b_phase : phases) check_rotg(symbol, p, a * a_phase, b * b_phase);
        for (int i = 0; i < 100; ++i) check_rotg(symbol, p, t.random.value(), t.random.value());
    }
}

struct Weighted {
    double d1, d2, x, y;
};

void check_rotmg(const Symbol &symbol, Precision p, const Weighted &given) {
    Cell d1_cell(p, given.d1), d2_cell(p, given.d2), x_cell(p, given.x);
    const long double d1 = d1_cell.real(), d2 = d2_cell.real(), x = x_cell.real(), y = p.round(given.y).real();
    current_call = text(symbol.name, "(d1=", d1, ", d2=", d2, ", x=", x, ", y=", y, ')');
    std::array<double, 5> param;
    alignas(double) std::byte stored[sizeof param];
    for (std::size_t i = 0; i < param.size(); ++i) p.store(stored + i * p.bytes(), NAN);
    Frame frame(symbol);
    for (Cell *cell : {&d1_cell, &d2_cell, &x_cell}) cell->pass_to(frame);
    frame.scalar(p, double(y)).output(stored, param.size() * p.bytes()).run();
    for (std::size_t i = 0; i < param.size(); ++i) param[i] = p.load(stored + i * p.bytes()).real();

    const long double e1 = d1_cell.real(), e2 = d2_cell.real(), new_x = x_cell.real();
    const auto [h11, h21, h12, h22] = Rotm::decode(param);
    if (d1 >= 0 && d2 * y == 0)
        return require(param[0] == -2 && e1 == d1 && e2 == d2 && new_x == x, "expected flag -2 and no change");
    if (d1 < 0 || d1 * x * x + d2 * y * y <= 0)
        return require(param == std::array<double, 5>{-1} && e1 == 0 && e2 == 0 && new_x == 0,
                       "expected flag -1 and zeros");

    require(param[0] == -1 || param[0] == (std::abs(d1 * x * x) > std::abs(d2 * y * y) ? 0 : 1), "the flag is ",
            param[0]);
    const auto sum = [&](const char *name, long double first, long double second, long double want) {
        expect_near(p, name, first + second, want, std::abs(first) + std::abs(second));
    };
    sum("the rotated x", h11 * x, h12 * y, new_x);
    sum("the rotated y", h21 * x, h22 * y, 0);
    // With its weights, H is orthogonal: H' diag(e1, e2) H = diag(d1, d2).
    sum("the first weight, rotated back,", e1 * h11 * h11, e2 * h21 * h21, d1);
    sum("the second weight, rotated back,", e1 * h12 * h12, e2 * h22 * h22, d2);
    sum("the weighted product of H's columns", e1 * h11 * h12, e2 * h21 * h22, 0);
    for (const long double weight : {e1, std::abs(e2)})
        require(weight == 0 || (weight > 0x1p-25 && weight < 0x1p25), "the weight ", weight, " was not rescaled");
}

void rotmg(Tester &t) {
    const Weighted cases[] = {
        {-1, 2, 3, 4},    {-1, 0, 3, 0},                                          // A negative d1.
        {1, 0, 3, 4},     {1, 2, 3, 0},      {0, 0, 0, 0},                        // Nothing to zero.
        {2, -1, 3, 1},    {1, -2, 1, 3},                                          // A negative d2: possible, and not.
        {0, 2, 3, 4},     {1, 2, 0, 4},      {2, 2, 3, -3},                       // The second row leads, or ties.
        {1e9, 1, 3, 4},   {1e-9, 1, 1e6, 4}, {1, 1e9, 3, 4},   {1, 1e-9, 3, 1e6}, // One rescaling of the first weight.
        {1, 1e9, 1e6, 4}, {1, 1e-9, 3, 4},   {1e9, 1, 3, 1e6}, {1e-9, 1, 3, 4},   // And of the second.
    };
    for (const Symbol &symbol : t.symbols) {
        for (const Weighted &given : cases) check_rotmg(symbol, t.routine.precision, given);
        for (int i = 0; i < 100; ++i)
            check_rotmg(symbol, t.routine.precision,
                        {t.random.positive(), t.random.positive(), t.random.real(), t.random.real()});
    }
}

void rotmg_rescaled(Tester &t) {
    const double weights[] = {1e-24, 1e-16, 1e-9, 1, 1e9, 1e16, 1e24};
    for (const Symbol &symbol : t.symbols)
        for (const double d1 : weights)
            for (const double d2 : weights)
                // Both rows weigh about the same, so either may lead.
                for (int i = 0; i < 4; ++i)
                    check_rotmg(symbol, t.routine.precision,
                                {d1, d2, t.random.real() / std::sqrt(d1), t.random.real() / std::sqrt(d2)});
}

bool is_rotmg(const Routine &routine) { return routine.stem == "rotmg"; }

} // namespace

std::vector<Aspect> rotation_aspects() {
    return {
        {"values", [](const Routine &r) { return r.stem == "rotg"; }, rotg},
        {"values", is_rotmg, rotmg},
        {"rescaled", is_rotmg, rotmg_rescaled, BeyondReference},
    };
}
