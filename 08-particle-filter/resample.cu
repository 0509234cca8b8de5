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

// One block, in which each thread takes a run of tiles.
__global__ void __launch_bounds__(combineThreads)
    combineTilesKernel(const Tile* __restrict__ tiles, unsigned tileCount, TileShare* shares,
                       Mean* mean) {
    using FindBest = cub::BlockReduce<float, combineThreads>;
    using Scan = cub::BlockScan<Weight, combineThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    using AddUp = cub::BlockReduce<Mean, combineThreads>;
    __shared__ FindBest::TempStorage bestStorage;
    __shared__ Scan::TempStorage scanStorage;
    __shared__ AddUp::TempStorage sumStorage;
    __shared__ float overallBest;

    const unsigned run = (tileCount - 1) / combineThreads + 1;
    const unsigned first = threadIdx.x * run, end = min(first + run, tileCount);

    float best = -INFINITY;
    for (unsigned t = first; t < end; ++t) best = fmaxf(best, tiles[t].bestLogWeight);
    best = FindBest(bestStorage).Reduce(best, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0) overallBest = best;
    __syncthreads();
    const auto scaleOf = [&](unsigned t) -> double {
        return expf(tiles[t].bestLogWeight - overallBest);
    };
    const auto add = [](const Mean& a, const Mean& b) {
        return Mean{a.x + b.x, a.y + b.y, a.cos + b.cos, a.sin + b.sin};
    };

    Weight weight = 0;
    Mean sum{};
    for (unsigned t = first; t < end; ++t) {
        const TileSums tile = tiles[t].sums;
        const double scale = scaleOf(t);
        weight += scaled(tile.weight, scale);
        sum = add(sum, {scale * tile.x, scale * tile.y, scale * tile.cos, scale * tile.sin});
    }

    Weight start = 0, total = 0;
    Scan(scanStorage).ExclusiveSum(weight, start, total);
    for (unsigned t = first; t < end; ++t) {
        shares[t] = {start, scaleOf(t)};
        start += scaled(tiles[t].sums.weight, scaleOf(t));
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
