// What nvcc gives every .cu file unasked. Host files do not get it, so threadIdx fails there.

#pragma once
#pragma GCC system_header  // the warning flags of a program are for its own code

// These reach the translator as they are, and #ifdef still finds them.
#define __global__ __global__
#define __host__ __host__
#define __device__ __device__
#define __constant__ __constant__
#define __shared__ __shared__
#define __managed__ __managed__

// The compiler fails on the name, which is then refused like the others in lacks.txt.
#define __cluster_dims__(...) __attribute__((aligned(__cluster_dims__)))

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

#include "atomics.h"
#include "intrinsics.h"
#include "kernel.h"
#include "lambdas.h"
#include "maths.h"
#include "order.h"
#include "packed.h"
#include "printing.h"
#include "restrict.h"
#include "variables.h"
#include "warp.h"
