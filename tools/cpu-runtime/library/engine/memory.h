// Memory as the device knows it: a region for each allocation and each variable.

#pragma once

#include "../checks/shadow.h"
#include "process.h"

namespace cpu_runtime {

enum class Space { Device, Heap, Managed, Pinned, Registered, Variable, Constant, Shared, Local };

struct Region {
    char* start = nullptr;
    std::size_t size = 0;
    std::size_t gap = 0;  // unused bytes on each side
    Space space = Space::Device;
    std::uint64_t time = 0;  // see Process

    Declaration declaration{};  // of a variable
    unsigned file = 0;
    bool isHostsVariable = false, wasExtern = false, wasWritten = false, wasCopiedTo = false;
    bool hasTwoNames = false;  // of the dynamic shared memory
    CallStack hostWrite;       // to its placeholder
    std::string firstValue;    // of a variable, for a reset; empty for zeros

    CallStack allocated, freed;
    CallStack poisonedBy;  // a copy of what the host had not written, into these bytes:
    const char* poisoned = nullptr;
    std::size_t poisonedSpan = 0;
    bool isFreed = false, isFromPool = false;
    std::uint64_t resetAt = 0;         // the time, if cudaDeviceReset has freed it
    std::size_t pitch = 0, width = 0;  // from cudaMallocPitch

    bool isPrepared = false;
    std::uint64_t openedAt = 0;
    Shadow shadow;
    const struct View* view = nullptr;  // in a trial

    bool holds(const void* address, std::size_t bytes) const {
        const std::size_t offset = std::uintptr_t(address) - std::uintptr_t(start);
        return offset <= size && bytes <= size - offset;
    }
    bool isOpenToHost() const {
        return space == Space::Managed || space == Space::Pinned || space == Space::Registered;
    }
};

// Rows of bytes, as a copy or a fill sees them. Most have one.
struct Rows {
    char* start;
    std::size_t pitch, width, height;

    Rows(const void* start, std::size_t pitch, std::size_t width, std::size_t height)
        : start(static_cast<char*>(const_cast<void*>(start))),
          pitch(height == 1 ? width : pitch),
          width(width),
          height(height) {}
    Rows(const void* start, std::size_t bytes) : Rows(start, bytes, bytes, 1) {}

    char* operator[](std::size_t row) const { return start + row * pitch; }
    bool isEmpty() const { return width == 0 || height == 0; }
    std::size_t span() const { return (height - 1) * pitch + width; }
};

bool overlap(const Rows& to, const Rows& from);

std::size_t deviceCapacity();
std::size_t allocatedBytes();
// For the library itself; ends the program if there is none. It is at `wanted` if that is free.
char* mapMemory(std::size_t bytes, std::uintptr_t wanted = 0);
[[noreturn]] void outOfMemory();

Region* allocate(std::size_t bytes, Space space, const CallStack& stack);
void release(Region& region, const CallStack& stack);
void resetMemory();
Region& addRegion(const Region& region);
void removeRegion(Region& region);

Region* regionAt(const void* address);  // the nearest one, if the address is in it or in its gaps
Region* liveRegionAt(const void* address);
Region* regionBefore(const void* address);
void forEachRegion(Callback<void, Region&> visit);
bool isInArena(const void* address);
bool hasMemoryOpenToHost();

// With the checks, device memory is closed to host code, which crashes on it as beside a GPU. The
// device opens what it is about to use, and closes it all when it stops.
void prepare(Region& region);
// Before a kernel runs: a write that the checks do not see must not come before the preparation.
// A large region has its pages to itself, so there the crash tells of it.
void prepareSmallRegions();
bool openDeviceMemory(const void* start, std::size_t bytes);  // false if it is none
void closeDeviceMemory();
// A device variable is closed too, once the host has its address.
void expose(Region& variable);
bool isExposed(const void* address);

// Which of the host's accesses reach the checks. Each page has these bits.
enum Watch : unsigned char { Always = 1, WhileBusy = 2, ForUnwritten = 4, AnyReason = 7 };
void watchPages(const void* start, std::size_t bytes, Watch reason, bool isOn = true);

inline bool isWatched(const Process& one, const void* address) {
    const std::uintptr_t page = std::uintptr_t(address) >> 12;
    const unsigned char* pages = one.watchedPages[page >> 18 & 0x3FFFF];
    return pages && pages[page & 0x3FFFF] & one.watchMask.load(std::memory_order_relaxed);
}

}  // namespace cpu_runtime
