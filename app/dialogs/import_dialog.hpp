#pragma once

#include "app/document/document.hpp"
#include "widgets/form/form.hpp"
#include "widgets/latest_job.hpp"
#include "widgets/text_table.hpp"

#include <QComboBox>
#include <QDialog>
#include <QFileSystemWatcher>
#include <QFormLayout>

namespace lotka {

/// Previews a trace as Lotka reads it, maps its columns, reports what was skipped or repaired, and
/// adds it to the workload. It deletes itself when closed.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    ImportDialog(Document& document, const std::filesystem::path& file, QWidget* parent);

signals:
    void imported(const lotka::Path& source);

private:
    struct Reading;

    void lookAtFile();
    void chooseFormat(const std::string& format);
    void showCells();
    void read();
    void present(const Reading& reading);
    /// Where the file's own settings are: in the source, or for a rate series in its arrival.
    Path readerPath() const { return format_->currentText() == "rates" ? Path{"arrival"} : Path(); }

    Document& document_;
    std::filesystem::path file_;
    std::vector<std::string> headers_;
    std::vector<std::vector<std::string>> cells_; ///< Of the first rows, as the file has them.
    QFileSystemWatcher watcher_;
    Node source_;
    QComboBox* format_;
    QFormLayout* mapping_ = new QFormLayout;
    Form* form_ = new Form;
    TextTable* preview_ = new TextTable("preview");
    QLabel* report_;
    QLabel* error_;
    QPushButton* confirm_;
    LatestJob job_;
};

} // namespace lotka
