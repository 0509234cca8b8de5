// The kernels that run the model: one to scatter the particles, one to move and weigh them.

#include <curand_kernel.h>

#include <cub/block/block_reduce.cuh>

#include "kernel.h"

// Philox computes its numbers from (seed, particle, round), so no state is kept in memory.
__device__ static Particle withNoise(Particle p, Noise noise, unsigned particle) {
    curandStatePhilox4_32_10_t state;
    curand_init(noise.seed, particle, 4ULL * noise.round, &state);
    const float4 normal = curand_normal4(&state);
    return jittered(p, noise.sigma, {normal.x, normal.y, normal.z});
}

__device__ static Particle load(ParticleArrays from, unsigned i) {
    return {from.x[i], from.y[i], from.yaw[i]};
}

__device__ static void store(ParticleArrays to, unsigned i, Particle p) {
    to.x[i] = p.x;
    to.y[i] = p.y;
    to.yaw[i] = p.yaw;
}

__device__ static TileSums operator+(const TileSums& a, const TileSums& b) {
    return {a.weight + b.weight, a.x + b.x, a.y + b.y, a.cos + b.cos, a.sin + b.sin};
}

// The k-th particle of this thread.
__device__ static unsigned indexOf(unsigned k) {
    return blockIdx.x * tileSize + k * threadsPerTile + threadIdx.x;
}

// Turns a tile's log weights into weights, and leaves the sums that the estimate needs.
__device__ static void summarise(const Step& step, const Frame* frames, const float* logWeights) {
    using FindBest = cub::BlockReduce<float, threadsPerTile>;
    using AddUp = cub::BlockReduce<TileSums, threadsPerTile>;
    __shared__ FindBest::TempStorage bestStorage;
    __shared__ AddUp::TempStorage sumStorage;
    __shared__ float tileBest;

    float best = -INFINITY;
    for (unsigned k = 0; k < particlesPerThread; ++k) best = fmaxf(best, logWeights[k]);
    best = FindBest(bestStorage).Reduce(best, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0) tileBest = best;
    __syncthreads();

    TileSums sums{};
    for (unsigned k = 0; k < particlesPerThread; ++k) {
        const float weight = fullWeight * expf(logWeights[k] - tileBest);
        const unsigned whole = __float2uint_rn(weight);
        const Frame f = frames[k];
        step.weights[indexOf(k)] = whole;
        sums = sums + TileSums{whole, weight * (f.x - step.anchor.x),
                               weight * (f.y - step.anchor.y), weight * f.cos, weight * f.sin};
    }
    sums =
        AddUp(sumStorage).Reduce(sums, [](const TileSums& a, const TileSums& b) { return a + b; });
    if (threadIdx.x == 0) step.tiles[blockIdx.x] = {sums, tileBest};
}

__global__ void emptyKernel() {}

__global__ void initialiseKernel(ParticleArrays particles, unsigned count, Particle centre,
                                 Noise noise) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) store(particles, i, withNoise(centre, noise, i));
}

// Several serial loops in one kernel, so that a particle is read once and written once.
__global__ void __launch_bounds__(threadsPerTile, 4) predictAndWeighKernel(const Step step) {
    // All the loads come first, so that they wait for memory together.
    Particle particles[particlesPerThread];
    for (unsigned k = 0; k < particlesPerThread; ++k) {
        const unsigned i = min(indexOf(k), step.count - 1);  // the padding copies the last one
        particles[k] = load(step.from, step.parents ? step.parents[i] : i);
    }

    Frame frames[particlesPerThread];
#pragma unroll
    for (unsigned k = 0; k < particlesPerThread; ++k) {
        const Particle p = withNoise(moved(particles[k], step.motion), step.noise, indexOf(k));
        store(step.to, indexOf(k), p);
        frames[k] = frameOf(p);
    }

    float missSquared[particlesPerThread] = {};
    for (unsigned j = 0; j < step.sightingCount; ++j) {
        const Sighting s = step.sightings[j];
#pragma unroll
        for (unsigned k = 0; k < particlesPerThread; ++k) {
            missSquared[k] += nearestSquared(step.map, onMap(frames[k], s.seen), s.hint);
        }
    }

    float logWeights[particlesPerThread];
    for (unsigned k = 0; k < particlesPerThread; ++k) {
        const bool isPadding = indexOf(k) >= step.count;
        logWeights[k] =
            isPadding ? -INFINITY : logLikelihood(missSquared[k], step.observationNoise);
    }
    summarise(step, frames, logWeights);
}

void launchNothing() { emptyKernel<<<1, 1>>>(); }

void launchInitialise(ParticleArrays particles, unsigned count, Particle centre, Noise noise) {
    initialiseKernel<<<(count - 1) / 256 + 1, 256>>>(particles, count, centre, noise);
}

void launchPredictAndWeigh(const Step& step) {
    predictAndWeighKernel<<<tilesFor(step.count), threadsPerTile>>>(step);
}
