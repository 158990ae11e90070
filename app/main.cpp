#include "app/cli/commands.hpp"
#include "app/cli/figures_command.hpp"
#include "app/window/main_window.hpp"
#include "app/window/theme.hpp"
#include "engine/core/files/system.hpp"

#include <QApplication>
#include <QLoggingCategory>

namespace lotka {
namespace {

int writeFigures(const cli::FiguresArguments& arguments, char** argv) {
    int argc = 1;
    std::optional<QApplication> application;
    return cli::writeFigures(arguments, [&] {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        QLoggingCategory::setFilterRules(
            "default.warning=false"); // remarks about a missing desktop
        application.emplace(argc, argv);
        prepareApplication();
    });
}

int openWindow(const cli::FiguresArguments& arguments, char** argv) {
    if (!os::hasDisplay() && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw std::runtime_error(
            "there is no display for the window; without one, use `lotka figures` or lotka-cli");
    int argc = 1;
    const QApplication application(argc, argv);
    prepareApplication();
    MainWindow window;
    window.start(arguments.source);
    window.show();
    return QApplication::exec();
}

} // namespace
} // namespace lotka

int main(int argc, char** argv) {
    return lotka::cli::runWindowCommand(argc, argv, lotka::openWindow, lotka::writeFigures);
}
