#include "shadow.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>

#include "../engine/memory.h"

namespace cpu_runtime {
namespace {

// Untouched pages of it cost nothing. From this size on, they are not even reserved.
constexpr std::size_t largeShadow = 32 << 20;
bool mayOutgrowMemory;

template <typename T>
T* zeroed(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    void* memory = bytes < largeShadow ? std::calloc(count, sizeof(T)) : mapMemory(bytes);
    if (!memory) outOfMemory();
    return static_cast<T*>(memory);
}

template <typename T>
void giveBack(T* memory, std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    bytes < largeShadow ? std::free(memory) : void(munmap(memory, bytes));
}

}  // namespace

std::size_t Bits::countIn(std::size_t offset, std::size_t size) const {
    std::size_t found = 0;
    for (std::size_t done = 0; any() && done < size; done += widest)
        found += __builtin_popcountll(at(offset + done, std::min(widest, size - done)));
    return found;
}

std::size_t Bits::next(std::size_t offset, std::size_t end) const {
    for (; any() && offset < end; offset += widest) {
        const std::uint64_t word = at(offset, std::min(widest, end - offset));
        if (word != 0) return offset + __builtin_ctzll(word);
    }
    return end;
}

void Bits::change(std::size_t offset, std::size_t size, bool isSet) {
    for (const std::size_t end = offset + size; offset < end; offset += widest) {
        const std::size_t width = std::min(widest, end - offset);
        const std::uint64_t all = (std::uint64_t{1} << width) - 1;
        const std::uint64_t flipped = at(offset, width) ^ (isSet ? all : 0);
        if (flipped == 0) continue;
        std::uint64_t word;
        std::memcpy(&word, bits_ + offset / 8, sizeof word);
        word ^= flipped << offset % 8;
        std::memcpy(bits_ + offset / 8, &word, sizeof word);
        const std::size_t flips = flipped == all ? width : __builtin_popcountll(flipped);
        count_ += isSet ? flips : -flips;
    }
}

void Bits::set(std::size_t offset, std::size_t size, std::size_t sizeOfAll) {
    if (!bits_) bits_ = zeroed<unsigned char>(bytes_ = sizeOfAll / 8 + 16);
    change(offset, size, true);
}

void Bits::clear(std::size_t offset, std::size_t size) {
    if (any()) change(offset, size, false);
}

void Bits::drop() {
    giveBack(bits_, bytes_);
    *this = {};
}

// Smaller cells start as copies of the larger ones.
CPU_RUNTIME_RARE void Shadow::makeCells(unsigned newShift, std::size_t sizeOfAll) {
    const std::size_t count = (sizeOfAll >> newShift) + 1;
    // A kernel may use only a little of a huge array.
    const bool fits = count * sizeof(Cell) + allocatedBytes() <= 2 * deviceCapacity();
    mayOutgrowMemory |= !fits;
    auto* newCells = zeroed<Cell>(count);
    auto* newOthers = zeroed<Others>(2 * count);
    if (const std::size_t bytes = count * sizeof(Cell); fits && !isSparse && bytes > 4 << 20) {
        const std::size_t skipped = -std::uintptr_t(newCells) % 4096;
        madvise(reinterpret_cast<char*>(newCells) + skipped, bytes - skipped, MADV_HUGEPAGE);
    }
    for (std::size_t i = 0; cells && i < count; ++i) {
        const std::size_t old = i >> (shift - newShift);
        if (cells[old].write.clock == 0 && cells[old].read.clock == 0) continue;
        newCells[i] = cells[old];
        if (cells[old].write.hasOthers) newOthers[2 * i] = others[2 * old];
        if (cells[old].read.hasOthers) newOthers[2 * i + 1] = others[2 * old + 1];
    }
    giveBack(cells, cellCount);
    giveBack(others, 2 * cellCount);
    cellCount = count;
    cells = newCells;
    others = newOthers;
    shift = newShift;
}

void checkRoomForShadows() {
    rusage usage{};
    if (mayOutgrowMemory && getrusage(RUSAGE_SELF, &usage) == 0 &&
        std::size_t(usage.ru_maxrss) << 10 > 2 * deviceCapacity())
        outOfMemory();
}

void Shadow::drop() {
    giveBack(cells, cellCount);
    giveBack(others, 2 * cellCount);
    unwritten.drop();
    *this = {};
}

}  // namespace cpu_runtime
