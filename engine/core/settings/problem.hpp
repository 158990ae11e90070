#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace lotka {

/// The steps from the root of a settings tree to one setting: map keys and list indexes.
using Path = std::vector<std::string>;

/// Lines and columns count from 1; 0 means unknown.
struct Place {
    std::string file;
    int line = 0;
    int column = 0;

    bool operator==(const Place&) const = default;
};

enum class Severity { Error, Warning };

/// A setting that would settle a doubt about a file.
struct Remedy {
    std::string label; ///< What it means, for a button: "Milliseconds".
    Path path;         ///< From the map that names the file.
    std::string value;

    bool operator==(const Remedy&) const = default;
};

struct Problem {
    Place place;
    std::string message; ///< What is wrong, and the fix.
    Path path;           ///< The setting at fault, if any.
    Severity severity = Severity::Error;
    /// For an error, the settings to choose from. For a warning, the settings that state what was
    /// guessed.
    std::vector<Remedy> remedies;

    bool operator==(const Problem&) const = default;
};

using Problems = std::vector<Problem>;

/// A warning about a file as a whole.
Problem warningAbout(std::string file, std::string message);

/// "FILE:LINE:COLUMN: message".
std::string describe(const Problem& problem);
bool hasErrors(const Problems& problems);

/// Something that the user supplied is at fault.
class InputError : public std::runtime_error {
public:
    explicit InputError(Problems problems);
    InputError(Place place, std::string message);

    const Problems& problems() const { return problems_; }

private:
    Problems problems_;
};

} // namespace lotka
