// Shadow memory: what the checks remember of each part of a region.

#pragma once

#include <cstring>

#include "../base.h"

namespace cpu_runtime {

enum class AccessKind : unsigned char {
    Plain,
    Volatile,
    Add,     // an atomic whose result is complete only when all threads have done theirs
    Signal,  // any other atomic
    Flag,    // a store that a fence makes a signal
    InBlock  // an atomic of block scope, on memory that other blocks can reach
};

// One access.
struct Stamp {
    std::uint32_t clock;  // 0 for none
    std::uint16_t site;
    std::uint16_t thread : 10, kindBits : 3;
    std::uint16_t changed : 1;                  // 0 for an atomic that left the value as it was
    std::uint16_t hasOthers : 1, hasPlain : 1;  // see Others; and not all of those are atomics

    AccessKind kind() const { return AccessKind(kindBits); }
    bool isAtomic() const { return kind() >= AccessKind::Add; }
};

// Both work on the whole word: setting one field after another stalls the CPU at the next read.
inline Stamp stampOf(std::uint64_t clock, std::uint64_t site, std::uint64_t thread, AccessKind kind,
                     bool changed) {
    return bitCast<Stamp>(clock | site << 32 | thread << 48 | std::uint64_t(kind) << 58 |
                          std::uint64_t{changed} << 61);
}
inline Stamp withOthers(Stamp stamp, bool hasOthers, bool hasPlain) {
    return bitCast<Stamp>(bitCast<std::uint64_t>(stamp) | std::uint64_t{hasOthers} << 62 |
                          std::uint64_t{hasPlain} << 63);
}

// The latest write and the latest read of 4 bytes, or of fewer once something has accessed fewer.
struct Cell {
    Stamp write, read;
};

// The earlier writes or reads of a cell that the latest one does not stand for.
struct Others {
    Stamp farthest;  // from the latest: in another stream, else block, else warp
    std::uint32_t list : 25, count : 7;
};

// A copy or a fill that the host has not waited for.
struct CopyRecord {
    std::uintptr_t start;
    std::size_t pitch, width, span;
    unsigned stream;
    std::uint32_t number;
    bool isWrite, changed;
};

// One bit for each byte.
class Bits {
public:
    static constexpr std::size_t widest = 56;

    bool any() const { return count_ > 0; }
    // At most `widest` of them, and only if any().
    std::uint64_t at(std::size_t offset, std::size_t size) const {
        std::uint64_t word;
        std::memcpy(&word, bits_ + offset / 8, sizeof word);
        return word >> offset % 8 & ((std::uint64_t{1} << size) - 1);
    }
    std::size_t countIn(std::size_t offset, std::size_t size) const;
    std::size_t next(std::size_t offset, std::size_t end) const;  // the first that is set, or `end`
    void set(std::size_t offset, std::size_t size, std::size_t sizeOfAll);
    void clear(std::size_t offset, std::size_t size);
    void drop();

private:
    void change(std::size_t offset, std::size_t size, bool isSet);
    unsigned char* bits_ = nullptr;
    std::size_t bytes_ = 0, count_ = 0;
};

struct Shadow {
    // For races.
    Cell* cells = nullptr;
    Others* others = nullptr;  // two for each cell, which most kernels never touch
    std::size_t cellCount = 0;
    unsigned shift = 2;
    bool isSparse = false;  // few of the cells will be used
    std::vector<CopyRecord> copies;
    std::uintptr_t noCopyFrom = 0, noCopyTo = 0;  // a stretch that none of them can race with,
    std::uint32_t noCopyFor = 0;                  // for the work of this number

    Bits unwritten;
    std::uint64_t number = 0;  // footprint.cpp
    // In a trial: for each byte, the numbers of the views of its latest read and write; or 0
    // for the usual one.
    std::uint16_t* lastUsers = nullptr;
    const struct View* usualUser = nullptr;

    bool hasNoCopyAt(const void* address, std::size_t size, std::uint32_t work) const {
        const auto start = std::uintptr_t(address);
        return noCopyFor == work && noCopyFrom <= start && start + size <= noCopyTo;
    }
    Cell* cellsFor(std::size_t offset, std::size_t size, std::size_t sizeOfAll) {
        const unsigned wanted = __builtin_ctzl(offset | size | 1U << shift);
        if (!cells || wanted < shift) makeCells(wanted, sizeOfAll);
        return cells + (offset >> wanted);
    }
    void makeCells(unsigned newShift, std::size_t sizeOfAll);
    void drop();
};

void checkRoomForShadows();  // ends the program before the machine runs out of memory

}  // namespace cpu_runtime
