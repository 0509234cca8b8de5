// The kernels that use the weights: one combines the tiles into the estimate, one picks parents.

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "kernel.h"

using Weight = std::uint64_t;

constexpr unsigned combineThreads = 512;

// Both kernels round through this, so a tile ends exactly where the next one starts.
__device__ static Weight scaled(Weight weight, double scale) {
    return __double2ull_rn(double(weight) * scale);
}

// One block brings all tiles to a common scale, lays them end to end, and adds up the estimate.
__global__ void __launch_bounds__(combineThreads)
    combineTilesKernel(const Tile* tiles, unsigned tileCount, TileShare* shares, Mean* mean) {
    using FindBest = cub::BlockReduce<float, combineThreads>;
    using Scan = cub::BlockScan<Weight, combineThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    using AddUp = cub::BlockReduce<Mean, combineThreads>;
    __shared__ FindBest::TempStorage bestStorage;
    __shared__ Scan::TempStorage scanStorage;
    __shared__ AddUp::TempStorage sumStorage;
    __shared__ float overallBest;

    float best = -INFINITY;
    for (unsigned t = threadIdx.x; t < tileCount; t += combineThreads) {
        best = fmaxf(best, tiles[t].bestLogWeight);
    }
    best = FindBest(bestStorage).Reduce(best, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0) overallBest = best;

    const auto add = [](const Mean& a, const Mean& b) {
        return Mean{a.x + b.x, a.y + b.y, a.cos + b.cos, a.sin + b.sin};
    };
    Weight total = 0;
    Mean sum{};
    for (unsigned first = 0; first < tileCount; first += combineThreads) {
        const unsigned t = first + threadIdx.x;
        const Tile tile = t < tileCount ? tiles[t] : Tile{{}, -INFINITY};
        __syncthreads();  // overallBest is written, and scanStorage is free again
        const double scale = expf(tile.bestLogWeight - overallBest);
        const TileSums& s = tile.sums;
        sum = add(sum, {scale * s.x, scale * s.y, scale * s.cos, scale * s.sin});

        Weight before = 0, batch = 0;
        Scan(scanStorage).ExclusiveSum(scaled(s.weight, scale), before, batch);
        if (t < tileCount) shares[t] = {total + before, scale};
        total += batch;
    }

    sum = AddUp(sumStorage).Reduce(sum, add);
    if (threadIdx.x == 0) {
        shares[tileCount] = {total, 0};
        const double share = 1 / double(total);
        *mean = {sum.x * share, sum.y * share, sum.cos * share, sum.sin * share};
    }
}

// Systematic resampling turned around. The marks are evenly spaced, so the weight before a
// particle says how many children come before its own, and no tile needs another's weights.
__global__ void __launch_bounds__(threadsPerTile)
    resampleKernel(const unsigned* weights, const TileShare* shares, unsigned count, double offset,
                   unsigned* parents) {
    using Scan = cub::BlockScan<Weight, threadsPerTile, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage scanStorage;
    __shared__ unsigned childrenEnd[tileSize];

    const unsigned tileStart = blockIdx.x * tileSize;
    const TileShare share = shares[blockIdx.x];
    const Weight total = shares[gridDim.x].start;
    const double marksPerWeight = count / double(total);
    const auto marksBelow = [&](Weight weight) {
        const unsigned marks = __double2uint_ru(double(weight) * marksPerWeight - offset);
        return weight == total ? count : min(marks, count);
    };

    unsigned own[particlesPerThread];
    cub::LoadDirectBlockedVectorized(int(threadIdx.x), const_cast<unsigned*>(weights) + tileStart,
                                     own);
    Weight running = 0;
    for (const unsigned weight : own) running += weight;
    Scan(scanStorage).ExclusiveSum(running, running);
    for (unsigned k = 0; k < particlesPerThread; ++k) {
        running += own[k];
        childrenEnd[threadIdx.x * particlesPerThread + k] =
            marksBelow(share.start + scaled(running, share.scale));
    }
    __syncthreads();

    // A thread for each child, not each parent, because one parent may have thousands.
    const unsigned end = childrenEnd[tileSize - 1];
    for (unsigned child = marksBelow(share.start) + threadIdx.x; child < end;
         child += threadsPerTile) {
        unsigned parent = 0;
#pragma unroll
        for (unsigned half = tileSize / 2; half > 0; half /= 2) {
            if (childrenEnd[parent + half - 1] <= child) parent += half;
        }
        parents[child] = tileStart + parent;
    }
}

void launchCombineTiles(const Tile* tiles, unsigned count, TileShare* shares, Mean* mean) {
    combineTilesKernel<<<1, combineThreads>>>(tiles, tilesFor(count), shares, mean);
}

void launchResample(const unsigned* weights, const TileShare* shares, unsigned count, double offset,
                    unsigned* parents) {
    resampleKernel<<<tilesFor(count), threadsPerTile>>>(weights, shares, count, offset, parents);
}
