#include "app/dialogs/import_dialog.hpp"

#include "app/dialogs/import/preview.hpp"
#include "app/dialogs/import/report.hpp"
#include "app/dialogs/import/row_filters.hpp"
#include "app/dialogs/import/source_form.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/workload/readers/tables/table.hpp"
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
    std::map<std::string, std::filesystem::path> tables_beside;
};

namespace {

constexpr auto format_titles = std::to_array<std::pair<const char*, const char*>>(
    {{"csv", "A table with a row for each job"},
     {"rates", "Requests over time"},
     {"log", "A log of requests"},
     {"loads", "The CPU loads of VMs"},
     {"vms", "VMs that come and go"},
     {"invocations", "Calls of functions (Azure)"},
     {"carbon", "A grid's carbon intensity"},
     {"prices", "Prices of electricity"},
     {"swf", "A job log (SWF)"},
     {"dax", "A Pegasus workflow (DAX)"},
     {"pegasus", "A Pegasus 5 workflow (YAML)"},
     {"wfformat", "A WfCommons workflow (JSON)"},
     {"dot", "A task graph (DOT)"},
     {"etc", "Run times on each VM (ETC)"}});

} // namespace

ImportDialog::ImportDialog(Document& document, const std::filesystem::path& file,
                           std::string format, const Path& replaced, QWidget* parent)
    : QDialog(parent), document_(document), file_(file.has_filename() ? file : file.parent_path()),
      import_{std::move(format)},
      members_(comboBox("member", tr("The file to read in the archive"))),
      members_label_(headingLabel(tr("File in the archive"))),
      sheets_(comboBox("sheet", tr("The sheet to read"))), sheets_label_(headingLabel(tr("Sheet"))),
      format_(comboBox("format", tr("What the file holds"))),
      destination_(new Destination(document, replaced)), layout_(hintLabel()),
      summary_(plainLabel(tr("Reading…"))), report_(plainLabel()), error_(errorLabel()),
      confirm_(primaryButton(tr("Add to the workload"), "import", [this] { confirm(); })) {
    setWindowTitle(tr("Import %1").arg(qs(file_.filename().string())));
    setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [name, title] : format_titles)
        format_->addItem(title, name);
    format_->setMaxVisibleItems(format_titles.size());
    format_->setEnabled(!QFileInfo(qs(file_.string())).isDir());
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
    summary_->setObjectName("summary");
    summary_->setFont(scaledFont(font(), 1, true));
    report_->setObjectName("report");
    error_->setObjectName("import error");
    preview_->setAccessibleName(tr("The rows that will be used"));
    form_->setAccessibleName(tr("The source's settings"));
    confirm_->setEnabled(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    column({headingLabel(tr("Say what each column holds")), mapper_, layout_, filters_},
           table_part_);
    for (QWidget* part : std::initializer_list<QWidget*>{members_label_, members_, sheets_label_,
                                                         sheets_, table_part_, cut_, fit_})
        part->hide();

    QBoxLayout* settings =
        column({members_label_, members_, sheets_label_, sheets_, headingLabel(tr("Read it as")),
                format_, destination_, form_, fit_, report_});
    QBoxLayout* content =
        column({table_part_, cut_, summary_, error_, answers_, preview_, buttons});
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
        import_ = {};
        openFile();
    });
    connect(sheets_, &QComboBox::activated, this, [this] {
        sheet_ = sheets_->currentText().toStdString();
        import_ = {};
        openFile();
    });
    connect(format_, &QComboBox::activated, this, [this] {
        import_ = {format_->currentData().toString().toStdString()};
        openFile();
    });
    connect(mapper_, &ColumnMapper::edited, this, &ImportDialog::edit);
    connect(cut_, &CutPicker::chosen, this, [this](Range cut) {
        setCut(cut);
        read();
    });
    connect(form_, &Form::edited, this, [this](const Path& in_form, const Node& value) {
        const Path path = pathInSettings(import_, {in_form.begin() + 1, in_form.end()});
        if (path.back() == "kind") // The old kind's settings go with it.
            import_.settings.set(parentOf(path), {});
        import_.settings.set(path, value);
        edit({}, in_form[1] == "time_unit" || in_form[1] == "units");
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

/// Also called whenever the file changes on disk.
void ImportDialog::openFile() {
    watcher_.addPath(qs(file_.string())); // A file that is replaced is no longer watched.
    opened_.reset();
    confirm_->setEnabled(false);
    job_.start([this, file = file_, capacity = capacity_,
                options = ReadOptions{.format = import_.format, .member = member_, .sheet = sheet_},
                cloud = document_.shownTree(), origin = document_.origin()](
                   const std::stop_token& stop, const LatestJob::Post& post) mutable {
        Opening opening{.capacity =
                            capacity ? *capacity : capacityOf(cloud, origin.forWorker(stop))};
        try {
            if (isArchive(file) && options.format != "loads")
                opening.members = namesIn(file, limits::input_bytes, stop);
            if (opening.members.size() > 1)
                opening.member = options.member.empty() ? opening.members[0] : options.member;
            options.member = opening.member;
            opening.file = std::make_shared<OpenedFile>(openTraceFile(file, options, stop));
            opening.format = options.format.empty()
                                 ? guessFormat(opening.file->input(options, stop))
                                 : options.format;
            if (opening.format == "invocations" ||
                (options.format.empty() &&
                 lowercase(opening.file->text.substr(0, 1000)).find("hashfunction") !=
                     std::string::npos))
                opening.tables_beside = tablesBeside(file, stop);
            // A table of durations or memory is read as invocations too, so that it is refused with
            // the advice to open those.
            if (opening.tables_beside.contains("durations") || opening.format == "durations" ||
                opening.format == "memory")
                opening.format = "invocations";
        } catch (const InputError& error) {
            opening.problems = error.problems();
        }
        post([this, opening] { adopt(opening); });
    });
}

void ImportDialog::adopt(const Opening& opening) {
    capacity_ = opening.capacity;
    if (opening.format == "loads" && !opening.member.empty()) { // Loads take the whole archive.
        import_ = {"loads"};
        member_.clear();
        return openFile();
    }
    member_ = opening.member;
    setItems(members_, opening.members,
             std::ranges::find(opening.members, member_) - opening.members.begin());
    members_->setVisible(!member_.empty());
    members_label_->setVisible(!member_.empty());
    opened_ = opening.file;
    tables_beside_ = opening.tables_beside;
    reading_ = std::make_shared<SourceReading>(SourceReading{.problems = opening.problems});
    if (!opened_)
        present(reading_);
    else if (import_.settings.isEmpty())
        chooseFormat(opening.format);
    else
        read();
}

void ImportDialog::chooseFormat(const std::string& format) {
    format_->setCurrentIndex(format_->findData(qs(format)));
    confirm_->setText(destination_->present(format));
    const std::string name =
        (member_.empty() ? file_ : std::filesystem::path(member_)).filename().string();
    import_ = {format, Node::map()};
    Node& settings = import_.settings;
    if (isWork(format))
        settings.set({"name"}, Node::scalar(name.substr(0, name.find('.', 1))));
    if (format == "rates")
        import_.set({"kind"}, Node::scalar("rates"));
    import_.set({"file"}, Node::scalar(document_.nameFor(file_)));
    for (const auto& [key, value] : {std::pair{"member", member_}, {"sheet", sheet_}})
        import_.set({key}, value.empty() ? Node() : Node::scalar(value));
    for (const auto& [key, file] : tables_beside_)
        settings.set({key}, Node::scalar(document_.nameFor(file)));
    if (isWork(format) && !isSeries(format) && format != formatOf(settings))
        settings.set({"format"}, Node::scalar(format));
    if (format == "rates" || format == "log")
        settings.set({"length_mi"}, destination_->usualLength());
    read();
}

void ImportDialog::edit(const ColumnMapper::Edits& edits, bool changes_times) {
    for (const auto& [path, value] : edits)
        import_.set(path, value);
    if (changes_times) // The cut was chosen on the old times.
        setCut({0, infinity});
    read();
}

void ImportDialog::setCut(Range cut) {
    const auto setting = [](double time_s) {
        return time_s > 0 && time_s < infinity ? Node::scalar(std::round(time_s * 1000) / 1000)
                                               : Node();
    };
    import_.set({"cut_from_s"}, setting(cut.from));
    import_.set({"cut_to_s"}, setting(cut.to));
}

void ImportDialog::fitToVms() {
    constexpr double most_cloudlets = 20'000, mean_load = 0.2;
    if (is_reading_)
        return;
    const auto twoDigits = [](double value) {
        return Node::scalar(std::stod(fmt::format("{:.2g}", value)));
    };
    const double unscaled = reading_->cloudlets / import_.reader().numberOr("scale", 1);
    const double cloudlets = std::min(unscaled, most_cloudlets);
    double span_s = 0;
    for (const std::uint32_t row : reading_->rows)
        span_s += reading_->file->trace->rates.spanOf(row, reading_->interval_s);
    import_.set({"scale"}, twoDigits(cloudlets / unscaled));
    import_.settings.set({"length_mi"},
                         twoDigits(mean_load * capacity_->mips * span_s / cloudlets));
    read();
}

void ImportDialog::read() {
    if (!opened_)
        return;
    is_reading_ = true;
    showForm();
    job_.start([this, wanted = import_, file = opened_, before = reading_,
                widest_vm = capacity_->widest_vm](const std::stop_token& stop,
                                                  const LatestJob::Post& post) {
        auto reading =
            std::make_shared<SourceReading>(readSource(wanted, *file, *before, widest_vm, stop));
        post([this, reading] { present(reading); });
    });
}

void ImportDialog::showForm() {
    if (import_.settings.isEmpty())
        return;
    const Parameter form =
        importForm(import_, reading_->file ? reading_->file->trace.get() : nullptr);
    form_->show(form, partIn(form, import_), {"source"}, {},
                {qs(document_.origin().file.parent_path().string()), [this](const QString& file) {
                     return qs(document_.nameFor(file.toStdString()));
                 }});
}

void ImportDialog::present(std::shared_ptr<const SourceReading> reading) {
    reading_ = std::move(reading);
    is_reading_ = false;
    showTable();
    cut_->present(reading_->activity, reading_->cut);
    fit_->setVisible(import_.format == "rates" && reading_->cloudlets > 0 && capacity_->mips > 0);
    showForm();
    showPreview(*preview_, reading_);
    showText(summary_, summaryOf(*reading_));
    showText(report_, reportOf(*reading_));
    showText(error_, errorsOf(*reading_, file_));
    showAnswers();
    confirm_->setEnabled(error_->text().isEmpty());
    if (std::exchange(confirms_when_read_, false) && confirm_->isEnabled())
        confirm();
}

void ImportDialog::showTable() {
    const TableLayout none;
    const TableLayout& layout =
        reading_->file && reading_->file->layout ? *reading_->file->layout : none;
    if (!layout.sheets.empty())
        setItems(sheets_, layout.sheets,
                 std::ranges::find(layout.sheets, layout.sheet) - layout.sheets.begin());
    sheets_->setVisible(sheets_->count() > 1);
    sheets_label_->setVisible(sheets_->count() > 1);
    const bool is_table =
        !layout.first_rows.empty() && isTableFormat(import_.format) && !bringsVms(import_.format);
    table_part_->setVisible(is_table);
    if (!is_table)
        return;
    mapper_->present(layout, import_);
    layout_->setText(describeLayout(layout) + tr(" Click a cell to filter the rows by it."));
    std::vector<ButtonRow::Choice> filters;
    for (const Node& entry : import_.reader()["where"].children)
        filters.push_back(
            {describeFilter(entry) + "  ×", tr("Remove this filter"), [this, column = entry.key] {
                 edit({{{"where", column}, {}}}, true);
             }});
    filters_->offer(filters);
}

void ImportDialog::showAnswers() {
    std::vector<ButtonRow::Choice> answers;
    if (const FileReading* file = reading_->file.get(); file && !file->trace)
        for (const Remedy& remedy : file->problems.at(0).remedies)
            answers.push_back({capitalised(remedy.label), qs(spelled(remedy)), [this, remedy] {
                                   edit({{remedy.path, Node::scalar(remedy.value)}}, true);
                               }});
    answers_->offer(answers);
}

/// The guesses that the user has seen are written into the scenario, so that it gets no warnings
/// about them. A click that ends an edit in the form waits for that edit to be checked.
void ImportDialog::confirm() {
    confirms_when_read_ = is_reading_;
    if (is_reading_)
        return;
    for (const Problem& guess : reading_->file->problems)
        for (const Remedy& remedy : guess.remedies)
            if (opened_->members.empty() || guess.place.file == opened_->name)
                import_.set(remedy.path, Node::scalar(remedy.value));
    emit imported(destination_->apply(import_, *reading_->file->trace));
    accept();
}

} // namespace lotka
