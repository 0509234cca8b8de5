// Evaluates a polynomial on the GPU, and checks it with the host half of the same class.

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "kernel.h"

int main() try {
    // Small whole numbers are exact in a float, so host and device must agree exactly.
    const Coefficients p{2, 0, -3, 5};
    const std::vector<Complex> points{{1, 0}, {0, 1}, {2, -1}};
    const std::vector<Complex> values = evaluateAll(p, points);

    for (std::size_t i = 0; i < points.size(); ++i) {
        const Complex z = points[i], value = values[i];
        const Complex expected = z * (((z * Complex{p[0], 0} + p[1]) * z + p[2]) * z + p[3]);
        if (value.re != expected.re || value.im != expected.im) {
            std::fprintf(stderr, "value %zu is %g%+gi, not %g%+gi\n", i, value.re, value.im,
                         expected.re, expected.im);
            return EXIT_FAILURE;
        }
        std::printf("z = %g%+gi: z * p(z) = %g%+gi\n", z.re, z.im, value.re, value.im);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
