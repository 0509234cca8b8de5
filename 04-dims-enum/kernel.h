// A .h is for every compiler: plain types and the launchers' declarations.

#pragma once

enum class Dim { GridDim, BlockDim, ThreadIdx, BlockIdx };

// Runs `grid` blocks of `block` threads, and returns what the very last thread sees as `dim`.
// A CUDA error throws std::runtime_error.
unsigned readDim(Dim dim, unsigned grid, unsigned block);
