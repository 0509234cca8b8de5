// A kernel, and the launcher through which C reaches it.

#include <cstdio>

#include "kernel.h"

__global__ void helloKernel(int value) { printf("hello from GPU! %d\n", value); }

extern "C" void hello_kernel(int value) { helloKernel<<<1, 1>>>(value); }
