// The CPU runtime's library: error state, device memory, and the queue of launches.

#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "launch.h"

struct CUstream_st {};
struct CUevent_st {
    std::optional<std::chrono::steady_clock::time_point> time;
};

namespace {

using cpu_runtime::position;

struct Configuration {
    dim3 grid, block;
    bool valid;
};

struct Launch {
    Configuration configuration;
    bool hasHostPointer;
    std::unique_ptr<const cpu_runtime::Body> body;
};

struct Device {
    std::mutex mutex;
    std::map<const void*, cpu_runtime::Unpacker> kernels;
    std::map<void*, size_t> allocations;
    std::vector<Launch> queue;
    cudaError_t fault = cudaSuccess;  // a kernel's fault is never cleared
};

// Made on first use and never destroyed: static objects of the program may use it at either end.
Device& device() {
    static auto* const instance = new Device;
    return *instance;
}

thread_local cudaError_t lastError = cudaSuccess;
thread_local std::optional<Configuration> nextConfiguration;
thread_local bool insideKernel = false;

[[noreturn]] void needGpu(const char* what) {
    std::fprintf(stderr, "CPU runtime: %s needs a GPU\n", what);
    std::exit(EXIT_FAILURE);
}

// The frame of every API call: one at a time, refused after a fault, its error recorded.
template <typename Work>
cudaError_t call(Work work) {
    if (insideKernel) needGpu("a launch or a runtime call inside a kernel");
    const std::lock_guard lock(device().mutex);
    const cudaError_t error = device().fault != cudaSuccess ? device().fault : work();
    if (error != cudaSuccess) lastError = error;
    return error;
}

bool onDevice(const volatile void* pointer, size_t bytes) {
    for (const auto& [start, size] : device().allocations) {
        const size_t offset = uintptr_t(pointer) - uintptr_t(start);
        if (offset <= size && bytes <= size - offset) return true;
    }
    return false;
}

// Device memory is closed to host code, which crashes on it as it would beside a GPU.
void protectDeviceMemory(int access) {
    for (const auto& [start, size] : device().allocations) mprotect(start, size, access);
}

template <typename Visit>
void forEach(dim3& index, dim3 size, Visit visit) {
    for (index.z = 0; index.z < size.z; ++index.z)
        for (index.y = 0; index.y < size.y; ++index.y)
            for (index.x = 0; index.x < size.x; ++index.x) visit();
}

void run(const Launch& launch) {
    position.grid = launch.configuration.grid;
    position.block = launch.configuration.block;
    insideKernel = true;
    forEach(position.blockIndex, position.grid, [&] {
        forEach(position.threadIndex, position.block, [&] { launch.body->runThread(); });
    });
    insideKernel = false;
}

// Runs the waiting kernels and then `work`. Nothing else runs them, so a forgotten
// synchronize loses their output.
template <typename Work>
cudaError_t afterQueue(Work work) {
    return call([&] {
        protectDeviceMemory(PROT_READ | PROT_WRITE);
        for (const Launch& launch : std::exchange(device().queue, {})) {
            if (launch.hasHostPointer) device().fault = cudaErrorIllegalAddress;
            if (device().fault == cudaSuccess) run(launch);
        }
        const cudaError_t error = device().fault != cudaSuccess ? device().fault : work();
        protectDeviceMemory(PROT_NONE);
        return error;
    });
}

double volume(dim3 size) { return 1.0 * size.x * size.y * size.z; }

}  // namespace

cpu_runtime::Position cpu_runtime::position;

void cpu_runtime::configure(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t) {
    const bool valid = volume(block) >= 1 && volume(block) <= 1024 && block.z <= 64 &&
                       volume(grid) >= 1 && grid.x <= INT32_MAX && grid.y <= 65535 &&
                       grid.z <= 65535 && sharedBytes <= 49152;
    if (valid && volume(grid) * volume(block) > 0x1p32) needGpu("a launch of over 2^32 threads");
    nextConfiguration = {grid, block, valid};
}

void cpu_runtime::enqueue(std::initializer_list<const volatile void*> pointers,
                          const Body* ownedBody) {
    std::unique_ptr<const Body> body(ownedBody);
    const auto configuration = std::exchange(nextConfiguration, std::nullopt);
    call([&] {
        if (!configuration) return cudaErrorMissingConfiguration;
        if (!configuration->valid) return cudaErrorInvalidValue;
        bool hasHostPointer = false;
        for (const auto* pointer : pointers) hasHostPointer |= pointer && !onDevice(pointer, 0);
        device().queue.push_back({*configuration, hasHostPointer, std::move(body)});
        return cudaSuccess;
    });
}

bool cpu_runtime::registerKernel(const void* kernel, Unpacker unpacker) noexcept {
    return device().kernels.emplace(kernel, unpacker).second;
}

cudaError_t cpu_runtime::copySymbol(void* to, const void* from, size_t bytes, bool fits) {
    return afterQueue([&] {
        if (fits) std::memcpy(to, from, bytes);
        return fits ? cudaSuccess : cudaErrorInvalidValue;
    });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args,
                             size_t sharedBytes, cudaStream_t stream) {
    const auto found = device().kernels.find(kernel);
    if (found == device().kernels.end()) return call([] { return cudaErrorInvalidResourceHandle; });
    const cudaError_t earlier = cudaGetLastError();
    cpu_runtime::configure(grid, block, sharedBytes, stream);
    found->second(args);
    return lastError != cudaSuccess ? lastError : std::exchange(lastError, earlier);
}

cudaError_t cudaDeviceSynchronize() {
    return afterQueue([] { return cudaSuccess; });
}

cudaError_t cudaPeekAtLastError() { return lastError; }
cudaError_t cudaGetLastError() { return std::exchange(lastError, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
#define NAME(name, number, text) \
    if (error == (name)) return #name;
    CPU_CUDA_ERRORS(NAME)
    return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define TEXT(name, number, text) \
    if (error == (name)) return text;
    CPU_CUDA_ERRORS(TEXT)
    return "unrecognized error code";
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
    return call([&] {
        if (!memory) return cudaErrorInvalidValue;
        *memory = nullptr;
        if (bytes == 0) return cudaSuccess;
        // A third of the machine leaves the program room for its host copies.
        size_t available = size_t(sysconf(_SC_PHYS_PAGES)) * size_t(sysconf(_SC_PAGESIZE)) / 3;
        for (const auto& allocation : device().allocations) available -= allocation.second;
        if (bytes > available) return cudaErrorMemoryAllocation;
        void* start = mmap(nullptr, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) return cudaErrorMemoryAllocation;
        std::memset(start, 0xA5, bytes);  // a GPU does not promise zeros either
        mprotect(start, bytes, PROT_NONE);
        device().allocations[start] = bytes;
        *memory = start;
        return cudaSuccess;
    });
}

cudaError_t cudaFree(void* memory) {
    return afterQueue([&] {
        const auto allocation = device().allocations.extract(memory);
        if (allocation) munmap(memory, allocation.mapped());
        return allocation || !memory ? cudaSuccess : cudaErrorInvalidValue;
    });
}

cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
    return afterQueue([&] {
        if (bytes == 0) return cudaSuccess;
        if (!onDevice(memory, bytes)) return cudaErrorInvalidValue;
        std::memset(memory, value, bytes);
        return cudaSuccess;
    });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const auto suits = [&](const void* pointer, cudaMemcpyKind kindWithItOnDevice) {
        const bool promised = kind == kindWithItOnDevice || kind == cudaMemcpyDeviceToDevice;
        return pointer && (promised || onDevice(pointer, 1) ? onDevice(pointer, bytes) : true);
    };
    return afterQueue([&] {
        if (bytes == 0) return cudaSuccess;
        if (!suits(to, cudaMemcpyHostToDevice) || !suits(from, cudaMemcpyDeviceToHost)) {
            return cudaErrorInvalidValue;
        }
        std::memmove(to, from, bytes);
        return cudaSuccess;
    });
}

// All streams share the one queue, which is one of the orders that a GPU may choose.
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    *stream = new CUstream_st;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaDeviceSynchronize(); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    *event = new CUevent_st;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    return afterQueue([&] {
        event->time = std::chrono::steady_clock::now();
        return cudaSuccess;
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaDeviceSynchronize(); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return call([&] {
        if (!start->time || !end->time) return cudaErrorInvalidResourceHandle;
        *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
        return cudaSuccess;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}
