// The error check, and an array that owns its memory on the GPU.

#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

inline void checkCuda(cudaError_t error, const char* operation) {
    if (error == cudaSuccess) return;
    cudaGetLastError();  // reported here, so the next launch must not be blamed for it
    std::string message = std::string(operation) + ": " + cudaGetErrorString(error);
    message += " (error " + std::to_string(error) + ")";
    if (error == cudaErrorInsufficientDriver) {
        message += ". There may be no NVIDIA driver at all: see if nvidia-smi lists a GPU";
    }
    throw std::runtime_error(message);
}

template <typename T>
class DeviceArray {
public:
    explicit DeviceArray(std::size_t size) {
        T* memory = nullptr;
        checkCuda(cudaMalloc(&memory, size * sizeof(T)), "allocating GPU memory");
        memory_.reset(memory);
    }

    T* get() const { return memory_.get(); }

    // Does not wait for the GPU. The runtime has taken its copy of a vector when this returns.
    void upload(const std::vector<T>& values) {
        checkCuda(cudaMemcpyAsync(get(), values.data(), values.size() * sizeof(T),
                                  cudaMemcpyHostToDevice),
                  "uploading");
    }

    std::vector<T> download(std::size_t size) const {
        std::vector<T> values(size);
        checkCuda(cudaMemcpy(values.data(), get(), size * sizeof(T), cudaMemcpyDeviceToHost),
                  "downloading");
        return values;
    }

private:
    std::unique_ptr<T, decltype(&cudaFree)> memory_{nullptr, cudaFree};
};
