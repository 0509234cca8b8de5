// A C++ client of the static library, through the class template.

#include <cstdio>
#include <cstdlib>

#include "gpuvec.hpp"

int main() try {
    const std::vector<double> input{1, 2, 3};
    GpuVector<double> vector(input);
    vector.scale(0.5);
    const std::vector<double> output = vector.read();

    for (std::size_t i = 0; i < input.size(); ++i) {
        if (output[i] == input[i] * 0.5) continue;
        std::fprintf(stderr, "element %zu is %g, not %g\n", i, output[i], input[i] * 0.5);
        return EXIT_FAILURE;
    }
    std::printf("C++, static library: %g %g %g\n", output[0], output[1], output[2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
