// The program after the port, built by g++. It owns the GPU's memory and calls the launchers.
// In a step only the observations go up, and only the estimate comes down.

#include <cmath>
#include <optional>
#include <utility>

#include "backend.h"
#include "device_array.h"
#include "kernel.h"
#include "particle_filter.h"

namespace {

struct DeviceParticles {
    explicit DeviceParticles(std::size_t size) : x(size), y(size), yaw(size) {}
    ParticleArrays arrays() const { return {x.get(), y.get(), yaw.get()}; }

    DeviceArray<float> x, y, yaw;
};

class GpuBackend : public Backend {
public:
    explicit GpuBackend(const Setup& setup) : setup_(setup), count_(unsigned(setup.count)) {
        landmarks_.upload(setup_.landmarks);
        Mean* mean = nullptr;
        checkCuda(cudaMallocHost(&mean, sizeof(Mean)), "allocating pinned memory");
        mean_.reset(mean);
    }

    void initialise(Particle centre) override {
        launchInitialise(current_.arrays(), count_, centre, nextNoise());
        checkCuda(cudaGetLastError(), "launching initialiseKernel");
        expected_ = centre;
        resampled_ = false;
    }

    // Only noted: the kernel that weighs the particles moves them first.
    void predict(Motion motion) override {
        motion_ = motion;
        expected_ = moved(expected_, motion);
    }

    void weigh(const std::vector<Point>& observations) override {
        // The particles are close together, so one hint for each observation serves them all.
        const Frame frame = frameOf(expected_);
        std::vector<Sighting> sightings;
        sightings.reserve(observations.size());
        for (const Point seen : observations) {
            sightings.push_back({hintNear(map_, onMap(frame, seen)), seen});
        }
        sightings_.upload(sightings);
        anchor_ = {frame.x, frame.y};

        Step step{};
        step.count = count_;
        step.from = current_.arrays();
        step.to = next_.arrays();
        if (resampled_) step.parents = parents_.get();
        if (motion_) step.motion = *motion_;
        if (motion_) step.noise = nextNoise();
        step.map = {landmarks_.get(), map_.count, map_.alongY};
        step.sightings = sightings_.get();
        step.sightingCount = unsigned(sightings.size());
        step.observationNoise = setup_.observationNoise;
        step.anchor = anchor_;
        step.weights = weights_.get();
        step.tiles = tiles_.get();
        launchPredictAndWeigh(step);
        checkCuda(cudaGetLastError(), "launching predictAndWeighKernel");
        launchCombineTiles(tiles_.get(), count_, shares_.get(), mean_.get());
        checkCuda(cudaGetLastError(), "launching combineTilesKernel");

        std::swap(current_, next_);
        motion_.reset();
        resampled_ = false;
    }

    Mean estimate() override {
        checkCuda(cudaDeviceSynchronize(), "running the filter's kernels");
        const Mean mean{anchor_.x + mean_->x, anchor_.y + mean_->y, mean_->cos, mean_->sin};
        expected_ = {float(mean.x), float(mean.y), float(std::atan2(mean.sin, mean.cos))};
        return mean;
    }

    // Picks the parents. The next step reads through them, so no particle is copied here.
    void resample(double offset) override {
        launchResample(weights_.get(), shares_.get(), count_, offset, parents_.get());
        checkCuda(cudaGetLastError(), "launching resampleKernel");
        resampled_ = true;
    }

    void setParticles(const std::vector<Particle>& particles) override {
        const auto column = [&](float Particle::* field) {
            std::vector<float> values(count_);
            for (unsigned i = 0; i < count_; ++i) values[i] = particles.at(i).*field;
            return values;
        };
        current_.x.upload(column(&Particle::x));
        current_.y.upload(column(&Particle::y));
        current_.yaw.upload(column(&Particle::yaw));
        resampled_ = false;
    }

    std::vector<Particle> particles() override {
        if (motion_ || resampled_) weigh({});  // carries out what was put off
        const auto x = current_.x.download(count_), y = current_.y.download(count_),
                   yaw = current_.yaw.download(count_);
        std::vector<Particle> particles(count_);
        for (unsigned i = 0; i < count_; ++i) particles[i] = {x[i], y[i], yaw[i]};
        return particles;
    }

    std::vector<double> weights() override {
        const auto whole = weights_.download(count_);
        const auto shares = shares_.download(tileCount_);
        std::vector<double> weights(count_);
        for (unsigned i = 0; i < count_; ++i) {
            weights[i] = whole[i] * shares[i / tileSize].scale / fullWeight;
        }
        return weights;
    }

private:
    Noise nextNoise() { return {setup_.poseNoise, setup_.seed, round_++}; }

    Setup setup_;
    unsigned count_;
    std::size_t tileCount_ = tilesFor(count_), padded_ = tileCount_ * tileSize;
    SortedMap map_ = sortMap(setup_.landmarks);

    DeviceParticles current_{padded_}, next_{padded_};
    DeviceArray<unsigned> weights_{padded_}, parents_{padded_};
    DeviceArray<Tile> tiles_{tileCount_};
    DeviceArray<TileShare> shares_{tileCount_ + 1};
    DeviceArray<Point> landmarks_{setup_.landmarks.size()};
    DeviceArray<Sighting> sightings_{maxObservations};
    // Pinned host memory, into which a kernel can write directly.
    std::unique_ptr<Mean, decltype(&cudaFreeHost)> mean_{nullptr, cudaFreeHost};

    Particle expected_{};  // the latest estimate, moved on
    Point anchor_{};
    std::optional<Motion> motion_;
    bool resampled_ = false;
    unsigned round_ = 0;
};

}  // namespace

std::unique_ptr<Backend> makeGpuBackend(const Setup& setup) {
    return std::make_unique<GpuBackend>(setup);
}

// Counting devices is not enough: a GPU may be there and unable to run this build.
std::string whyNoGpu() try {
    launchNothing();
    checkCuda(cudaGetLastError(), "launching a test kernel");
    checkCuda(cudaDeviceSynchronize(), "running a test kernel");
    return "";
} catch (const std::runtime_error& error) {
    return error.what();
}
