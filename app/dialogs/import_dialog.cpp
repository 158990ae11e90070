#include "app/dialogs/import_dialog.hpp"

#include "app/document/structure.hpp"
#include "engine/core/files.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/workload/readers/cloudlet_table.hpp"
#include "engine/workload/readers/table.hpp"
#include "engine/workload/source.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTimer>

namespace lotka {

struct ImportDialog::Reading {
    std::shared_ptr<const Trace> trace;
    Problems problems;
    double cloudlets = absent;
};

namespace {

using Cell = TextTableModel::Cell;
using Columns = std::vector<std::pair<QString, std::function<Cell(std::size_t)>>>;

/// What the trace holds, as Lotka understood it. The columns point into `trace`.
Columns columnsOf(const Trace& trace) {
    Columns columns;
    const auto add = [&](const char* name, const auto& values) {
        if (!values.empty())
            columns.emplace_back(name, [&values](std::size_t row) { return Cell(values[row]); });
    };
    add("id", trace.id);
    add("arrival_s", trace.arrival_s);
    add("length_mi", trace.length_mi);
    add(trace.matrix_vms > 0 ? "mean runtime_s" : "runtime_s", trace.runtime_s);
    add("pes", trace.pes);
    add("deadline_s", trace.deadline_s);
    add("ram_mb", trace.ram_mb);
    add("vm", trace.vm);
    add("category", trace.category);
    add("time_s", trace.rates.start_s);
    add(trace.rates.per_second ? "rate_per_s" : "count", trace.rates.values);
    if (const Workflow* workflow = trace.workflow.get()) {
        columns.emplace_back("id", [=](std::size_t row) { return Cell(workflow->tasks[row].id); });
        columns.emplace_back("runtime_s",
                             [=](std::size_t row) { return Cell(workflow->tasks[row].runtime_s); });
        columns.emplace_back("level",
                             [=](std::size_t row) { return Cell(workflow->tasks[row].level); });
        columns.emplace_back("parents", [=](std::size_t row) {
            return Cell(static_cast<double>(workflow->tasks[row].parents.size()));
        });
    }
    columns.emplace_back("", [](std::size_t) { return Cell(); }); // takes up the spare width
    return columns;
}

/// 0 if the scenario has no sound VMs yet.
int widestVmOf(Node tree, const Origin& origin) {
    Problems ignored; // The session reports them.
    tree.set({"workload"}, {});
    return resolve(tree, origin, ignored).widestPossible();
}

/// The settings that apply to `source`, less those that the dialog has controls of its own for.
Parameter sourceForm(const Node& source) {
    Parameter form = workloadParameter().fields[0];
    const Node complete = withDefaults(form.fields, source);
    std::erase_if(form.fields, [&](const Parameter& field) {
        return !field.appliesTo(complete) || field.key == "columns" || field.key == "workflow" ||
               field.key == "format" || field.key == "file";
    });
    for (Parameter& field : form.fields)
        field.condition = nullptr;
    // An error may ask for this one, so it must be in view.
    std::ranges::stable_partition(form.fields,
                                  [](const Parameter& field) { return field.key == "decimal"; });
    return form;
}

} // namespace

ImportDialog::ImportDialog(Document& document, const std::filesystem::path& file, QWidget* parent)
    : QDialog(parent), document_(document), file_(file),
      format_(comboBox("format", tr("The file's format"))), report_(plainLabel()),
      error_(errorLabel()), confirm_(button(tr("Add to the workload"), "import", [this] {
          emit imported(addItem(document_, {"workload"}, source_));
          accept();
      })) {
    setWindowTitle(tr("Import %1").arg(qs(file.filename().string())));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(940, 620);
    report_->setObjectName("report");
    error_->setObjectName("import error");
    confirm_->setEnabled(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    mapping_->addRow(tr("Format"), format_);
    mapping_->setContentsMargins(9, 0, 9, 0);
    QBoxLayout* settings = column({form_});
    settings->insertLayout(0, mapping_);
    auto* layout = new QHBoxLayout(this);
    layout->addLayout(settings, 2);
    layout->addLayout(column({preview_, report_, error_, buttons}), 3);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(format_, &QComboBox::activated, this,
            [this] { chooseFormat(format_->currentText().toStdString()); });
    connect(form_, &Form::edited, this, [this](const Path& in_form, const Node& value) {
        const Path path(in_form.begin() + 1, in_form.end());
        if (path.back() == "kind") // The old kind's settings go with it.
            source_.set(parentOf(path), {});
        source_.set(path, value);
        read();
    });
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        confirm_->setEnabled(false);
        showText(error_, message);
    });
    // Programs save in several steps, and some remove the file first.
    const auto lookSoon = [this] { QTimer::singleShot(100, this, &ImportDialog::lookAtFile); };
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, lookSoon);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this, lookSoon] {
        if (watcher_.files().empty())
            lookSoon();
    });
    watcher_.addPath(QFileInfo(qs(file.string())).absolutePath());
    lookAtFile();
}

/// Again whenever the file changes, keeping the settings if its headers are the same.
void ImportDialog::lookAtFile() {
    watcher_.addPath(qs(file_.string())); // A file that is replaced is no longer watched.
    job_.start([this, file = file_](const std::stop_token& stop, const LatestJob::Post& post) {
        const std::string text = readText(file, limits::input_bytes);
        const Input input{text, file.string(), {}, stop};
        const Table table(input, "length_mi", true);
        std::vector<std::vector<std::string>> cells(table.rows());
        for (std::size_t row = 0; row < cells.size(); ++row)
            for (std::size_t column = 0; column < std::min<std::size_t>(table.width(), 50);
                 ++column)
                cells[row].emplace_back(cutTo(table.cell(row, column), 80));
        post([this, format = guessFormat(input), headers = table.headers(), cells] {
            cells_ = cells;
            if (std::exchange(headers_, headers) == headers && !source_.isEmpty())
                read();
            else
                chooseFormat(format);
        });
    });
}

void ImportDialog::showCells() {
    QStringList headers;
    for (std::size_t column = 0; !cells_.empty() && column < cells_[0].size(); ++column)
        headers << (column < headers_.size() ? qs(headers_[column]) : "");
    const bool is_table = format_->currentText() == "csv" || format_->currentText() == "rates";
    preview_->setRows(
        headers, is_table ? cells_.size() : 0,
        [cells = cells_](std::size_t row, int column) {
            return cells[row][static_cast<std::size_t>(column)];
        },
        tr("Nothing can be shown until the error below is mended."));
}

void ImportDialog::chooseFormat(const std::string& format) {
    const std::vector<std::string> formats = traceFormats();
    setItems(format_, formats, std::ranges::find(formats, format) - formats.begin());
    const std::string name = file_.filename().string();
    source_ = Node::map({{"name", Node::scalar(name.substr(0, name.find('.', 1)))}});
    if (format == "rates") {
        source_.set({"arrival", "kind"}, Node::scalar("rates"));
        source_.set({"length_mi"}, Node::scalar(1000));
    }
    source_.set(readerPath() + "file", Node::scalar(document_.nameFor(file_)));
    if (format != "rates" && format != formatByExtension(file_))
        source_.set({"format"}, Node::scalar(format));

    while (mapping_->rowCount() > 1)
        mapping_->removeRow(1);
    std::vector<std::string> choices{"(by its own name)"};
    choices.insert(choices.end(), headers_.begin(), headers_.end());
    for (const std::string& target :
         headers_.size() < 2 ? std::vector<std::string>()
         : format == "csv"   ? cloudletColumns()
                             : std::vector<std::string>(format == "rates" ? 1 : 0, "count")) {
        QComboBox* box =
            comboBox(("column " + target).c_str(), tr("The file's column for %1").arg(qs(target)));
        setItems(box, choices, std::ranges::find(choices, target, headerKey) - choices.begin());
        box->setCurrentIndex(std::max(box->currentIndex(), 0));
        mapping_->addRow(qs(target), box);
        connect(box, &QComboBox::currentIndexChanged, this,
                [this, box,
                 path = format == "csv" ? Path{"columns", target}
                                        : Path{"arrival", "column"}](int index) {
                    source_.set(path, index > 0 ? Node::scalar(box->currentText().toStdString())
                                                : Node());
                    read();
                });
    }
    read();
}

void ImportDialog::read() {
    Node shown = source_;
    const Parameter form = sourceForm(source_);
    std::erase_if(shown.children,
                  [&](const Node& entry) { return !findParameter(form.fields, entry.key); });
    form_->show(form, shown, {"source"}, {}, {qs(document_.origin().file.parent_path().string())});
    confirm_->setEnabled(false);
    job_.start([this, tree = Node::map({{"workload", Node::list({source_})}}),
                cloud = document_.tree(), reader = readerPath(), origin = document_.origin()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        Reading reading;
        const Scenario scenario = resolve(tree, origin.forWorker(stop), reading.problems);
        std::erase_if(reading.problems, [](const Problem& problem) {
            return !startsWith(problem.path, {"workload"});
        });
        if (!scenario.workload.empty()) {
            reading.trace =
                reader.empty() ? scenario.workload[0].trace : scenario.workload[0].rates;
            reading.cloudlets = expectedCloudlets(scenario.workload[0]);
            Reporter reporter(tree, "", reading.problems);
            if (const int widest = widestVmOf(cloud, origin.forWorker(stop)); widest > 0)
                checkWidths(scenario.workload[0], widest, {"workload", "0"}, reporter);
        }
        post([this, reading] { present(reading); });
    });
}

void ImportDialog::present(const Reading& reading) {
    QStringList report, errors;
    if (const std::shared_ptr<const Trace>& trace = reading.trace) {
        const Columns columns = columnsOf(*trace);
        QStringList headers;
        for (const auto& [name, cell] : columns)
            headers << name;
        preview_->setRows(headers, trace->rows, [trace, columns](std::size_t row, int column) {
            return columns[static_cast<std::size_t>(column)].second(row);
        });
        report << tr("%1 read. The source gives %2%3 cloudlets.")
                      .arg(qs(counted(trace->rows, "row")),
                           trace->format == "rates" ? tr("about ") : "",
                           qs(roundedText(std::round(reading.cloudlets))));
    } else {
        showCells();
    }
    for (const Problem& problem : reading.problems)
        (problem.severity == Severity::Error ? errors : report)
            << qs(problem.message)
                   .replace(qs(document_.origin().locate(document_.nameFor(file_)).string()) + ": ",
                            "")
                   .replace(QRegularExpression("map it with columns: \\{(\\w+): HEADER\\}"),
                            tr("choose it beside \\1 on the left"));
    if (reading.trace && reading.problems.empty())
        report << tr("Nothing was skipped or repaired.");
    showText(report_, report.join('\n'));
    showText(error_, errors.join('\n'));
    confirm_->setEnabled(errors.isEmpty());
}

} // namespace lotka
