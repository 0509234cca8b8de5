#include "callbacks.h"

#include <unwind.h>

#include <utility>

#include "../engine/queue.h"
#include "../report/report.h"

namespace cpu_runtime {
namespace {

struct FrameSearch {
    std::uintptr_t address, frameStart, frameEnd, returnAddress;
};

_Unwind_Reason_Code stopAboveAddress(_Unwind_Context* context, void* data) {
    FrameSearch& search = *static_cast<FrameSearch*>(data);
    search.frameStart = std::exchange(search.frameEnd, _Unwind_GetCFA(context));
    if (search.frameEnd <= search.address) return _URC_NO_REASON;
    search.returnAddress = _Unwind_GetIP(context);
    return _URC_END_OF_STACK;
}

}  // namespace

OwningCall::OwningCall(const void* address) {
    FrameSearch search{std::uintptr_t(address), 0, 0, 0};
    if (!process().checks || search.address < std::uintptr_t(__builtin_frame_address(0))) return;
    _Unwind_Backtrace(stopAboveAddress, &search);
    if (search.returnAddress == 0) return;
    // x86-64 keeps it at the end of the frame. Arm may not, and may sign it in its top 16 bits.
    const auto* slot = bitCast<const std::uintptr_t*>(search.frameEnd) - 1;
    while ((*slot ^ search.returnAddress) << 16 != 0) {
        if (std::uintptr_t(--slot) < search.frameStart) return;
    }
    slot_ = slot;
    returnAddress_ = *slot;
}

void OwningCall::checkAlive() const {
    if (!slot_ || *slot_ == returnAddress_) return;
    fail({"a local variable of a function that has returned",
          {quote(currentWork()->stack, "this gives its address to a host function"),
           "That runs later, at its turn in the stream. Allocate the data with new or malloc, or "
           "synchronize before you return."},
          "use-after-free"});
}

}  // namespace cpu_runtime
