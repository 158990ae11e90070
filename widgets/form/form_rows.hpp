#pragma once

#include "engine/core/settings/validate.hpp"

#include <QString>

namespace lotka {

/// One line of a form.
struct FormRow {
    Path path;
    Parameter parameter;
    Node value;
    int depth = 0;
    QString about;        ///< The chosen kind's help.
    bool is_item = false; ///< It heads an item of a list.

    bool looksLike(const FormRow& other) const;
};

struct FormRows {
    std::vector<FormRow> rows;
    std::size_t folded = 0; ///< Rare settings that are not set.
};

/// The lines for `value`, the setting at `path`: only those that apply, and unless `unfolded` not
/// the rare ones.
FormRows rowsOf(const Parameter& declaration, const Node& value, const Path& path,
                const OwnParameters& own, const std::function<bool(const Path&)>& unfolded);

} // namespace lotka
