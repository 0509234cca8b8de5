// Where drives come from: a folder of files, or a formula.

#include "drive.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

#include "table.h"

namespace fs = std::filesystem;

[[noreturn]] static void refuse(const fs::path& path, const std::string& reason) {
    throw std::runtime_error(path.string() + ": " + reason);
}

static std::vector<Row> readFile(const fs::path& path, const std::vector<std::string>& columns,
                                 std::size_t maxRows) {
    std::ifstream file(path, std::ios::binary);
    if (!file) refuse(path, std::strerror(errno));
    return readTable(file, path.string(), columns, maxRows);
}

static fs::path observationFile(const fs::path& folder, std::size_t number) {
    std::string digits = std::to_string(number);
    if (digits.size() < 6) digits.insert(0, 6 - digits.size(), '0');
    return folder / "observation" / ("observations_" + digits + ".txt");
}

Drive loadDrive(const fs::path& folder, std::size_t stepLimit) {
    const fs::path map = folder / "map_data.txt", controls = folder / "control_data.txt",
                   truth = folder / "gt_data.txt";
    Drive drive;
    for (const Row& row : readFile(map, {"x", "y", "id"}, maxLandmarks)) {
        drive.landmarks.push_back({row[0], row[1]});
    }
    if (drive.landmarks.empty()) refuse(map, "there is no landmark");

    for (const Row& row : readFile(controls, {"speed", "yaw_rate"}, maxSteps)) {
        drive.controls.push_back({row[0], row[1]});
    }
    // The last step needs no control, so its row may be there or not.
    std::size_t steps = drive.controls.size();
    if (steps == 0 || fs::exists(observationFile(folder, steps + 1))) ++steps;
    if (steps < stepLimit && fs::exists(observationFile(folder, steps + 1))) {
        refuse(controls, "its " + std::to_string(drive.controls.size()) +
                             " rows are too few for the observation files");
    }
    steps = std::min(steps, stepLimit);

    drive.observations.resize(steps);
    for (std::size_t k = 0; k < steps; ++k) {
        for (const Row& row :
             readFile(observationFile(folder, k + 1), {"x", "y"}, maxObservations)) {
            drive.observations[k].push_back({float(row[0]), float(row[1])});
        }
    }

    if (!fs::exists(fs::symlink_status(truth))) return drive;
    for (const Row& row : readFile(truth, {"x", "y", "yaw"}, maxSteps)) {
        drive.truth.push_back({row[0], row[1], row[2]});
    }
    if (drive.truth.size() < steps) {
        refuse(truth, "its " + std::to_string(drive.truth.size()) + " rows are too few for " +
                          std::to_string(steps) + " steps");
    }
    drive.truth.resize(steps);
    return drive;
}

Drive generateDrive(std::size_t steps, double secondsPerStep) {
    constexpr double speed = 8, radius = 60, sensorRange = 45;
    Drive drive;
    // A grid, bent so that no two places look alike.
    for (int column = -5; column <= 5; ++column) {
        for (int row = -3; row <= 3; ++row) {
            drive.landmarks.push_back({28 * column + 9 * std::sin(7 * row + 3 * column * column),
                                       28 * row + 9 * std::cos(5 * column + 2 * row * row)});
        }
    }

    Particle vehicle{0, 0, float(twoPi / 4)};
    const auto stepsPerCircle = std::size_t(std::ceil(twoPi * radius / (speed * secondsPerStep)));
    const double yawRate = twoPi / (double(stepsPerCircle) * secondsPerStep);
    for (std::size_t k = 0; k < steps; ++k) {
        drive.truth.push_back({vehicle.x, vehicle.y, vehicle.yaw});
        const Frame frame = frameOf(vehicle);
        std::vector<Point>& seen = drive.observations.emplace_back();
        for (const Position& landmark : drive.landmarks) {
            const float dx = float(landmark.x) - frame.x, dy = float(landmark.y) - frame.y;
            if (std::hypot(dx, dy) > sensorRange) continue;
            seen.push_back({frame.cos * dx + frame.sin * dy, frame.cos * dy - frame.sin * dx});
        }
        const Control control{speed, k / stepsPerCircle % 2 == 0 ? yawRate : -yawRate};
        drive.controls.push_back(control);
        vehicle = moved(vehicle, motionOf(control.speed, control.yawRate, secondsPerStep));
    }
    return drive;
}

void addNoise(Drive& drive, Pose& start, const FilterSettings& settings) {
    std::mt19937_64 random = streamOf(settings.seed, Stream::Sensors);
    std::normal_distribution<double> normal;
    start.x += settings.poseNoise.x * normal(random);
    start.y += settings.poseNoise.y * normal(random);
    start.yaw += settings.poseNoise.yaw * normal(random);
    for (std::vector<Point>& step : drive.observations) {
        for (Point& seen : step) {
            seen.x += float(settings.observationNoise * normal(random));
            seen.y += float(settings.observationNoise * normal(random));
        }
    }
}
