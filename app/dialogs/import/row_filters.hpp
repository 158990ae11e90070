#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/model/trace.hpp"

#include <QMenu>

/// The import dialog's view of `where`.
namespace lotka {

/// Fills `menu` with the ways to filter by one cell of the first rows. Each passes `chosen` the
/// column's new entry in `where`, in place of `entry`.
void offerFilters(QMenu& menu, const TableLayout& layout, std::size_t row, std::size_t column,
                  const Node& entry, const std::function<void(Node)>& chosen);

/// "State is COMPLETED or TIMEOUT".
QString describeFilter(const Node& entry);

} // namespace lotka
