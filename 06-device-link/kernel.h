// The launcher, as plain C++.

#pragma once

#include <array>
#include <vector>

#include "complex_number.h"

constexpr int termCount = 4;
using Coefficients = std::array<float, termCount>;  // highest power first

// Returns z * p(z) for each point z. A CUDA error throws std::runtime_error.
std::vector<Complex> evaluateAll(const Coefficients& p, std::vector<Complex> points);
