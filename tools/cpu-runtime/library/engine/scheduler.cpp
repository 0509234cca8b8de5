// Which thread of which block runs next. worker.h has the plan.

#include <fenv.h>
#include <sched.h>

#include <algorithm>
#include <utility>

#include "../checks/events.h"
#include "../report/progress.h"
#include "crashes.h"

__thread uint3 threadIdx, blockIdx;
__thread dim3 blockDim, gridDim;

namespace cpu_runtime {

__thread unsigned rowEnd;
__thread Worker* running;
Worker* checked;

namespace {

constexpr std::size_t stallsBeforeParking = 8, blocksGivenWay = 3;
constexpr std::size_t mostResidentThreads = 1 << 16;
constexpr std::uint64_t largeGrid = 1 << 17;  // in blocks
constexpr std::size_t largeMemory = 1U << 31;

// For -ftz and --use_fast_math: while it lives, a denormal number counts as zero.
class FlushToZero {
public:
    explicit FlushToZero(bool isOn) : isOn_(isOn) {
        if (!isOn) return;
        fenv_t flushing;
        fegetenv(&before_);
        flushing = before_;
#if defined(__x86_64__)
        flushing.__mxcsr |= 0x8040;
#elif defined(__aarch64__)
        flushing.__fpcr |= 1 << 24;
#endif
        fesetenv(&flushing);
    }
    ~FlushToZero() {
        if (isOn_) fesetenv(&before_);
    }

private:
    bool isOn_;
    fenv_t before_{};
};

void fiberMain() {
    const Launch& launch = running->grid->launch;
    launch.kernel.runThreads(launch.arguments.data());
}

Fiber* idleFiber(Worker& worker) {
    if (!worker.idle.empty()) {
        Fiber* fiber = worker.idle.back();
        worker.idle.pop_back();
        return fiber;
    }
    // One from an earlier launch stands in another kernel's loop, so it starts afresh.
    if (worker.fibersInUse == worker.fibers.size())
        worker.fibers.push_back(makeFiber(worker.fibersInUse));
    Fiber* fiber = worker.fibers[worker.fibersInUse++];
    restart(*fiber, fiberMain);
    fiber->operands.clear();
    NOTIFY(worker, fiberStarted(*fiber));
    return fiber;
}

void enter(Worker& worker, Block* block) {
    worker.block = block;
    blockIdx = block->index;
    block->stalls = 0;
    NOTIFY(worker, blockEntered(worker));
}

Block* spareBlock(Worker& worker) {
    if (!worker.spare.empty()) {
        Block* block = worker.spare.back();
        worker.spare.pop_back();
        return block;
    }
    auto* block = new Block{};
    for (unsigned z = 0, rank = 0; z < blockDim.z; ++z) {
        for (unsigned y = 0; y < blockDim.y; ++y) {
            for (unsigned x = 0; x < blockDim.x; ++x, ++rank) {
                Thread& thread = block->threads.emplace_back();
                thread.index = {x, y, z};
                thread.rank = rank;
            }
        }
    }
    block->brought.resize(block->threads.size());
    block->exchanged.resize(block->threads.size());
    return block;
}

bool hasNewBlock(Worker& worker) {
    Grid& grid = *worker.grid;
    if (worker.nextBlock == worker.endBlock) {
        worker.nextBlock = std::min(grid.nextBlock.fetch_add(grid.blocksAtATime), grid.blockCount);
        worker.endBlock = std::min(worker.nextBlock + grid.blocksAtATime, grid.blockCount);
    }
    return worker.nextBlock < worker.endBlock;
}

// A large launch takes long to check, and its last block is the likeliest to overflow an index. So
// that one goes second.
std::uint64_t rankInTurn(const Worker& worker, std::uint64_t turn) {
    const std::uint64_t count = worker.grid->blockCount;
    if (!worker.checks || turn == 0 || (count < largeGrid && allocatedBytes() < largeMemory))
        return turn;
    return turn == 1 ? count - 1 : turn - 1;
}

void numberBlock(Worker& worker, Block& block) {
    const auto rank = unsigned(block.rank = rankInTurn(worker, worker.nextBlock++));
    block.index = {rank, 0, 0};
    if (rank < gridDim.x) return;  // dividing takes as long as many threads
    block.index = {rank % gridDim.x, rank / gridDim.x % gridDim.y, rank / gridDim.x / gridDim.y};
}

void startBlock(Worker& worker) {
    Block* block = spareBlock(worker);
    numberBlock(worker, *block);
    block->started = 0;
    worker.notesProgress();
    enter(worker, block);
    NOTIFY(worker, blockStarted(worker));
    if (worker.grid->showsProgress) showProgress(worker);
}

void resumeParkedBlock(Worker& worker) {
    enter(worker, worker.parked.front());
    worker.parked.erase(worker.parked.begin());
    restoreSharedMemory(*worker.block);
}

// Every thread that can run only spins, and has for long enough to have seen any change.
void waitForOutsideHelp(Worker& worker) {
    // Twice, since the host may have ended the wait just before it began to wait itself.
    const bool hasHope = letHostRun(worker);
    if (std::exchange(worker.hadNoHope, !hasHope) && !hasHope && worker.checks)
        reportDeadlock(worker);
    worker.idleYields = 0;
}

// The block may be waiting for another one.
void changeBlock(Worker& worker) {
    const std::size_t resident = (worker.parked.size() + 1) * worker.block->threads.size();
    const bool hasRoom = resident < mostResidentThreads || worker.grid->launch.isCooperative;
    const bool isCrowded = worker.givingWay && worker.parked.size() >= blocksGivenWay;
    const bool canStart = hasRoom && !isCrowded && hasNewBlock(worker);
    if (!canStart && !worker.checks) {
        sched_yield();  // then perhaps for another worker
        worker.idleYields += worker.block->ready.size();
    }
    if (!canStart && worker.idleYields > 4 * stallsBeforeParking * resident)
        waitForOutsideHelp(worker);
    if (!canStart && worker.parked.empty()) return;
    saveSharedMemory(*worker.block);
    worker.parked.push_back(worker.block);
    canStart ? startBlock(worker) : resumeParkedBlock(worker);
}

// For when every thread of the block waits or has ended. False if the worker has finished.
__attribute__((noinline)) bool findWork(Worker& worker) {
    Block& block = *worker.block;
    block.ready.clear();
    block.nextReady = 0;
    if (worker.grid->isAborted) return false;
    if (block.waitingWarps != 0) releaseWarps(worker);
    if (!block.yielding.empty()) {
        block.ready.insert(block.ready.end(), block.yielding.begin(), block.yielding.end());
        block.yielding.clear();
        if (++block.stalls >= stallsBeforeParking || worker.givingWay) changeBlock(worker);
    } else if (!block.ready.empty()) {
        return true;
    } else if (block.waitingWarps != 0) {
        releaseUnmetWarp(worker);
    } else if (!block.atBarrier.empty()) {
        releaseBarrier(worker);
    } else {
        NOTIFY(worker, blockEnded(worker));
        if (worker.parked.empty() && !hasNewBlock(worker)) return false;
        worker.spare.push_back(&block);
        worker.parked.empty() ? startBlock(worker) : resumeParkedBlock(worker);
    }
    return true;
}

Fiber* resumeThread(Worker& worker, Block& block) {
    Thread* thread = worker.thread = block.ready[block.nextReady++];
    // Each stack is on a page of its own, and a block has more than the CPU keeps at hand.
    if (block.nextReady + 3 < block.ready.size())
        prefetchStack(*block.ready[block.nextReady + 3]->fiber);
    threadIdx = thread->index;
    thread->state = State::Running;
    return thread->fiber;
}

Fiber* startThread(Worker& worker, Block& block, bool lastOneWaits) {
    Thread* thread = worker.thread = &block.threads[block.started++];
    threadIdx = thread->index;
    NOTIFY(worker, threadStarted(*thread));
    rowEnd = worker.checks || lastOneWaits ? 0 : blockDim.x;
    return idleFiber(worker);
}

__attribute__((noinline)) Fiber* chooseFiber(Worker& worker, bool lastOneWaits) {
    for (;;) {
        Block& block = *worker.block;
        if (block.nextReady < block.ready.size()) return resumeThread(worker, block);
        if (block.started < block.threads.size()) return startThread(worker, block, lastOneWaits);
        if (!findWork(worker)) return &worker.host;
    }
}

// Last in its callers, so that the switch goes straight back into the kernel.
inline void switchOn(Worker& worker, bool lastOneWaits) {
    Block& block = *worker.block;
    Fiber* from = worker.fiber;
    Fiber* to = worker.fiber = block.nextReady < block.ready.size()
                                   ? resumeThread(worker, block)
                                   : chooseFiber(worker, lastOneWaits);
    if (to != from) cpuRuntimeSwitch(from, to);
}

}  // namespace

Thread& currentThread(Worker& worker) {
    if (rowEnd != 0) {  // the kernel's loop has gone along the row by itself
        worker.thread += threadIdx.x - worker.thread->index.x;
        worker.block->started = worker.thread->rank + 1;
        rowEnd = 0;
    }
    return *worker.thread;
}

void wait(Worker& worker, Thread& thread, State state, const void* site) {
    thread.state = state;
    thread.site = site;
    thread.fiber = worker.fiber;
    NOTIFY(worker, threadPaused(worker));
    switchOn(worker, true);
}

void yield(Worker& worker, const void* site) {
    Thread& thread = currentThread(worker);
    worker.block->yielding.push_back(&thread);
    wait(worker, thread, State::Yielding, site);
}

void nextThread() {
    Worker& worker = *running;
    currentThread(worker);
    NOTIFY(worker, threadPaused(worker));
    if (worker.checks) worker.notesProgress();
    worker.block->stalls = 0;
    worker.idle.push_back(worker.fiber);
    switchOn(worker, false);
}

void yieldToOtherBlocks(Worker& worker, const void* site) {
    worker.block->stalls = stallsBeforeParking;
    yield(worker, site);
}

void giveWay(Worker& worker, const void* site) {
    ++worker.givingWay;
    for (std::size_t turn = 0; turn < blocksGivenWay; ++turn) {
        worker.notesProgress();
        yield(worker, site);
    }
    --worker.givingWay;
}

bool letHostRun(Worker& worker) {
    if (worker.launch.ahead.isInTrial) return waitInVain(worker), true;
    if (worker.stuckSince == 0) worker.stuckSince = nanoseconds();
    NOTIFY(worker, suspending(worker));
    const bool hasHope = letOthersRun(worker.work(), worker.stuckSince);
    if (worker.checks) checked = &worker;
    NOTIFY(worker, resumed(worker));
    return hasHope;
}

void abortLaunch(cudaError_t fault) {
    running->grid->fault = fault;
    running->grid->isAborted = true;
    cpuRuntimeSwitch(running->fiber, &running->host);
    __builtin_unreachable();
}

void runBlocks(Worker& worker, Grid& grid) {
    worker.grid = &grid;
    worker.checks = process().checks;
    worker.idle.clear();
    worker.fibersInUse = worker.nextBlock = worker.endBlock = worker.givingWay = 0;
    if (!hasNewBlock(worker)) return;

    gridDim = worker.work().grid;
    blockDim = worker.work().block;
    catchStackOverflow();
    setDynamicSharedMemory(grid.launch.sharedBytes);
    const FlushToZero flushing(grid.launch.kernel.flushesToZero);
    running = &worker;
    if (worker.checks) checked = &worker;
    NOTIFY(worker, launchStarted(worker));
    startBlock(worker);
    worker.fiber = &worker.host;
    switchOn(worker, false);
    NOTIFY(worker, launchEnded(worker));
    running = checked = nullptr;
    rowEnd = 0;

    delete worker.block;
    for (std::vector<Block*>* blocks : {&worker.parked, &worker.spare}) {
        for (const Block* block : *blocks) delete block;
        blocks->clear();
    }
}

}  // namespace cpu_runtime
