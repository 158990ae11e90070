#pragma once

#include "engine/core/settings/node.hpp"

#include <filesystem>
#include <stop_token>

/// A study as one zip: its scenario at the top, `inputs` with every file that it names, and perhaps
/// `results`.
namespace lotka {

struct Packing {
    std::filesystem::path scenario; ///< What the names in `text` are relative to; or empty.
    std::string text;               ///< Of the scenario.
    std::filesystem::path
        results; ///< A folder of results, a tuning or a sensitivity study; or empty.
};

/// Writes the zip, in which no file is named by where it lay. Returns how many inputs it holds.
/// Throws InputError if one is missing, or the whole is past a limit.
std::size_t pack(const Packing& packing, const std::filesystem::path& zip,
                 const std::stop_token& stop = {});

struct UnpackedStudy {
    std::filesystem::path scenario; ///< If only results were packed, their manifest.
    std::filesystem::path results;  ///< Empty if there are none.
};

/// True if the file's name is that of a pack. The file is not opened.
bool isPack(const std::filesystem::path& file);
/// Whether a zip holds a study, and not a trace or loads. False if it cannot be read.
bool holdsStudy(const std::filesystem::path& zip);

/// Unpacks into `folder`. A folder that exists is reused if it has all the zip's files unchanged;
/// if not, `folder`-2 is tried, and so on. Throws InputError, and leaves nothing, if the zip or a
/// scenario in it points outside its folder, or if it is past a limit.
UnpackedStudy unpackStudy(const std::filesystem::path& zip, const std::filesystem::path& folder,
                          const std::stop_token& stop = {});

/// The scenario of the work in a folder: the manifest of its results, or else that of its tuning or
/// sensitivity study, or else its tuned scenario. It is empty if the folder holds none.
std::filesystem::path scenarioOfFolder(const std::filesystem::path& folder);

} // namespace lotka
