#include "harness/trial.hpp"

#include "harness/data.hpp"
#include "model/failure.hpp"

namespace {

bool same_bits(const Value &x, const Value &y) { return std::memcmp(&x, &y, sizeof x) == 0; }

void require_same(Role role, const Matrix &got, const Matrix &want, const char *complaint) {
    got.for_each([&](Index i, Index j) {
        require(same_bits(got(i, j), want(i, j)), role_names[role], '[', i, ',', j, "] ", complaint, ": ", want(i, j),
                " became ", got(i, j));
    });
}

/// Makes the call, and checks that it changed only what it may.
Outcome perform(const Case &c, const Problem &problem, Memory memory) {
    const Arrays arrays(c, problem);
    current_call = describe(c, arrays);
    fill(c, problem, arrays);

    Outcome outcome;
    for (const Array &array : arrays.all) outcome.before[array.role] = array.load();
    outcome.result = call(c, problem, arrays, memory);
    for (const Array &array : arrays.all) {
        const bool write_protected = memory == Memory::Host && !arrays.buffers[array.buffer].written;
        if (write_protected) continue;
        outcome.after[array.role] = array.load();
        const bool is_output = array.written || c.arrangement == Arrangement::Identical;
        if (!is_output || problem.idle || !c.bad.empty())
            require_same(array.role, outcome.after[array.role], outcome.before[array.role], "must not change");
    }
    arrays.check_surroundings();
    return outcome;
}

} // namespace

void run_trial(const Case &c, Memory memory) {
    const Problem problem = c.routine->problem(c);
    const Outcome outcome = perform(c, problem, memory);
    if (c.bad.empty()) c.routine->oracle(c, problem, outcome);

    for (const Index shift : c.other_shifts) {
        Case shifted = c;
        shifted.shift = shift;
        const Outcome again = perform(shifted, problem, memory);
        require(same_bits(again.result, outcome.result), "the result depends on alignment");
        for (const Operand &operand : problem.operands)
            require_same(operand.role, again.after[operand.role], outcome.after[operand.role], "depends on alignment");
    }
}
