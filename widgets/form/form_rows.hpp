#pragma once

#include "engine/core/settings/validate.hpp"

#include <QString>

#include <set>

namespace lotka {

/// One setting in a form.
struct FormRow {
    Path path;
    Parameter parameter;
    Node value;
    int depth = 0;
    QString about;          ///< The chosen kind's help, or how a drawn value is drawn.
    bool is_item = false;   ///< It heads an item of a list.
    bool is_inline = false; ///< It is on the line of the row before: a drawn value's number.

    bool looksLike(const FormRow& other) const;
};

struct FormRows {
    std::vector<FormRow> rows;
    std::vector<FormRow> absent; ///< Settings that can be added. `about` names their owner.
};

/// The rows for `value`, the setting at `path`. A setting has one if it is set, required or
/// `wanted`, or if it is not rare and says what leaving it out means. A required group has no row
/// but those of its fields.
FormRows rowsOf(const Parameter& declaration, const Node& value, const Path& path,
                const OwnParameters& own, const std::function<bool(const Path&)>& wanted);

/// The paths to leave out so that at most `most` lines stay: first of settings that have their
/// default, sliders last, and then from the end.
std::set<Path> pathsPast(const std::vector<FormRow>& rows, std::size_t most);

} // namespace lotka
