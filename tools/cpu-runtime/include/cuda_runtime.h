// The part of the CUDA runtime API that the CPU runtime provides. Valid C and C++.

#ifndef CPU_CUDA_RUNTIME_H
#define CPU_CUDA_RUNTIME_H

#include <stddef.h>

#ifndef __CUDACC__
#define __global__
#endif
#define __host__
#define __device__
#define __constant__

// Numbers and texts are those of CUDA 13.
#define CPU_CUDA_ERRORS(X)                                                             \
    X(cudaSuccess, 0, "no error")                                                      \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                    \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                   \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")              \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                             \
    X(cudaErrorInsufficientDriver, 35,                                                 \
      "CUDA driver version is insufficient for CUDA runtime version")                  \
    X(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured") \
    X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                    \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                  \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")
#define CPU_CUDA_ENUMERATOR(name, number, text) name = (number),
typedef enum cudaError { CPU_CUDA_ERRORS(CPU_CUDA_ENUMERATOR) } cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept : x(x), y(y), z(z) {}
#endif
} dim3;

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

#ifdef __cplusplus
#define CPU_CUDA_DEFAULT(value) = value
extern "C" {
#else
#define CPU_CUDA_DEFAULT(value)
#endif

cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args,
                             size_t sharedBytes, cudaStream_t stream);
cudaError_t cudaDeviceSynchronize(void);

cudaError_t cudaMalloc(void** memory, size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemset(void* memory, int value, size_t bytes);
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream CPU_CUDA_DEFAULT(nullptr));

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream CPU_CUDA_DEFAULT(nullptr));
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);

#ifdef __cplusplus
}

template <typename T>
cudaError_t cudaMalloc(T** memory, size_t bytes) {
    return cudaMalloc(reinterpret_cast<void**>(memory), bytes);
}

template <typename Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** args,
                             size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
    return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, args, sharedBytes,
                            stream);
}
#endif

#endif
