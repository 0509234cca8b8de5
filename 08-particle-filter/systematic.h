// Systematic resampling, serially.

#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

// Lays the weights end to end, puts evenly spaced marks along them, and gives each mark's child
// the particle under it as its parent. Calls adopt(child, parent) once for each child.
template <typename Adopt>
void resampleSystematically(const std::vector<double>& weights, double offset, Adopt adopt) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double spacing = total / double(weights.size());
    std::size_t parent = 0;
    double end = weights[0];
    for (std::size_t child = 0; child < weights.size(); ++child) {
        const double mark = (double(child) + offset) * spacing;
        while (end <= mark && end < total) end += weights[++parent];
        adopt(child, parent);
    }
}
