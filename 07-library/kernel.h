// Private to the library. T is float or double.

#pragma once

#include <cstddef>

// Queues data[i] *= factor. The caller checks the launch and waits for it.
template <typename T>
void scale(T* data, std::size_t size, T factor);
