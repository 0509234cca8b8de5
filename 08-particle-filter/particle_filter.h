// A particle filter that localises a vehicle on a map of landmarks. No CUDA in here.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "backend.h"

// Map coordinates are doubles: UTM's millions of metres would leave a float half a metre coarse.
struct Position {
    double x, y;
};

struct Pose {
    double x, y, yaw;
};

struct Control {
    double speed, yawRate;
};

constexpr std::size_t maxParticles = 1 << 30;
constexpr std::size_t maxLandmarks = 1'000'000;
constexpr std::size_t maxObservations = 1024;   // in one step
constexpr double maxMetresFromStart = 100'000;  // a float still resolves 8 mm there

struct FilterSettings {
    std::size_t particles = 1000;
    std::uint64_t seed = 1;
    Pose poseNoise{0.3, 0.3, 0.01};  // standard deviations, at the start and in each step
    double observationNoise = 0.3;
};

// Call initialise, and then for each step predict (not needed in the first), weigh, estimate and
// resample, in that order. Every failure is an exception.
class ParticleFilter {
public:
    ParticleFilter(std::vector<Position> landmarks, const FilterSettings& settings,
                   MakeBackend makeBackend);

    void initialise(const Pose& start);
    void predict(const Control& control, double seconds);
    void weigh(const std::vector<Point>& observations);
    Pose estimate();  // yaw is in [0, 2 pi]
    void resample();

private:
    enum class Stage { Empty, Sampled, Predicted, Weighed };

    std::vector<Position> landmarks_;
    FilterSettings settings_;
    MakeBackend makeBackend_;
    std::unique_ptr<Backend> backend_;
    std::mt19937_64 random_;
    Position origin_{};
    Stage stage_ = Stage::Empty;
};
