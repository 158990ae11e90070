#pragma once

#include "app/document/parts.hpp"
#include "widgets/picker.hpp"

namespace lotka {

/// The form of one part of a scenario: its declaration, narrowed to what that part can use.
struct PartForm {
    /// The key of a source's first row, which is no setting. Its value is a Nature, as a number.
    static constexpr const char* nature_key = "is";

    Parameter declaration;
    Node value;
    std::map<Path, QString> notes;
};

/// Nothing if no setting is at `path`.
std::optional<PartForm> partForm(const Node& tree, const Path& path, const Origin& origin);

/// Every setting of the tree, defaults included, that a variant or a sweep could change.
std::vector<Choice> settablePaths(const Node& tree, const Origin& origin);
/// The names that the setting can take; none if it takes a number or any text.
QStringList valuesOfPath(const Node& tree, const std::string& dotted, const Origin& origin);
/// "Scaler: α" for a dotted path; the path itself if it leads nowhere.
QString titleOfPath(const Node& tree, const std::string& dotted, const Origin& origin);

} // namespace lotka
