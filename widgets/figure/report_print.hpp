#pragma once

#include "engine/io/report/report.hpp"
#include "widgets/figure/export.hpp"

namespace lotka {

/// A report with its figures laid out. As with a Print, making one needs the GUI thread, and the
/// rest can be done on any one thread.
class ReportPrint {
public:
    explicit ReportPrint(Report report);
    ReportPrint(const ReportPrint&) = delete;
    ReportPrint& operator=(const ReportPrint&) = delete;

    const Report& report() const { return report_; }
    /// Writes the format of the file's extension, whole or not at all. Throws std::runtime_error.
    void write(const std::filesystem::path& file, const std::stop_token& stop = {}) const;

    /// Throws InputError unless the name ends in .pdf or .html.
    static void requireFormat(const std::filesystem::path& file);

private:
    std::string pdf(const std::stop_token& stop) const;
    std::string html(const std::stop_token& stop) const;

    Report report_;
    std::map<const Figure*, Print> prints_;
};

} // namespace lotka
