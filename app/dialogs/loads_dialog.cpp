#include "app/dialogs/loads_dialog.hpp"

#include "app/document/structure.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>

#include <numeric>
#include <span>

namespace lotka {
namespace {

constexpr double usual_interval_s = 300;
constexpr const char* usual_tenant = "{mips: 2000, ram_mb: 870, bandwidth_mbps: 100}";
/// The HP ML110 G5 of CloudSim's examples.
constexpr const char* usual_host =
    "{pes: 2, mips: 2660, ram_mb: 4096, bandwidth_mbps: 1000, sleep_when_empty: true, power: "
    "{table_w: [93.7, 97, 101, 105, 110, 116, 121, 125, 129, 133, 135]}, overcommit: {cpu: 100, "
    "ram: 100, bandwidth: 100}}";

Node itemOf(const std::string& name, std::size_t count, const char* rest) {
    Node item = Node::map(
        {{"name", Node::scalar(name)}, {"count", Node::scalar(static_cast<double>(count))}});
    for (const Node& entry : parseYaml(rest, "").children)
        item.set({entry.key}, entry);
    return item;
}

} // namespace

LoadsDialog::LoadsDialog(Document& document, const std::filesystem::path& source, QWidget* parent)
    : QDialog(parent), document_(document), source_label_(headingLabel()), report_(plainLabel()),
      error_(errorLabel()), group_(comboBox("load group", tr("The VMs that get these loads"), 22)),
      with_hosts_(new QCheckBox(tr("Add hosts for them"))),
      confirm_(primaryButton(tr("Import"), "import loads", [this] { apply(); })) {
    setWindowTitle(tr("Import VM loads"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(680, 500);
    report_->setObjectName("loads report");
    error_->setObjectName("loads error");
    with_hosts_->setObjectName("with hosts");
    with_hosts_->setChecked(true);
    std::vector<std::string> groups{tr("A new group, with a VM for each").toStdString()};
    for (const Node shown = document.shownTree(); const Node& group : shown["vms"].children)
        groups.push_back(nameOfItem(group, "vms", groups.size() - 1));
    setItems(group_, groups, 0);
    group_->setMinimumWidth(group_->fontMetrics().horizontalAdvance(qs(groups[0])) + 48);

    const auto readChosen = [this](const QString& chosen) {
        if (!chosen.isEmpty())
            read(chosen.toStdString());
    };
    QPushButton* folder = button(tr("Folder…"), "load folder", [this, readChosen] {
        readChosen(QFileDialog::getExistingDirectory(this, tr("A folder of traces")));
    });
    QPushButton* file = button(tr("File or archive…"), "load file", [this, readChosen] {
        readChosen(QFileDialog::getOpenFileName(this, tr("A trace, a table or an archive")));
    });
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    confirm_->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row({source_label_, nullptr, folder, file}));
    layout->addWidget(preview_, 1);
    layout->addWidget(report_);
    layout->addWidget(error_);
    layout->addLayout(row({new QLabel(tr("Give them to")), group_, with_hosts_, nullptr}));
    layout->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(group_, &QComboBox::currentIndexChanged, this,
            [this](int index) { with_hosts_->setEnabled(index == 0); });
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        showText(report_, {});
        showText(error_, message);
    });
    present({});
    if (!source.empty())
        read(source);
}

void LoadsDialog::read(const std::filesystem::path& source) {
    source_ = source.has_filename() ? source : source.parent_path();
    source_label_->setText(qs(source_.filename().string()));
    traces_.clear();
    present({});
    showText(report_, tr("Reading…"));
    job_.start([this, path = source_, inputs = document_.origin().inputs](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        const std::shared_ptr<const LoadFile> file = inputs->loads(path, "auto", stop);
        std::vector<Summary> traces;
        for (const LoadTrace& trace : file->traces) {
            const std::vector<double>& shares = trace.shares;
            const auto readings = static_cast<double>(shares.size());
            traces.push_back({trace.name, readings,
                              trace.timeOf(shares.size() - 1, usual_interval_s) + usual_interval_s,
                              std::accumulate(shares.begin(), shares.end(), 0.0) / readings,
                              std::ranges::max(shares)});
        }
        post([this, traces, file] {
            traces_ = traces;
            present(file->notes);
        });
    });
}

void LoadsDialog::present(const Problems& notes) {
    preview_->setRows(
        {tr("Trace"), tr("Readings"), tr("Length (h)"), tr("Mean (%)"), tr("Peak (%)")},
        traces_.size(),
        [traces = traces_](std::size_t row, int column) {
            const Summary& trace = traces[row];
            if (column == 0)
                return TextTableModel::Cell(trace.name);
            const double value = std::array{trace.readings, trace.length_s / 3600, 100 * trace.mean,
                                            100 * trace.peak}[static_cast<std::size_t>(column - 1)];
            return TextTableModel::Cell(fixedText(value, column == 1 ? 0 : 1), value);
        },
        tr("Choose PlanetLab's or Bitbrains' traces, or a table with a column for each VM."));
    QStringList report;
    if (!traces_.empty())
        report << tr("%1 read. VMs take them in this order.")
                      .arg(qs(counted(traces_.size(), "trace")));
    constexpr std::size_t most_notes = 3;
    for (const Problem& note : std::span(notes).first(std::min(notes.size(), most_notes)))
        report << qs(note.message);
    showText(report_, report.join('\n'));
    showText(error_, {});
    confirm_->setEnabled(!traces_.empty());
}

void LoadsDialog::apply() {
    const std::string name = source_.filename().string();
    const Node load = Node::map({{"file", Node::scalar(document_.nameFor(source_))}});
    const auto chosen = static_cast<std::size_t>(group_->currentIndex());
    document_.undoStack().beginMacro(tr("Import %1").arg(qs(name)));
    if (chosen == 0 && with_hosts_->isChecked())
        addHosts();
    const Path group = chosen > 0 ? Path{"vms"} + (chosen - 1)
                                  : addItem(document_, {"vms"},
                                            itemOf("vms-" + name.substr(0, name.find('.', 1)),
                                                   traces_.size(), usual_tenant));
    document_.edit(group + "load", load);
    if (const Node shown = document_.shownTree();
        !shown.has("duration_s") && shown["workload"].children.empty())
        document_.edit({"duration_s"},
                       Node::scalar(std::ranges::max(traces_, {}, &Summary::length_s).length_s));
    document_.undoStack().endMacro();
    emit imported(group);
    accept();
}

/// One for every two VMs, so that none is short of CPU before any VM moves.
void LoadsDialog::addHosts() {
    addPreset(document_,
              {.list = "hosts", .item = itemOf("ml110-g5", (traces_.size() + 1) / 2, usual_host)},
              {});
}

} // namespace lotka
