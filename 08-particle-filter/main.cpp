// Follows a vehicle along a drive. The port changed one thing here: the choice of a back end.

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>

#include "drive.h"
#include "options.h"
#include "output_files.h"
#include "particle_filter.h"
#include "report.h"

using Clock = std::chrono::steady_clock;

static bool chooseGpu(const Options& options) {
    if (options.backend == "serial") return false;
    const std::string problem = whyNoGpu();
    if (problem.empty()) return true;
    if (options.backend == "gpu") throw std::runtime_error("no usable GPU: " + problem);
    std::fprintf(stderr, "Running on the serial back end: %s.\n", problem.c_str());
    return false;
}

static std::vector<Pose> track(ParticleFilter& filter, const Drive& drive, double secondsPerStep) {
    const bool showProgress = isatty(STDERR_FILENO);
    auto nextProgress = Clock::now() + std::chrono::seconds(1);
    std::vector<Pose> estimates;
    for (std::size_t k = 0; k < drive.steps(); ++k) {
        if (k > 0) filter.predict(drive.controls[k - 1], secondsPerStep);
        filter.weigh(drive.observations[k]);
        estimates.push_back(filter.estimate());
        filter.resample();

        if (showProgress && Clock::now() >= nextProgress) {
            std::fprintf(stderr, "step %zu of %zu\r", k + 1, drive.steps());
            nextProgress = Clock::now() + std::chrono::milliseconds(200);
        }
    }
    if (showProgress) std::fputs("\033[K", stderr);
    return estimates;
}

static void run(const Options& options) {
    std::vector<OutputFile> outputs{{options.csv, ""}, {options.plot, ""}};
    checkWritable(outputs);
    const bool generated = options.data.empty();
    Drive drive = generated ? generateDrive(options.steps.value_or(940), options.secondsPerStep)
                            : loadDrive(options.data, options.steps.value_or(maxSteps));
    if (!options.start && drive.truth.empty()) {
        throw std::runtime_error(options.data + " has no gt_data.txt: give --start X,Y,YAW");
    }
    Pose start = options.start ? *options.start : drive.truth[0];
    if (options.addNoise) addNoise(drive, start, options.filter);

    const bool onGpu = chooseGpu(options);
    ParticleFilter filter(drive.landmarks, options.filter,
                          onGpu ? makeGpuBackend : makeSerialBackend);
    filter.initialise(start);
    const auto began = Clock::now();
    const std::vector<Pose> estimates = track(filter, drive, options.secondsPerStep);
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - began;

    std::printf("%s back end: %zu particles, %zu landmarks, %zu steps\n", onGpu ? "gpu" : "serial",
                options.filter.particles, drive.landmarks.size(), drive.steps());
    if (!drive.truth.empty()) {
        const Pose error = meanAbsoluteError(estimates, drive.truth);
        std::printf("mean absolute error: x %.3f m, y %.3f m, yaw %.4f rad\n", error.x, error.y,
                    error.yaw);
        // By default the right answer is known, so the lesson checks itself like the others.
        if (options.allDefault && !(error.x < 0.1 && error.y < 0.1 && error.yaw < 0.004)) {
            throw std::runtime_error("the filter lost the vehicle");
        }
    }
    std::printf("time per step: %.4f ms\n", elapsed.count() / double(drive.steps()));
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");

    if (!options.csv.empty()) outputs[0].text = csvOf(estimates);
    if (!options.plot.empty()) outputs[1].text = svgOf(drive, estimates);
    writeAll(outputs);
}

int main(int argc, char** argv) try {
    const Options options = parseOptions(argc, argv);
    if (options.help) {
        std::fputs(usage, stdout);
    } else {
        run(options);
    }
} catch (const std::bad_alloc&) {
    std::fputs("out of host memory: try fewer particles\n", stderr);
    return EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
