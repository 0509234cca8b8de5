// A cell has only its latest read. That one may keep a promise which a read before it breaks, if
// that was by another thread or through another pointer. So the latest of those are kept here.

#pragma once

#include <algorithm>

#include "races.h"
#include "views.h"

namespace cpu_runtime {

class HiddenReads {
public:
    struct Read {
        const void* address;
        Stamp stamp;
        const View* view;  // in the trial
        bool isOwn;        // the same thread has hidden it
    };

    void keep(const Read& read) {
        Set& set = near(read.address);
        const auto isAlike = [&](const Read& old) {
            return old.address == read.address && old.stamp.site == read.stamp.site &&
                   old.isOwn == read.isOwn;
        };
        const auto replaced = std::find_if(set.begin(), set.end() - 1, isAlike);
        std::move_backward(set.begin(), replaced, replaced + 1);
        set[0] = read;
    }

    // Some of these may be of other addresses.
    using Set = std::array<Read, 4>;
    Set& near(const void* address) {
        return sets_[std::uintptr_t(address) * 0x9E3779B97F4A7C15 >> 54];
    }

private:
    Set sets_[1 << 10] = {};
};

}  // namespace cpu_runtime
