// One template kernel. Its name never leaves this file; two host functions do.

#include "kernel.h"
#include "launch.h"

template <typename T>
__global__ void scaleKernel(T* data, int size, T factor) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < static_cast<unsigned>(size)) data[i] *= factor;
}

template <typename T>
void scale(T* data, int size, T factor, CUstream_st* stream) {
    if (size <= 0) return;
    const unsigned blocks = (size - 1) / 256 + 1;
    launch(scaleKernel<T>, {blocks, 256, 0, stream}, data, size, factor);
}

template <typename T>
ScaleKernel<T> scaleKernelAddress() {
    return scaleKernel<T>;
}

// g++ cannot instantiate what it cannot see, so every type is listed here.
template void scale(int*, int, int, CUstream_st*);
template void scale(float*, int, float, CUstream_st*);
template void scale(double*, int, double, CUstream_st*);

template ScaleKernel<int> scaleKernelAddress();
template ScaleKernel<float> scaleKernelAddress();
template ScaleKernel<double> scaleKernelAddress();
