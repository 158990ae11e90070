#include "engine/workload/readers/trace_file.hpp"

#include "engine/core/files/archive.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/random.hpp"
#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/formats.hpp"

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

/// Calls `read`. If that refuses the file, a format that Lotka knows by name gets its own refusal.
template <class Read>
OpenedFile openAsText(const fs::path& name, const Read& read) {
    try {
        return read();
    } catch (const InputError&) {
        refuseForeignFormat(name.string(), {});
        throw;
    }
}

/// Checks and hashes all of the text, and keeps its first whole lines.
OpenedFile openOnDisk(const fs::path& file, const std::stop_token& stop) {
    OpenedFile opened{.name = file.string(), .hash = hashOf({})};
    readText(file, limits::input_bytes, [&](std::string_view block) {
        throwIfStopped(stop);
        opened.hash = hashOf(block, opened.hash);
        opened.is_whole = opened.text.size() < limits::start_bytes;
        opened.text += opened.is_whole ? block : "";
    });
    if (const std::size_t end = opened.text.find_last_of("\r\n");
        !opened.is_whole && end != std::string::npos && end > limits::start_bytes / 2)
        opened.text.resize(end + 1);
    return opened;
}

OpenedFile withHash(OpenedFile file) {
    file.hash = file.workbook.empty() && file.members.empty() ? hashOf(file.text) : 0;
    for (const std::vector<PackedFile>* files : {&file.workbook, &file.members})
        for (const PackedFile& part : *files)
            file.hash = file.hash * 31 + hashOf(part.text);
    return file;
}

} // namespace

OpenedFile openTraceFile(const fs::path& file, const ReadOptions& options,
                         const std::stop_token& stop) {
    if (std::error_code ignored; options.format == "loads" && options.member.empty() &&
                                 (fs::is_directory(file, ignored) || isArchive(file))) {
        OpenedFile all{.name = file.string(),
                       .members = readFiles(file, limits::input_bytes, stop)};
        if (all.members.empty())
            throw InputError({all.name}, "there is no file in it; choose a folder of load traces");
        return withHash(std::move(all));
    }
    requireFile(file);
    if (isArchive(file)) {
        const std::string member = chooseMember(file, options.member, stop);
        const std::string name = (file / member).string();
        std::vector<PackedFile> found = unpack(
            file, [&](const std::string& other) { return other == member; }, limits::input_bytes,
            stop);
        return openAsText(name, [&] {
            return withHash({name, asText(std::move(found.at(0).text), name)});
        });
    }
    if (!options.member.empty())
        throw InputError({file.string()}, "it is no archive, and so has no member; remove that");
    if (!isWorkbook(file))
        return openAsText(file, [&] { return openOnDisk(file, stop); });
    OpenedFile book{.name = file.string(),
                    .workbook = unpack(file, isWorkbookPart, limits::input_bytes, stop)};
    if (book.workbook.empty())
        throw InputError({book.name}, "it is no workbook; save it again as .xlsx or as CSV UTF-8");
    return withHash(std::move(book));
}

Trace readOpened(const OpenedFile& file, ReadOptions options, const std::stop_token& stop) {
    if (options.format.empty())
        options.format = formatOfFile(file.name, file.text);
    Input input = file.input(options, stop);
    std::string whole;
    if (!input.is_whole && !isTableFormat(options.format)) {
        input.text = whole = readText(file.name, limits::input_bytes);
        input.is_whole = true;
    }
    std::vector<Input> members;
    members.reserve(file.members.size());
    for (const PackedFile& member : file.members)
        members.push_back(
            {member.text, (fs::path(file.name) / member.name).string(), options, stop});
    Trace trace = members.empty() ? readTrace(input) : readLoads(members, file.name, options);
    trace.format = options.format;
    trace.hash = trace.steps.hash = file.hash;
    return trace;
}

} // namespace lotka
