// Turns the estimates into numbers and text. Nothing here touches a file.

#include "report.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

Pose meanAbsoluteError(const std::vector<Pose>& estimates, const std::vector<Pose>& truth) {
    Pose sum{};
    for (std::size_t k = 0; k < estimates.size(); ++k) {
        sum.x += std::abs(estimates[k].x - truth[k].x);
        sum.y += std::abs(estimates[k].y - truth[k].y);
        sum.yaw += std::abs(std::remainder(estimates[k].yaw - truth[k].yaw, twoPi));
    }
    const auto steps = double(estimates.size());
    return {sum.x / steps, sum.y / steps, sum.yaw / steps};
}

std::string csvOf(const std::vector<Pose>& estimates) {
    std::ostringstream csv;
    csv << std::fixed << "step,x,y,yaw\n";
    std::size_t step = 0;
    for (const Pose& pose : estimates) {
        csv << ++step << ',' << std::setprecision(4) << pose.x << ',' << pose.y << ','
            << std::setprecision(6) << pose.yaw << '\n';
    }
    return csv.str();
}

namespace {

// Fits the paths and their surroundings into the picture, at one scale and with north up.
struct View {
    static constexpr double width = 800, maxHeight = 600, surroundings = 40;
    double left = HUGE_VAL, right = -HUGE_VAL, bottom = HUGE_VAL, top = -HUGE_VAL;

    void include(const std::vector<Pose>& path) {
        for (const Pose& pose : path) {
            left = std::min(left, pose.x - surroundings);
            right = std::max(right, pose.x + surroundings);
            bottom = std::min(bottom, pose.y - surroundings);
            top = std::max(top, pose.y + surroundings);
        }
    }
    double scale() const { return std::min(width / (right - left), maxHeight / (top - bottom)); }
    double x(double mapX) const { return width / 2 + (mapX - (left + right) / 2) * scale(); }
    double y(double mapY) const { return (top - mapY) * scale(); }
};

}  // namespace

std::string svgOf(const Drive& drive, const std::vector<Pose>& estimates) {
    View view;
    view.include(drive.truth);
    view.include(estimates);
    const double height = view.y(view.bottom), legend = height + 25;

    std::ostringstream svg;
    svg << std::fixed << std::setprecision(1)
        << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " << View::width << ' '
        << legend + 15 << "' font-family='sans-serif' font-size='14'>\n"
        << "<rect width='100%' height='100%' fill='white'/>\n";
    for (const Position& landmark : drive.landmarks) {
        const double x = view.x(landmark.x), y = view.y(landmark.y);
        if (x < 0 || x > View::width || y < 0 || y > height) continue;
        svg << "<circle cx='" << x << "' cy='" << y << "' r='3'/>\n";
    }
    const auto label = [&](double x, const std::string& text) {
        svg << "<text x='" << x << "' y='" << legend + 5 << "'>" << text << "</text>\n";
    };
    const auto draw = [&](const std::vector<Pose>& path, const char* style, double x,
                          const char* name) {
        svg << "<polyline fill='none' " << style << " points='";
        for (const Pose& pose : path) svg << view.x(pose.x) << ',' << view.y(pose.y) << ' ';
        svg << "'/>\n<path " << style << " d='M" << x << ' ' << legend << "h30'/>\n";
        label(x + 38, name);
    };
    if (!drive.truth.empty())
        draw(drive.truth, "stroke='#9ecae1' stroke-width='6'", 130, "true path");
    draw(estimates, "stroke='#c2410c' stroke-width='1.5'", 260, "estimate");
    svg << "<circle cx='20' cy='" << legend << "' r='3'/>\n";
    label(30, "landmark");

    const double metres = std::pow(10, std::floor(std::log10(300 / view.scale())));
    svg << "<path stroke='black' d='M700 " << legend << 'h' << -metres * view.scale() << "'/>\n";
    label(708, std::to_string(std::llround(metres)) + " m");
    svg << "</svg>\n";
    return svg.str();
}
