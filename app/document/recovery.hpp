#pragma once

#include "app/document/document.hpp"
#include "app/document/draft.hpp"

#include <QLockFile>

namespace lotka {

/// Keeps a copy of unsaved work, which outlives the program only if that does not close in order.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// `drafts` are kept too, under their names. Call `schedule` when one changes.
    explicit Recovery(Document& document, std::map<std::string, Draft*> drafts = {});
    ~Recovery() override;

    /// The copies of programs that are no longer running.
    static QStringList orphans();
    /// Loads a copy into the document, and deletes it. Throws InputError.
    void restore(const QString& copy);

    /// Updates the copy soon.
    void schedule();

signals:
    void failed(const QString& message);

private:
    void write();

    Document& document_;
    std::map<std::string, Draft*> drafts_;
    QString copy_;
    QLockFile lock_;
    QTimer timer_;
};

} // namespace lotka
