#include "harness/call.hpp"

#include "harness/environment.hpp"
#include "harness/frame.hpp"
#include "harness/gpu.hpp"
#include "harness/handlers.h"
#include "model/failure.hpp"

#include <list>

namespace {

using enum Parameter::Kind;

/// Fortran has no layout.
std::size_t first_parameter(const Case &c) { return c.routine->takes("layout") && c.symbol->fortran(); }

/// An option's letter, a size or a stride, unless the case puts a bad one in its place.
Index integer_argument(const Case &c, const Arrays &arrays, std::size_t index) {
    if (const auto bad = std::ranges::find(c.bad, index, &BadArgument::index); bad != c.bad.end()) return bad->value;
    const Parameter &parameter = c.routine->parameters[index];
    if (parameter.kind == Option) return c.*parameter.option;
    return parameter.kind == Size ? c.*parameter.size : arrays[parameter.role].stride;
}

void push_arguments(Frame &frame, const Case &c, const Arrays &arrays, const ByRole<void *> &addresses, void *rotm) {
    for (std::size_t index = first_parameter(c); index < c.routine->parameters.size(); ++index) {
        switch (const Parameter &parameter = c.routine->parameters[index]; parameter.kind) {
        case Option: {
            // A letter that is not listed gives the constant just before the valid ones.
            const char letter = char(integer_argument(c, arrays, index));
            const int constant = parameter.first_constant + int(parameter.letters.find(letter));
            frame.option(c.lower_case ? char(std::tolower(letter)) : letter, constant);
            break;
        }
        case Size:
        case Stride: frame.integer(integer_argument(c, arrays, index)); break;
        case Scalar: frame.scalar(c.precision, c.*parameter.scalar); break;
        case RealScalar: frame.scalar(c.precision.real(), c.*parameter.scalar); break;
        case Parameter::Array: frame.pointer(addresses[parameter.role]); break;
        // A stream call takes it from either memory.
        case RotmMatrix: c.seed % 2 ? frame.pointer(rotm) : frame.output(rotm, sizeof c.rotm); break;
        }
    }
}

Value invoke(Frame &frame, const Case &c, const Problem &problem) {
    if (c.symbol->convention == Convention::Cuda && !c.bad.empty()) {
        const int status = frame.call<int>();
        require(status < 0, "returned the status ", status);
        return 0;
    }
    switch (c.routine->returns) {
    case Returns::Element: return frame.call_for_number(c.precision);
    case Returns::Real: return frame.call_for_number(c.precision.real());
    case Returns::Double: return frame.call_for_number(Double);
    case Returns::Position: return double(frame.call_for_integer() + (!c.symbol->fortran() && !problem.idle));
    default: frame.run(); return 0;
    }
}

void check_error_report(const Case &c, const ErrorReport &report) {
    if (c.bad.empty()) return require(report.calls == 0, "reported argument ", report.position, " as bad");
    if (c.symbol->convention == Convention::Cuda) return;
    require(report.calls == 1, "called the error handler ", report.calls, " times");
    require(!c.symbol->fortran() || !report.through_cblas, "called cblas_xerbla from a Fortran name");
    // The reference CBLAS leaves most checks to the Fortran routine, which does not count the layout.
    const Index position = Index(c.bad.front().index) + (report.through_cblas || c.routine->takes("order"));
    require(report.position == position, "reported position ", report.position, ", expected ", position);
    const std::string name = (report.through_cblas ? "cblas_" : "") + c.routine->name;
    require(report.routine == name || report.routine == name + "_64", "reported the routine as '", report.routine, "'");
}

} // namespace

Value call(const Case &c, const Problem &problem, const Arrays &arrays, Memory memory) {
    std::list<GpuCopy> copies;
    std::vector<std::byte *> views;
    for (const Buffer &buffer : arrays.buffers)
        views.push_back(memory == Memory::Gpu ? copies.emplace_back(buffer).view() : buffer.view);

    ByRole<void *> addresses{};
    for (const ::Array &array : arrays.all) {
        const bool unused = problem.idle || !(array.read || array.written);
        if (!(c.null_if_unused && unused)) addresses[array.role] = views[array.buffer] + array.origin;
    }
    alignas(double) std::byte rotm[sizeof c.rotm];
    for (std::size_t i = 0; i < c.rotm.size(); ++i)
        c.precision.real().store(rotm + i * c.precision.real().bytes(), c.rotm[i]);

    Frame frame(*c.symbol);
    push_arguments(frame, c, arrays, addresses, rotm);
    take_error_report();
    Value result;
    {
        const FloatingPointScope scope(c);
        result = invoke(frame, c, problem);
        scope.check();
    }
    check_error_report(c, take_error_report());
    for (const GpuCopy &copy : copies) copy.fetch();
    return result;
}

std::string describe(const Case &c, const Arrays &arrays) {
    std::ostringstream out;
    out << c.symbol->name << '(';
    for (std::size_t index = first_parameter(c); index < c.routine->parameters.size(); ++index) {
        const Parameter &parameter = c.routine->parameters[index];
        out << (index > first_parameter(c) ? ", " : "") << parameter.name;
        if (parameter.kind == Option) out << '=' << char(integer_argument(c, arrays, index));
        if (parameter.kind == Size || parameter.kind == Stride) out << '=' << integer_argument(c, arrays, index);
        if (parameter.scalar) out << '=' << c.*parameter.scalar;
        if (parameter.kind == RotmMatrix) out << "[0]=" << c.rotm[0];
    }
    out << "), arrays " << c.shift << " reals " << (c.at_end ? "before" : "after") << " a guard page";
    for (const Plant &plant : c.plants) out << ", " << plant.value << " in " << role_names[plant.role];
    if (c.scale != 1) out << ", data scaled by " << c.scale;
    return out.str();
}
