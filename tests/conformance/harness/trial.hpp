// Runs one case from start to verdict.
#pragma once

#include "harness/call.hpp"

/// The call in progress, for the report of a failure or a crash.
inline std::string current_call;

/// Throws a Failure if the library gets the case wrong.
void run_trial(const Case &c, Memory memory);
