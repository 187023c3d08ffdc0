// The two oracles of Levels 2 and 3: every routine there is a sum of products, or undoes one.
#pragma once

#include "model/routine.hpp"

/// The last operand becomes the sum of the terms plus beta times itself. Works out what is read and written.
Problem product(std::vector<Operand> operands, std::vector<Term> terms, Value beta);

/// The product of a problem's first term, without alpha.
Matrix multiply(const Case &c, const Problem &problem, const ByRole<Matrix> &values);

void check_product(const Case &c, const Problem &problem, const Outcome &outcome);

/// For op(A) X = alpha B or X op(A) = alpha B, stated as the product that it undoes.
void check_solve(const Case &c, const Problem &problem, const Outcome &outcome);
