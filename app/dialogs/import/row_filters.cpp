#include "app/dialogs/import/row_filters.hpp"

#include "engine/workload/readers/tables/header_row.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

std::vector<std::string> valuesIn(const Node& node) {
    std::vector<std::string> values;
    for (const Node& item : node.isScalar() ? std::vector{node} : node.children)
        values.push_back(item.value);
    return values;
}

Node withValue(const Node& values, const std::string& value) {
    if (values.isEmpty())
        return Node::scalar(value);
    Node list = values.isList() ? values : Node::list({Node::scalar(values.value)});
    list.children.push_back(Node::scalar(value));
    return list;
}

QString shown(const std::string& value) {
    return value.empty() ? QObject::tr("empty") : qs(cutTo(value, 40));
}

QString listed(const Node& node, const char* between) {
    QStringList words;
    for (const std::string& value : valuesIn(node))
        words << shown(value);
    return words.join(between);
}

} // namespace

void offerFilters(QMenu& menu, const TableLayout& layout, std::size_t row, std::size_t column,
                  const Node& entry, const std::function<void(Node)>& chosen) {
    constexpr std::size_t most_values = 15;
    const auto add = [&](QMenu& to, const QString& text, const Node& wanted) {
        to.addAction(asMenuText(text), &menu, [chosen, wanted] { chosen(wanted); });
    };
    const auto ruled = [&](const char* rule, const Node& value) {
        Node rules = entry.isMap() ? entry : Node::map();
        rules.set({rule}, value);
        return rules;
    };
    const Node kept = entry.isMap() ? Node() : entry;
    const std::vector<std::string> kept_values = valuesIn(kept);
    const auto addChoices = [&](QMenu& to, const std::string& value) {
        add(to, QObject::tr("Keep only %1").arg(shown(value)), Node::scalar(value));
        if (!kept.isEmpty() && std::ranges::count(kept_values, value) == 0)
            add(to, QObject::tr("Also keep %1").arg(shown(value)), withValue(kept, value));
        Node fewer = kept;
        std::erase_if(fewer.children, [&](const Node& item) { return item.value == value; });
        if (kept.isEmpty())
            add(to, QObject::tr("Leave out %1").arg(shown(value)),
                ruled("not", withValue(entry["not"], value)));
        else if (!fewer.children.empty() && fewer != kept)
            add(to, QObject::tr("Leave out %1").arg(shown(value)), fewer);
    };
    const std::string& cell = layout.first_rows[row][column];
    addChoices(menu, cell);
    if (isDatum(cell) && kept.isEmpty()) {
        const std::optional<double> number =
            readNumber(splitSuffix(cell).number, layout.decimal_mark);
        const Node bound = number ? Node::scalar(*number) : Node::scalar(cell);
        add(menu, QObject::tr("Keep %1 and above").arg(shown(cell)), ruled("min", bound));
        add(menu, QObject::tr("Keep %1 and below").arg(shown(cell)), ruled("max", bound));
    }
    std::set<std::string> others;
    for (const std::vector<std::string>& cells : layout.first_rows)
        if (cells[column] != cell)
            others.insert(cells[column]);
    if (others.empty() || others.size() > most_values)
        return;
    menu.addSeparator();
    for (const std::string& value : others)
        addChoices(*menu.addMenu(asMenuText(shown(value))), value);
}

QString describeFilter(const Node& entry) {
    QStringList rules;
    if (!entry.isMap())
        rules << listed(entry, " or ");
    if (entry.has("not"))
        rules << QObject::tr("not %1").arg(listed(entry["not"], " or "));
    if (entry.has("min"))
        rules << QObject::tr("at least %1").arg(qs(entry.text("min")));
    if (entry.has("max"))
        rules << QObject::tr("at most %1").arg(qs(entry.text("max")));
    return QObject::tr("%1 is %2").arg(qs(entry.key), rules.join(QObject::tr(" and ")));
}

} // namespace lotka
