// The library's only device code.

#include "kernel.h"

template <typename T>
__global__ void scaleKernel(T* data, std::size_t size, T factor) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < size) data[i] *= factor;
}

template <typename T>
void scale(T* data, std::size_t size, T factor) {
    if (size == 0) return;
    const auto blocks = static_cast<unsigned>((size - 1) / 256 + 1);
    scaleKernel<<<blocks, 256>>>(data, size, factor);
}

template void scale(float*, std::size_t, float);
template void scale(double*, std::size_t, double);
