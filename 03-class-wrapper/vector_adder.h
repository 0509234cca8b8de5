// A class that works on the GPU, with no CUDA in its header.

#pragma once

#include <cstddef>
#include <memory>
#include <vector>

// Adds vectors of one size. Movable, not copyable. A CUDA error throws std::runtime_error.
class VectorAdder {
public:
    using Vector = std::vector<int>;

    explicit VectorAdder(std::size_t size);

    // Two routes to the same kernel. Your own class needs only one.
    Vector addWithChevrons(const Vector& a, const Vector& b);      // in kernel.cu
    Vector addWithLaunchKernel(const Vector& a, const Vector& b);  // in vector_adder.cpp

private:
    struct DeviceFree {
        void operator()(int* memory) const noexcept;
    };
    using DeviceArray = std::unique_ptr<int, DeviceFree>;

    static DeviceArray allocate(std::size_t size);
    void upload(const Vector& a, const Vector& b);
    Vector downloadSum() const;

    std::size_t size_;
    DeviceArray a_, b_, sum_;
};
