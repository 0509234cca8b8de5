// What a run leaves behind: its error, a table and a picture.

#pragma once

#include <string>
#include <vector>

#include "drive.h"

Pose meanAbsoluteError(const std::vector<Pose>& estimates, const std::vector<Pose>& truth);
std::string csvOf(const std::vector<Pose>& estimates);
std::string svgOf(const Drive& drive, const std::vector<Pose>& estimates);
