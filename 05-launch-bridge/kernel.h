// Two ways to a template kernel from plain C++. T is int, float or double.

#pragma once

struct CUstream_st;  // cudaStream_t is a pointer to this, so no CUDA header is needed

// Queues data[i] *= factor on the stream. data is device memory.
template <typename T>
void scale(T* data, int size, T factor, CUstream_st* stream);

// The kernel itself, for callers that choose their own grid and block.
template <typename T>
using ScaleKernel = void (*)(T* data, int size, T factor);

template <typename T>
ScaleKernel<T> scaleKernelAddress();
