// An address does not tell which pointer it came from. So in a trial, each __restrict__ pointer
// gets a view: the same memory at another address, which all pointers based on it inherit.

#pragma once

#include "events.h"

namespace cpu_runtime {

struct View {
    Region *region, *original;  // the same for the first view, which is the memory itself
    const View* parent;
    std::uintptr_t key;
    std::uint16_t number;

    bool isBasedOn(std::uintptr_t other) const {
        return parent && (key == other || parent->isBasedOn(other));
    }
};

const View& viewOf(Region& region);

// The region that a pointer of the running thread is for, if any.
Region* regionNear(Worker& worker, const char* pointer);

// The same place in a view of that region, which is made when the key first asks for it.
char* intoView(const char* pointer, Region& region, std::uintptr_t key);
const char* outOfView(const char* pointer);

// Makes an access through a view reach the memory itself, and returns it as one of that.
Access throughView(const Access& access);
void finishStore();  // the latest through a view

// Before any access to the region. While only this pointer's view uses it, no record is needed.
void expectUser(Region& region, const char* pointer);

// The view of the latest read or write of a place, in the memory itself.
const View& lastUser(Region& region, const void* address, bool ofWrite);
void noteUser(const Access& access, const View& view);

}  // namespace cpu_runtime
