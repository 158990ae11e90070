#pragma once

#include "engine/tune/tuner.hpp"

namespace lotka::tune {

/// The shortest ending of a knob's path that tells it from the others.
std::string shortName(const std::vector<Knob>& knobs, std::size_t knob);
/// "alpha = 12, upper = 0.9".
std::string settingText(const std::vector<Knob>& knobs, const Setting& setting);
/// One sentence: whether the result meets the limits, or why there is none.
std::string verdictOf(const Aim& aim, const Findings& findings);
/// How many settings gave no result, and why the first did not; empty if all did.
std::string failuresText(const Findings& findings);
/// How many settings were passed over as short; empty if none was.
std::string shortSettingsText(const Findings& findings);
/// Says that a checked setting cannot win, as it serves less than another variant, and gives both
/// shares. It is empty unless the setting is short beside that variant.
std::string outservedText(const Tuning& tuning, std::size_t variant, const Checked& checked);
/// The least and the most goal that a variant's searches ended with.
std::pair<double, double> goalRange(const Findings& findings);
/// That range in a sentence; empty for a single search.
std::string spreadText(const Aim& aim, const Findings& findings);
/// What a comparison of the tuned variants can show; empty for a single variant.
std::string comparisonText(const Tuning& tuning);
/// Each variant's setting, fresh figures and verdict, for a terminal.
std::string tuningText(const Tuning& tuning);

} // namespace lotka::tune
