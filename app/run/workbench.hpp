#pragma once

#include "app/run/history.hpp"
#include "app/run/study_runner.hpp"
#include "engine/tune/presentation.hpp"

namespace lotka {

/// What pages and panels share, and how they speak to one another without knowing one another.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench();

    Document document;
    Session session{document};
    History history{session};
    StudyRunner runner;

    /// The latest tuning and sensitivity study of this scenario, made here or opened.
    const tune::SideWork& sideWork() const { return side_work_; }
    void setTuning(std::shared_ptr<const tune::Tuning> tuning);
    void setSurvey(std::shared_ptr<const sensitivity::Survey> survey) {
        side_work_.survey = std::move(survey);
    }
    /// Takes up a tuning and a sensitivity study that were read from a folder.
    void openSideWork(tune::SideWork work);

    /// Runs every variant, sweep point and replication.
    void runAll();
    /// Calls `runAll` if the results are out of date, the study is quick, and no results that took
    /// long would be lost.
    void runAllIfQuick();
    /// Adds the figure to the scenario, and shows it. Its `split_by` is written out, so that a
    /// sweep axis which is added later does not change it.
    void keepFigure(const Node& declaration);
    /// Removes an item of a list, or a policy, and says what else that changed.
    void remove(const Path& part);
    /// Says which edits of the variants and the sweep went with something that was removed.
    void noteDropped(const std::vector<std::string>& dropped);
    /// Says so, and changes nothing, if another item has that name.
    void rename(const Path& item, const std::string& name);
    /// Asks for a format and a folder under `anchor`, and exports the results there.
    void chooseExport(QWidget* anchor);

signals:
    /// Something was refused, or needs attention. It stays in view until it is dismissed.
    void noticed(const QString& message);
    /// Something went as the user wanted. It is shown for a moment.
    void succeeded(const QString& message);
    /// The page with this title should be shown.
    void pageWanted(const QString& page);
    /// The part of the scenario at `path` should be shown, for editing.
    void partWanted(const lotka::Path& path);
    /// The form now shows this part.
    void partSelected(const lotka::Path& path);
    void decisionChosen(std::size_t decision);
    /// The story of this cloudlet of the session's run should be told.
    void cloudletChosen(std::size_t number);
    /// The same for the slowest, among the late ones if there are any.
    void slowestWanted();
    void fileWanted(const std::filesystem::path& file, bool as_own);
    /// An empty `format` is guessed. The file takes the place of the source `replaced`, if any.
    void importWanted(const std::string& format, const lotka::Path& replaced);
    /// Files that are being edited should be saved now.
    void aboutToRun();
    /// The progress of long work, for the status bar. An empty `text` ends it.
    void progressed(const QString& text, double share);
    /// The user has done what one of the first hints asks.
    void achieved(const QString& deed);
    void tuningChanged();
    /// The tuning is now one that was read from a folder.
    void tuningOpened();

private:
    tune::SideWork side_work_;
};

} // namespace lotka
