#include "harness/environment.hpp"

#include <array>

#include "model/failure.hpp"

namespace {

#ifdef __x86_64__
constexpr std::uint64_t flush_to_zero = 1 << 15, status_flags = 0x3f;
std::uint64_t read_modes() { return __builtin_ia32_stmxcsr() & ~status_flags; }
void write_modes(std::uint64_t modes) { __builtin_ia32_ldmxcsr(unsigned(modes)); }
#else
constexpr std::uint64_t flush_to_zero = 1 << 24;
std::uint64_t read_modes() {
    std::uint64_t modes;
    asm volatile("mrs %0, fpcr" : "=r"(modes));
    return modes;
}
void write_modes(std::uint64_t modes) { asm volatile("msr fpcr, %0" : : "r"(modes)); }
#endif

// Leaves signalling NaNs of both precisions where the call's frames will lie, so that computing on them raises a flag.
[[gnu::noinline]] void soil_the_stack() {
    std::array<std::uint64_t, 6 << 10> stack;
    stack.fill(0x7ff00000'7f800001);
    asm volatile("" : : "r"(stack.data()) : "memory");
}

} // namespace

FloatingPointScope::FloatingPointScope(const Case &c) : rounding(c.rounding), forbidden_flags(c.forbidden_flags) {
    soil_the_stack();
    std::feholdexcept(&outer);
    std::fesetround(rounding);
    modes = read_modes() | (c.flush_to_zero ? flush_to_zero : 0);
    write_modes(modes);
}

FloatingPointScope::~FloatingPointScope() { std::fesetenv(&outer); }

void FloatingPointScope::check() const {
    const int raised = std::fetestexcept(forbidden_flags);
    require(read_modes() == modes && std::fegetround() == rounding, "changed the floating-point modes");
    require(!(raised & FE_INVALID), "raised the invalid flag");
    require(!(raised & FE_OVERFLOW), "raised the overflow flag");
    require(!(raised & FE_UNDERFLOW), "raised the underflow flag");
    require(!(raised & FE_DIVBYZERO), "raised the divide-by-zero flag");
}
