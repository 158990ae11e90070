#pragma once

#include "app/dialogs/import/reading.hpp"

#include <QString>

/// What the import dialog says about a reading. Each is empty if there is nothing to say.
namespace lotka {

/// What the file was understood to hold, in one sentence.
QString summaryOf(const SourceReading& reading);
/// What the scenario will get, and what was guessed, skipped or repaired.
QString reportOf(const SourceReading& reading);
/// `source` is in the dialog's title, so only the files within it are named.
QString errorsOf(const SourceReading& reading, const std::filesystem::path& source);

QString capitalised(const std::string& text);

} // namespace lotka
