#include "app/run/stored_history.hpp"

#include "engine/io/yaml/yaml.hpp"
#include "widgets/qt_text.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSaveFile>
#include <QStandardPaths>

namespace lotka {
namespace {

constexpr qsizetype most_scenarios = 100;

QDir historyFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/history"};
}

QString fileOfHistory(const std::filesystem::path& scenario) {
    std::error_code ignored;
    const QByteArray name =
        QByteArray::fromStdString(std::filesystem::weakly_canonical(scenario, ignored).string());
    return historyFolder().filePath(
        QCryptographicHash::hash(name, QCryptographicHash::Sha1).toHex() + ".json");
}

QJsonObject jsonOf(const History::Entry& entry) {
    const Results& results = entry.run->results;
    QJsonObject metrics;
    for (const Metric& metric : allMetrics())
        if (const double value = metric.of(results.metrics); std::isfinite(value))
            metrics[qs(metric.name)] = value;
    return {{"number", entry.number},
            {"variant", qs(entry.variant)},
            {"scenario", qs(writeYaml(entry.tree))},
            {"change", entry.change},
            {"pinned", entry.is_pinned},
            {"replication", static_cast<qint64>(entry.run->replication)},
            {"horizon_s", results.horizon_s},
            {"metrics", metrics}};
}

History::Entry entryOf(const QJsonObject& stored) {
    auto run = std::make_shared<LiveRun>();
    run->replication = static_cast<std::size_t>(stored["replication"].toInteger());
    run->results.horizon_s = stored["horizon_s"].toDouble();
    const QJsonObject metrics = stored["metrics"].toObject();
    for (const Metric& metric : allMetrics())
        run->results.metrics.*metric.member = metrics[qs(metric.name)].toDouble(absent);
    return {stored["number"].toInt(),
            stored["variant"].toString().toStdString(),
            parseYaml(stored["scenario"].toString().toStdString(), ""),
            stored["change"].toString(),
            std::move(run),
            stored["pinned"].toBool()};
}

} // namespace

std::vector<History::Entry> loadHistory(const std::filesystem::path& scenario) {
    QFile file(fileOfHistory(scenario));
    std::vector<History::Entry> entries;
    if (!file.open(QIODevice::ReadOnly))
        return entries;
    const QJsonArray stored = QJsonDocument::fromJson(file.readAll()).array();
    for (const auto& each : stored) {
        try {
            if (History::Entry entry = entryOf(each.toObject()); entry.tree.isMap())
                entries.push_back(std::move(entry));
        } catch (const InputError&) { // The others may be sound.
        }
    }
    return entries;
}

bool storeHistory(const std::filesystem::path& scenario,
                  const std::vector<History::Entry>& entries) {
    QJsonArray stored;
    for (const History::Entry& entry : entries)
        stored.append(jsonOf(entry));
    historyFolder().mkpath(".");
    QSaveFile file(fileOfHistory(scenario));
    if (!file.open(QIODevice::WriteOnly) ||
        file.write(QJsonDocument(stored).toJson(QJsonDocument::Compact)) < 0 || !file.commit())
        return false;
    for (const QString& oldest :
         historyFolder().entryList({"*.json"}, QDir::Files, QDir::Time).mid(most_scenarios))
        historyFolder().remove(oldest);
    return true;
}

} // namespace lotka
