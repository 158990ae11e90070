#include "engine/core/files/system.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace lotka::os {
namespace {

template <class Release>
Hold releasedBy(Release release) {
    return {new Release(std::move(release)), [](Release* held) {
                (*held)();
                delete held;
            }};
}

} // namespace

int processId() {
    return getpid();
}

bool hasEnded(int process) {
    return kill(process, 0) != 0 && errno == ESRCH;
}

std::error_code writeAccess(const std::filesystem::path& folder) {
    return {access(folder.c_str(), W_OK) == 0 ? 0 : errno, std::generic_category()};
}

Hold lockFolder(const std::filesystem::path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    const Hold hold = releasedBy([descriptor] { close(descriptor); });
    return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK ? nullptr : hold;
}

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void adviseHugePages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2UL << 20;
    if (std::align(huge_page, huge_page, block, bytes))
        madvise(block, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

Hold useUtf8() {
#ifdef __APPLE__
    const locale_t own = newlocale(LC_CTYPE_MASK, "UTF-8", nullptr);
#else
    const locale_t own = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
#endif
    return releasedBy([own, before = uselocale(own)] {
        uselocale(before);
        if (own)
            freelocale(own);
    });
}

Hold stopOnSignal(std::stop_source source) {
    sigset_t signals, before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (struct sigaction hangup{};
        sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // nohup
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    std::thread waiter([signals, source = std::move(source)]() mutable {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
    });
    return releasedBy([before, waiter = std::move(waiter)]() mutable {
        pthread_kill(waiter.native_handle(), SIGINT);
        waiter.join();
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    });
}

bool errorsGoToATerminal() {
    return isatty(STDERR_FILENO) != 0;
}

bool hasDisplay() {
#ifdef __APPLE__
    return true;
#else
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
        const char* value = std::getenv(name);
        return value && *value != '\0';
    });
#endif
}

} // namespace lotka::os
