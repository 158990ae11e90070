#include "app/dialogs/import_dialog.hpp"

#include "app/dialogs/import/preview.hpp"
#include "app/dialogs/import/source_form.hpp"
#include "app/document/structure.hpp"
#include "engine/core/files/archive.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/workload/readers/formats.hpp"
#include "engine/workload/readers/tables/cells.hpp"
#include "engine/workload/source.hpp"
#include "widgets/qt_text.hpp"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QKeyEvent>
#include <QTimer>
#include <fmt/format.h>

namespace lotka {

struct ImportDialog::Opening {
    std::vector<std::string> members;
    std::string member;
    std::shared_ptr<const OpenedFile> file; ///< Null if it could not be opened.
    std::string format;
    Capacity capacity;
    Problems problems;
};

namespace {

constexpr auto format_titles =
    std::to_array<std::pair<const char*, const char*>>({{"csv", "A table with a row for each job"},
                                                        {"rates", "Counts of requests over time"},
                                                        {"log", "A web server's access log"},
                                                        {"swf", "A job log (SWF)"},
                                                        {"dax", "A Pegasus workflow (DAX)"},
                                                        {"pegasus", "A Pegasus 5 workflow (YAML)"},
                                                        {"wfformat", "A WfCommons workflow (JSON)"},
                                                        {"dot", "A task graph (DOT)"},
                                                        {"etc", "Run times on each VM (ETC)"}});

/// The file's name is in the dialog's title, so only the line is added.
QString sentenceOf(const Problem& problem) {
    QString text = qs(problem.message);
    if (problem.place.line > 0 && !problem.place.file.empty() && !text.startsWith("row "))
        text = QObject::tr("Line %1: %2").arg(problem.place.line).arg(text);
    return (problem.path.empty() ? text.left(1).toUpper() + text.mid(1) : text) +
           (text.endsWith('?') ? "" : ".");
}

QStringList sentencesOf(const SourceReading& reading, Severity severity) {
    QStringList sentences;
    for (const Problems& problems :
         {reading.file ? reading.file->problems : Problems(), reading.problems})
        for (const Problem& problem : problems)
            if (problem.severity == severity)
                sentences << sentenceOf(problem);
    return sentences;
}

} // namespace

ImportDialog::ImportDialog(Document& document, const std::filesystem::path& file, QWidget* parent)
    : QDialog(parent), document_(document), file_(file),
      members_(comboBox("member", tr("The file to read in the archive"))),
      members_label_(headingLabel(tr("File in the archive"))),
      format_(comboBox("format", tr("What the file holds"))), layout_(hintLabel()),
      report_(plainLabel(tr("Reading…"))), error_(errorLabel()),
      confirm_(primaryButton(tr("Add to the workload"), "import", [this] { confirm(); })) {
    setWindowTitle(tr("Import %1").arg(qs(file.filename().string())));
    setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [format, title] : format_titles)
        format_->addItem(title, format);
    layOut();
    connectControls();
    watcher_.addPath(QFileInfo(qs(file.string())).absolutePath());
    openFile();
}

// An editor reports what was typed when it is hidden, which is after these members have gone.
ImportDialog::~ImportDialog() {
    cut_->disconnect(this);
    form_->disconnect(this);
}

/// Return ends an edit, and does not also end the dialog.
void ImportDialog::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QDialog::keyPressEvent(event);
}

ImportDialog::Capacity ImportDialog::capacityOf(Node tree, const Origin& origin) {
    Problems ignored; // The session reports them.
    tree.set({"workload"}, {});
    const Scenario cloud = resolve(tree, origin, ignored);
    Capacity capacity{cloud.widestPossible()};
    for (const VmGroup& group : cloud.vms)
        if (!group.isTenant())
            capacity.mips += static_cast<double>(group.count + group.pool) * group.pes * group.mips;
    return capacity;
}

void ImportDialog::layOut() {
    fit_->setToolTip(tr("Thins the requests to at most 20,000, and gives them the length that "
                        "keeps a fifth of the VMs busy on average."));
    layout_->setObjectName("layout");
    report_->setObjectName("report");
    error_->setObjectName("import error");
    preview_->setAccessibleName(tr("The rows that will be used"));
    form_->setAccessibleName(tr("The source's settings"));
    confirm_->setEnabled(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    column({headingLabel(tr("Say what each column holds")), mapper_, layout_}, table_part_);
    for (QWidget* part :
         std::initializer_list<QWidget*>{members_label_, members_, table_part_, cut_, fit_})
        part->hide();

    QBoxLayout* settings =
        column({members_label_, members_, headingLabel(tr("Read it as")), format_, form_, fit_});
    QBoxLayout* content = column({table_part_, cut_, headingLabel(tr("What Lotka will use")),
                                  preview_, report_, error_, buttons});
    content->setStretchFactor(cut_, 3);
    content->setStretchFactor(preview_, 2);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(16);
    layout->addLayout(settings, 3);
    layout->addLayout(content, 7);
    resize(1080, 720);
}

void ImportDialog::connectControls() {
    connect(members_, &QComboBox::activated, this, [this] {
        member_ = members_->currentText().toStdString();
        source_ = {};
        openFile();
    });
    connect(format_, &QComboBox::activated, this,
            [this] { chooseFormat(format_->currentData().toString().toStdString()); });
    connect(mapper_, &ColumnMapper::mapped, this, &ImportDialog::mapColumns);
    connect(cut_, &CutPicker::chosen, this, [this](Range cut) {
        setCut(cut);
        read();
    });
    connect(form_, &Form::edited, this, [this](const Path& in_form, const Node& value) {
        const Path path = pathInSource(source_, {in_form.begin() + 1, in_form.end()});
        if (path.back() == "kind") // The old kind's settings go with it.
            source_.set(parentOf(path), {});
        if (path.back() == "time_unit") // The cut was chosen on another scale.
            setCut({0, infinity});

        source_.set(path, value);
        read();
    });
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        is_reading_ = confirms_when_read_ = false;
        confirm_->setEnabled(false);
        showText(error_, message);
    });
    // Programs save in several steps, and some remove the file first.
    const auto openSoon = [this] { QTimer::singleShot(100, this, &ImportDialog::openFile); };
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, openSoon);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this, openSoon] {
        if (watcher_.files().empty())
            openSoon();
    });
}

/// Again whenever the file changes.
void ImportDialog::openFile() {
    watcher_.addPath(qs(file_.string())); // A file that is replaced is no longer watched.
    opened_.reset();
    confirm_->setEnabled(false);
    job_.start([this, file = file_, member = member_, capacity = capacity_,
                cloud = document_.shownTree(), origin = document_.origin()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        Opening opening{.capacity =
                            capacity ? *capacity : capacityOf(cloud, origin.forWorker(stop))};
        try {
            if (isArchive(file))
                opening.members = namesIn(file, limits::input_bytes, stop);
            if (opening.members.size() > 1)
                opening.member = member.empty() ? opening.members[0] : member;
            opening.file = std::make_shared<OpenedFile>(openTraceFile(file, opening.member, stop));
            opening.format = guessFormat({opening.file->text, opening.file->name, {}, stop});
        } catch (const InputError& error) {
            opening.problems = error.problems();
        }
        post([this, opening] { adopt(opening); });
    });
}

void ImportDialog::adopt(const Opening& opening) {
    capacity_ = opening.capacity;
    member_ = opening.member;
    setItems(members_, opening.members,
             std::ranges::find(opening.members, member_) - opening.members.begin());
    members_->setVisible(!member_.empty());
    members_label_->setVisible(!member_.empty());
    opened_ = opening.file;
    reading_ = std::make_shared<SourceReading>(SourceReading{.problems = opening.problems});
    if (!opened_ || (opening.format.empty() && source_.isEmpty()))
        present(reading_);
    else if (source_.isEmpty())
        chooseFormat(opening.format);
    else
        read();
}

void ImportDialog::chooseFormat(const std::string& format) {
    format_->setCurrentIndex(format_->findData(qs(format)));
    const std::string name =
        (member_.empty() ? file_ : std::filesystem::path(member_)).filename().string();
    source_ = Node::map({{"name", Node::scalar(name.substr(0, name.find('.', 1)))}});
    const Path reader = format == "rates" ? Path{"arrival"} : Path();
    if (format == "rates")
        source_.set(reader + "kind", Node::scalar("rates"));
    source_.set(reader + "file", Node::scalar(document_.nameFor(file_)));
    if (!member_.empty())
        source_.set(reader + "member", Node::scalar(member_));
    if (format != "rates" && format != formatOf(source_))
        source_.set({"format"}, Node::scalar(format));
    if (format == "rates" || format == "log")
        source_.set({"length_mi"}, Node::scalar(1000));
    read();
}

void ImportDialog::mapColumns(const std::map<std::string, std::string>& columns,
                              bool changes_times) {
    const bool is_series = !source_.has("file");
    for (const auto& [name, column] : columns)
        source_.set(is_series ? Path{"arrival", name == "time" ? "time_column" : "column"}
                              : Path{"columns", name},
                    !is_series && headerKey(column) == name ? Node() : Node::scalar(column));
    if (source_["columns"].children.empty())
        source_.set({"columns"}, {});
    if (changes_times) // The cut was chosen on others.
        setCut({0, infinity});
    read();
}

void ImportDialog::setCut(Range cut) {
    const auto setting = [](double time_s) {
        return time_s > 0 && time_s < infinity ? Node::scalar(std::round(time_s * 1000) / 1000)
                                               : Node();
    };
    source_.set(readerPathOf(source_) + "cut_from_s", setting(cut.from));
    source_.set(readerPathOf(source_) + "cut_to_s", setting(cut.to));
}

void ImportDialog::fitToVms() {
    constexpr double most_cloudlets = 20'000, mean_load = 0.2;
    if (is_reading_)
        return;
    const auto twoDigits = [](double value) {
        return Node::scalar(std::stod(fmt::format("{:.2g}", value)));
    };
    const double unscaled = reading_->cloudlets / source_["arrival"].numberOr("scale", 1);
    const double cloudlets = std::min(unscaled, most_cloudlets);
    const double span_s = static_cast<double>(reading_->rows.size()) * reading_->interval_s;
    source_.set({"arrival", "scale"}, twoDigits(cloudlets / unscaled));
    source_.set({"length_mi"}, twoDigits(mean_load * capacity_->mips * span_s / cloudlets));
    read();
}

void ImportDialog::read() {
    if (!opened_)
        return;
    is_reading_ = true;
    showForm();
    job_.start([this, source = source_, file = opened_, before = reading_,
                widest_vm = capacity_->widest_vm](const std::stop_token& stop,
                                                  const LatestJob::Post& post) {
        auto reading =
            std::make_shared<SourceReading>(readSource(source, *file, *before, widest_vm, stop));
        post([this, reading] { present(reading); });
    });
}

void ImportDialog::showForm() {
    if (source_.isEmpty())
        return;
    const Parameter form =
        importForm(source_, reading_->file ? reading_->file->trace.get() : nullptr);
    form_->show(form, partIn(form, source_), {"source"}, {},
                {qs(document_.origin().file.parent_path().string())});
}

void ImportDialog::present(std::shared_ptr<const SourceReading> reading) {
    reading_ = std::move(reading);
    is_reading_ = false;
    const FileReading* file = reading_->file.get();
    const bool is_table = file && file->sample && !file->sample->rows.empty() &&
                          !(file->trace && file->trace->layout->columns.empty());
    table_part_->setVisible(is_table);
    if (is_table) {
        mapper_->present(*file->sample, file->options.format == "rates");
        layout_->setText(
            describeLayout(file->sample->layout, extensionOf(file_).starts_with(".xls")));
    }
    cut_->present(reading_->activity, reading_->cut);
    fit_->setVisible(!source_.has("file") && reading_->cloudlets > 0 && capacity_->mips > 0);
    showForm();
    showPreview(*preview_, reading_);
    showText(report_, report());
    showText(error_, errors());
    confirm_->setEnabled(error_->text().isEmpty());
    if (std::exchange(confirms_when_read_, false) && confirm_->isEnabled())
        confirm();
}

QString ImportDialog::report() const {
    constexpr double many_cloudlets = 3e6;
    if (!reading_->file || !reading_->file->trace)
        return {};
    const Trace& trace = *reading_->file->trace;
    const bool is_series = trace.format == "rates";
    QString counts = tr("Read %1.").arg(qs(counted(trace.rows, is_series ? "interval" : "row")));
    if (reading_->cloudlets >= 0)
        counts += tr(" The source gives %1%2.")
                      .arg(is_series ? tr("about ") : "",
                           qs(counted(static_cast<std::size_t>(
                                          std::round(std::min(reading_->cloudlets, 1e18))),
                                      "cloudlet")));
    if (reading_->cloudlets > many_cloudlets && reading_->cloudlets <= limits::cloudlets)
        counts += is_series ? tr(" For quicker runs, lower the scale, or press Fit to the VMs.")
                            : tr(" For quicker runs, use a part.");
    if (reading_->file->problems.empty())
        counts += tr(" Nothing was skipped or repaired.");
    return (QStringList{counts} + sentencesOf(*reading_, Severity::Warning)).join('\n');
}

QString ImportDialog::errors() const {
    const FileReading* file = reading_->file.get();
    if (file && !file->trace && file->sample && file->sample->lacks_a_column &&
        (!file->options.draws_lengths || file->sample->layout.columns.empty()))
        return file->options.format == "rates"
                   ? tr("Choose Requests above the column that counts them.")
               : file->options.draws_lengths
                   ? tr("Choose Arrival time above the column that holds it.")
                   : tr("No column holds the lengths yet. Above one, choose Length or Run time; or "
                        "choose Start time and End time. If the file has none, enter a length on "
                        "the left.");
    if (reading_->cloudlets > limits::cloudlets)
        return tr("That is more than a run can hold. Choose a part of the trace, or lower the %1.")
            .arg(source_.has("file") ? tr("count") : tr("scale"));
    return sentencesOf(*reading_, Severity::Error).join('\n');
}

/// A click that ends an edit in the form waits for that edit to be checked.
void ImportDialog::confirm() {
    confirms_when_read_ = is_reading_;
    if (is_reading_)
        return;
    emit imported(addItem(document_, {"workload"}, source_));
    accept();
}

} // namespace lotka
