// Declares device code and device data that polynomial.cu defines.

#pragma once

#include "complex_number.h"
#include "kernel.h"

extern __constant__ float coefficientTable[termCount];

__device__ Complex evaluate(Complex z);
