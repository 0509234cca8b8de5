// The kernel, which cannot be a member, and the one method that needs nvcc.

#include "kernel.h"
#include "vector_adder.h"

__global__ void addKernel(const int* a, const int* b, int* sum, std::size_t size) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < size) sum[i] = a[i] + b[i];
}

VectorAdder::Vector VectorAdder::addWithChevrons(const Vector& a, const Vector& b) {
    upload(a, b);
    addKernel<<<blocksFor(size_), threadsPerBlock>>>(a_.get(), b_.get(), sum_.get(), size_);
    return downloadSum();
}
