#include "app/window/handover.hpp"

#include "engine/io/pack/pack.hpp"
#include "widgets/figure/report_print.hpp"
#include "widgets/qt_text.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace lotka {
namespace fs = std::filesystem;

Handover::Handover(QWidget* window, Workbench& bench)
    : QObject(window), window_(window), bench_(bench) {
    connect(&job_, &LatestJob::failed, &bench, &Workbench::noticed);
    connect(&job_, &LatestJob::busyChanged, this,
            [this] { emit bench_.progressed(job_.isBusy() ? tr("writing…") : "", 0); });
    connect(&bench.document, &Document::replaced, this, [this] { awaited_report_.clear(); });
    connect(&bench.runner, &StudyRunner::busyChanged, this, [this] {
        if (bench_.runner.isBusy() || awaited_report_.empty())
            return;
        const fs::path file = std::exchange(awaited_report_, {});
        if (bench_.runner.isCurrent(bench_.document) && !bench_.runner.data()->results().stopped)
            writeReport(file);
    });
}

void Handover::stop() {
    awaited_report_.clear();
    job_.cancel();
}

fs::path Handover::chooseFile(const QString& title, const QStringList& filters) const {
    const Document& document = bench_.document;
    const fs::path& own = document.origin().file;
    const auto suffixOf = [](const QString& filter) { return filter.section("*.", 1).chopped(1); };
    QFileDialog dialog(
        window_, title,
        qs((document.hasOwnFile() ? own.parent_path() / own.stem() : own.stem()).string()));
    dialog.setNameFilters(filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffixOf(filters[0]));
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&](const QString& filter) { dialog.setDefaultSuffix(suffixOf(filter)); });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0).toStdString() : "";
}

void Handover::choosePack() {
    emit bench_.aboutToRun();
    const Document& document = bench_.document;
    std::shared_ptr<const StudyData> data =
        bench_.runner.isCurrent(document) ? bench_.runner.data() : nullptr;
    tune::SideWork side_work = bench_.sideWork();
    // Policies in Python run only from the answers that their results keep.
    const bool is_only_results = data && data->tree()["manifest"].has("python");
    if (!is_only_results && (data || side_work.tuning || side_work.survey)) {
        QMessageBox question(
            QMessageBox::Question, tr("Pack"),
            tr("The zip will hold the scenario, its traces and its scripts. Add the results too?"),
            QMessageBox::Cancel, window_);
        const QPushButton* without = question.addButton(tr("Without results"), QMessageBox::NoRole);
        question.setDefaultButton(question.addButton(tr("With results"), QMessageBox::YesRole));
        if (question.exec();
            question.buttonRole(question.clickedButton()) == QMessageBox::RejectRole)
            return;
        if (question.clickedButton() == without) {
            data.reset();
            side_work = {};
        }
    }
    const fs::path zip = chooseFile(tr("Pack the study"), {tr("Packed studies (*.zip)")});
    if (zip.empty())
        return;
    fs::path scenario = document.origin().file;
    if (scenario == scenarioOfFolder(scenario.parent_path()) && !document.hasOwnFile())
        scenario.replace_filename(
            "scenario.yaml"); // Under its own name, it would stand for results.
    job_.start([this, zip, data, side_work, tree = document.tree(),
                given = Packing{is_only_results ? "" : scenario, document.text()}](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        Packing packing = given;
        const TemporaryFolder results;
        if (data)
            storeResults(*data, tree, results.path());
        side_work.store(results.path());
        if (!fs::is_empty(results.path()))
            packing.results = results.path();
        post([this, zip, inputs = pack(packing, zip, stop)] {
            emit bench_.succeeded(tr("The study and %1 are in %2.")
                                      .arg(qs(counted(inputs, "input")), qs(zip.string())));
        });
    });
}

void Handover::chooseReport() {
    const fs::path file =
        chooseFile(tr("Write a report"), {tr("PDF (*.pdf)"), tr("Web page (*.html)")});
    if (file.empty())
        return;
    try {
        ReportPrint::requireFormat(file);
    } catch (const InputError& error) {
        return emit bench_.noticed(error.what());
    }
    const StudyRunner& runner = bench_.runner;
    if (runner.isCurrent(bench_.document) && !runner.isBusy())
        return writeReport(file);
    if (!runner.isBusy())
        bench_.runAll();
    if (runner.isBusy())
        awaited_report_ = file;
}

void Handover::writeReport(const fs::path& file) {
    job_.start([this, file, data = bench_.runner.data(), side_work = bench_.sideWork(),
                tree = bench_.document.tree(), origin = bench_.document.origin()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        ReportSources sources{
            .tree = tree, .origin = origin.forWorker(stop), .data = data.get(), .stop = stop};
        side_work.addTo(sources);
        post([this, file, report = std::make_shared<Report>(makeReport(sources))] {
            job_.start(
                [this, file, print = std::make_shared<const ReportPrint>(std::move(*report))](
                    const std::stop_token& stop_writing, const LatestJob::Post& post_written) {
                    print->write(file, stop_writing);
                    post_written([this, file, missing = print->report().missing] {
                        const QString message = tr("The report is %1.").arg(qs(file.string()));
                        if (missing.empty())
                            emit bench_.succeeded(message);
                        else
                            emit bench_.noticed(message + qs(" Left out: " + missing[0].message));
                    });
                });
        });
    });
}

} // namespace lotka
