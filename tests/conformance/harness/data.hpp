// The numbers that a case's arrays hold.
#pragma once

#include "harness/arrays.hpp"

/// Fills the arrays that are to be read. The values depend on the case's seed, and not on where the arrays lie.
void fill(const Case &c, const Problem &problem, const Arrays &arrays);
