// The launchers, in plain C++. Each queues a kernel; the caller checks it. Every pointer is to
// memory that the GPU can reach.

#pragma once

#include <cstdint>

#include "backend.h"
#include "landmark_search.h"

// A block of threads works on one tile of particles. Arrays are padded to whole tiles.
constexpr unsigned threadsPerTile = 256;
constexpr unsigned particlesPerThread = 8;
constexpr unsigned tileSize = threadsPerTile * particlesPerThread;

HOST_DEVICE constexpr unsigned tilesFor(unsigned count) { return (count - 1) / tileSize + 1; }

// Weights are whole numbers, because those add up to the same in any order.
// The best particle of each tile has this one.
constexpr float fullWeight = 0x1p31F;

// An array for each field, so that neighbouring threads touch neighbouring addresses.
struct ParticleArrays {
    float *x, *y, *yaw;
};

struct Noise {
    Particle sigma;
    std::uint64_t seed;
    unsigned round;  // counts up, so that no random number is used twice
};

struct Sighting {
    Hint hint;
    Point seen;
};

struct TileSums {
    std::uint64_t weight;
    float x, y, cos, sin;  // weighted, with x and y measured from Step::anchor
};

struct alignas(16) Tile {
    TileSums sums;
    float bestLogWeight;
};

// A tile's place among the weights of all particles, and the factor that brings it to their scale.
struct alignas(16) TileShare {
    std::uint64_t start;
    double scale;
};

struct Step {
    unsigned count;
    ParticleArrays from, to;
    const unsigned* parents;  // null if each particle is its own
    Motion motion;
    Noise noise;
    SortedMap map;
    const Sighting* sightings;
    unsigned sightingCount;
    float observationNoise;
    Point anchor;  // near the particles, which keeps the sums of floats small and precise
    unsigned* weights;
    Tile* tiles;
};

// In kernel.cu.
void launchNothing();
void launchInitialise(ParticleArrays particles, unsigned count, Particle centre, Noise noise);
void launchPredictAndWeigh(const Step& step);

// In resample.cu. `shares` has one entry more than there are tiles, which starts at the total.
void launchCombineTiles(const Tile* tiles, unsigned count, TileShare* shares, Mean* mean);
void launchResample(const unsigned* weights, const TileShare* shares, unsigned count, double offset,
                    unsigned* parents);
