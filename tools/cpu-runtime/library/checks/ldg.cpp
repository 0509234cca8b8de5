// __ldg promises that nothing writes the place during the launch, so nvcc moves or drops such
// reads.

#include "findings.h"
#include "races.h"

namespace cpu_runtime {

void checkLdg(Worker& worker, const void* address, const void* code) {
    const Region* region = liveRegionAt(address);
    if (worker.launch.trial || !region || !region->shadow.cells) return;
    const std::size_t offset = static_cast<const char*>(address) - region->start;
    const Stamp write = region->shadow.cells[offset >> region->shadow.shift].write;
    const Work& work = worker.work();
    if (write.clock < work.firstClock || originOf(write.clock).work != &work || !isNewAt(code))
        return;
    suspect(worker, Rank::Other, region,
            inKernel(worker, "__ldg on memory that the launch has written",
                     {tell({write, true}, &work, ""), thisThread(worker, "reads the same place"),
                      "__ldg may give the value from before the write. Use a plain read."},
                     "racing-writes"));
}

}  // namespace cpu_runtime
