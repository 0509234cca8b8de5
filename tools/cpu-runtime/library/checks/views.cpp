#include "views.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "trial.h"

// For comparisons.cpp: a number with none of these bits points into no view.
[[gnu::used, gnu::visibility("hidden")]] std::uintptr_t cpuRuntimeViewBits;

namespace cpu_runtime {
namespace {

constexpr std::size_t farthestStride = 64 << 20;  // with which a loop may leave its array

struct Views {
    std::deque<View> all;
    std::map<std::pair<const View*, std::uintptr_t>, const View*> children;
    struct {
        char* to;
        const char* from;
        std::size_t size;
    } store;  // whose value is known only after it
};

const View& addView(Region& region, const View* parent, std::uintptr_t key) {
    std::deque<View>& all = theOne<Views>().all;
    if (all.size() == UINT16_MAX) endTrial(*checked, "");
    cpuRuntimeViewBits = ~std::uintptr_t{UINT32_MAX};
    Region* original = parent ? parent->original : &region;
    region.view =
        &all.emplace_back(View{&region, original, parent, key, std::uint16_t(all.size() + 1)});
    region.shadow.usualUser = region.view;
    return *region.view;
}

std::uint16_t* usersAt(Region& region, const void* address, bool ofWrite) {
    std::uint16_t*& users = region.shadow.lastUsers;
    if (!users) users = reinterpret_cast<std::uint16_t*>(mapMemory(4 * region.size));
    return users + ofWrite * region.size + (static_cast<const char*>(address) - region.start);
}

}  // namespace

const View& viewOf(Region& region) {
    return region.view ? *region.view : addView(region, nullptr, 0);
}

Region* regionNear(Worker& worker, const char* pointer) {
    Region& stack = worker.fiber->checks->region;
    Region* region = stack.holds(pointer, 1) ? &stack : sharedRegionAt(pointer);
    if (!region) region = regionAt(pointer);
    return region && !region->isFreed ? region : nullptr;
}

char* intoView(const char* pointer, Region& region, std::uintptr_t key) {
    const View& parent = viewOf(region);
    const View*& view = theOne<Views>().children[{&parent, key}];
    if (!view && parent.isBasedOn(key)) view = &parent;
    if (!view) {
        Region copy;
        copy.gap = region.gap < 2048 ? 4096 : farthestStride;  // not for a stack or the heap
        const std::size_t offset = copy.gap + std::uintptr_t(region.start) % 4096;  // aligned alike
        // With the same low 32 bits, for code that takes a pointer for an int.
        const std::uintptr_t wanted =
            std::uintptr_t(parent.original->start) - (theOne<Views>().all.size() << 32) - offset;
        copy.start = mapMemory(offset + region.size + copy.gap, wanted) + offset;
        copy.size = region.size;
        copy.isPrepared = true;
        view = &addView(addRegion(copy), &parent, key);
    }
    return view->region->start + (pointer - region.start);
}

const char* outOfView(const char* pointer) {
    const Region* region = regionAt(pointer);
    return region && region->view ? region->view->original->start + (pointer - region->start)
                                  : pointer;
}

void finishStore() {
    auto& store = theOne<Views>().store;
    if (store.size != 0) std::memcpy(store.to, store.from, std::exchange(store.size, 0));
}

Access throughView(const Access& access) {
    auto& store = theOne<Views>().store;
    const std::size_t size = store.size;
    finishStore();
    // The read of a struct comes between the news of its store and the store itself.
    if (!access.isWrite) store.size = size;

    const View* view = access.region->view;
    if (!view || !view->parent) return access;
    char* const seen = static_cast<char*>(const_cast<void*>(access.address));
    char* const real = view->original->start + (seen - view->region->start);
    std::memcpy(seen, real, access.size);
    if (access.isWrite) store = {real, seen, access.size};
    Access original = access;
    original.address = real;
    original.region = view->original;
    return original;
}

void expectUser(Region& region, const char* pointer) {
    region.shadow.usualUser = regionAt(pointer)->view;
}

const View& lastUser(Region& region, const void* address, bool ofWrite) {
    const Shadow& shadow = region.shadow;
    const int number = shadow.lastUsers ? *usersAt(region, address, ofWrite) : 0;
    return number == 0 ? *shadow.usualUser : theOne<Views>().all[number - 1];
}

void noteUser(const Access& access, const View& view) {
    const Shadow& shadow = access.region->shadow;
    if (!shadow.lastUsers && &view == shadow.usualUser) return;
    std::fill_n(usersAt(*access.region, access.address, access.isWrite), access.size, view.number);
}

}  // namespace cpu_runtime
