// Where operands may lie. Guard pages, read-only inputs and poisoned padding are part of every case, here or not.
#include "aspects/aspect.hpp"

namespace {

/// A whole-vector load overruns only for some options at some remainder of n, so every pair ends at a guard page.
void last_columns(Tester &t) {
    for (Index n = 129; n <= 144; ++n)
        for (Case &c : t.variants(Small)) {
            c.n = n;
            c.layout = 'C';
            c.spacing = {0, 0, 0, 1, 1};
            c.at_end = true;
            c.shift = 0;
            t.run(c);
        }
}

void aliased(Tester &t) {
    for (Case &c : t.draw(24, 4)) {
        c.arrangement = t.routine.is(InPlace) ? Arrangement::Identical : Arrangement::Aliased;
        c.spacing[Y] = c.spacing[X];
        // A A' may be spotted, and sent to syrk.
        if (t.routine.level == 3 && t.random.coin()) c.m = c.n;
        t.run(c);
    }
}

void interleaved(Tester &t) {
    for (Case &c : t.draw(24, 4)) {
        c.arrangement = Arrangement::Interleaved;
        t.run(c);
    }
}

/// Another thread may own the padding and the other triangle, so even writing back what was read there is wrong.
void fenced(Tester &t) {
    for (Case &c : t.draw(16, t.routine.level == 3 ? 8 : 0)) {
        c.arrangement = Arrangement::Fenced;
        c.shift = 0;
        t.run(c);
    }
}

void far(Tester &t) {
    for (Case &c : t.draw(6, t.routine.level > 1)) {
        c.arrangement = Arrangement::Far;
        t.run(c);
    }
    // With two lines the stride itself needs all 64 bits.
    for (Case &c : t.through_every_name(t.draw(Small))) {
        c.arrangement = Arrangement::Far;
        c.m = c.n = c.k = 2;
        if (c.symbol->wide) t.run(c);
    }
}

void null_operands(Tester &t) {
    for (const Parameter &parameter : t.routine.parameters) {
        if (parameter.kind != Parameter::Size && parameter.scalar != &Case::alpha) continue;
        for (Case &c : t.draw(18, 2)) {
            c.null_if_unused = true;
            c.beta = t.random.pick(std::array{0.0, 1.0, 1.3});
            if (parameter.size) c.*parameter.size = 0;
            else c.alpha = 0;
            t.run(c);
        }
    }
}

void alignment(Tester &t) {
    for (Case &c : t.draw(12, 4, t.routine.level != 2)) {
        c.shift = 0;
        c.other_shifts = {1, t.random.between(2, 15)};
        t.run(c);
    }
}

bool can_alias(const Routine &routine) {
    const bool two_inputs = routine.takes("beta") || routine.takes("real_beta") || routine.takes("y");
    return routine.level == 1 ? routine.is(InPlace) || routine.is(KeepsZeros)
                              : two_inputs && !routine.stem.ends_with("rk");
}

bool writes_arrays(const Routine &routine) { return has_arrays(routine) && routine.returns == Returns::Nothing; }

} // namespace

std::vector<Aspect> memory_aspects() {
    return {
        {"last_columns", [](const Routine &r) { return r.level == 2 && has_arrays(r); }, last_columns},
        {"aliased", can_alias, aliased},
        {"interleaved", [](const Routine &r) { return writes_arrays(r) && !r.has_halves(); }, interleaved},
        {"fenced", writes_arrays, fenced, HostMemory},
        {"far", has_arrays, far, BeyondReference | HostMemory},
        {"null_operands", has_arrays, null_operands, BeyondReference},
        {"alignment", has_arrays, alignment, CpuArithmetic},
    };
}
