// gpuvec for C++. Header-only, so its templates and exceptions are built by the client's compiler.

#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "gpuvec.h"

template <typename T>
class GpuVector {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                  "GpuVector holds float or double");

public:
    explicit GpuVector(const std::vector<T>& values) : size_(values.size()) {
        gpuvec* vector = nullptr;
        check(
            gpuvec_create(std::is_same_v<T, float> ? GPUVEC_FLOAT : GPUVEC_DOUBLE, size_, &vector));
        vector_.reset(vector);
        check(gpuvec_write(vector, values.data(), size_));
    }

    void scale(T factor) { check(gpuvec_scale(vector_.get(), factor)); }

    std::vector<T> read() const {
        std::vector<T> values(size_);
        check(gpuvec_read(vector_.get(), values.data(), size_));
        return values;
    }

private:
    static void check(gpuvec_status status) {
        if (status == GPUVEC_OK) return;
        throw std::runtime_error(std::string(gpuvec_status_message(status)) + ": " +
                                 gpuvec_last_error());
    }

    std::size_t size_;
    std::unique_ptr<gpuvec, decltype(&gpuvec_destroy)> vector_{nullptr, gpuvec_destroy};
};
