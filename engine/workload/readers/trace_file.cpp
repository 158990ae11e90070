#include "engine/workload/readers/trace_file.hpp"

#include "engine/core/files/archive.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/random.hpp"
#include "engine/workload/readers/formats.hpp"
#include "engine/workload/readers/tables/xlsx.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace fs = std::filesystem;

namespace {

/// `member` is a path in the archive, or the end of just one.
std::string chooseMember(const fs::path& archive, const std::string& member,
                         const std::stop_token& stop) {
    std::vector<std::string> names = namesIn(archive, limits::input_bytes, stop);
    if (names.empty())
        throw InputError({archive.string()}, "the archive holds no files; get a whole copy");
    if (std::ranges::count(names, member) > 0)
        return member;
    std::vector<std::string> matches;
    std::ranges::copy_if(names, std::back_inserter(matches), [&](const std::string& name) {
        return member.empty() || name.ends_with("/" + member);
    });
    if (matches.size() == 1)
        return matches[0];
    if (matches.empty())
        throw InputError({archive.string()},
                         fmt::format("the archive has no member {}; {}", inQuotes(member),
                                     suggestion(member, names)));
    const std::size_t count = matches.size();
    matches.resize(std::min<std::size_t>(count, 8));
    throw InputError({archive.string()},
                     fmt::format("the archive holds {}; give one as the member: {}{}",
                                 counted(count, "file"), joined(matches),
                                 count > matches.size() ? ", ..." : ""));
}

/// A file that is not text may be in a format that has a name.
template <class Read>
OpenedFile openText(const fs::path& name, const Read& read) {
    try {
        return {name.string(), read()};
    } catch (const InputError&) {
        refuseForeignFormat(name.string(), {});
        throw;
    }
}

} // namespace

OpenedFile openTraceFile(const fs::path& file, const std::string& member,
                         const std::stop_token& stop) {
    requireFile(file);
    if (isArchive(file)) {
        const std::string name = chooseMember(file, member, stop);
        std::vector<PackedFile> found = unpack(
            file, [&](const std::string& other) { return other == name; }, limits::input_bytes,
            stop);
        return openText(file / name, [&] {
            return asText(std::move(found.at(0).text), (file / name).string());
        });
    }
    if (!member.empty())
        throw InputError({file.string()}, "it is no archive, and so has no member; remove that");
    if (const std::string extension = extensionOf(file);
        extension == ".xlsx" || extension == ".xlsm") {
        OpenedFile sheet{file.string()};
        sheet.text = sheetAsText(unpack(file, isWorkbookPart, limits::input_bytes, stop),
                                 sheet.name, sheet.notes, stop);
        return sheet;
    }
    return openText(file, [&] { return readText(file, limits::input_bytes); });
}

Trace readOpened(const OpenedFile& file, ReadOptions options, const std::stop_token& stop) {
    if (options.format.empty())
        options.format = formatOfFile(file.name, file.text);
    Trace trace = readTrace({file.text, file.name, std::move(options), stop});
    trace.hash = hashOf(file.text);
    trace.notes.insert(trace.notes.begin(), file.notes.begin(), file.notes.end());
    return trace;
}

} // namespace lotka
