// The one place where the library is handed a case.
#pragma once

#include "harness/arrays.hpp"

enum class Memory { Host, Gpu };

/// Makes the call, and checks its error reports and its floating-point environment. Returns a function's result;
/// a position counts from 1.
Value call(const Case &c, const Problem &problem, const Arrays &arrays, Memory memory);

/// The call, as it appears in a complaint.
std::string describe(const Case &c, const Arrays &arrays);
