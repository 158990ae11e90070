#pragma once

#include "engine/core/files/files.hpp"

#include <map>
#include <set>
#include <vector>

namespace lotka {

/// The CRC-32 of a file's bytes. Throws std::runtime_error.
std::uint32_t checksumOfFile(const std::filesystem::path& file);

/// What a file in a folder of output belongs to.
enum class Output : std::uint8_t { Results, Figures, Tuning, Sensitivity };

/// Files that appear together in a folder which may also hold the user's own. It replaces and
/// removes only files that are as its record says Lotka wrote them, and never an input.
class OutputFolder {
public:
    static constexpr const char* record_name = ".lotka-files";

    /// Makes the folder, and clears away the partial files of programs that were killed. Throws
    /// std::runtime_error if it cannot be written, or another program is writing to it.
    OutputFolder(std::filesystem::path folder, std::vector<std::filesystem::path> inputs);

    /// The files that the record of `folder` lists; nothing if it has no record.
    static std::optional<std::set<std::string>> listed(const std::filesystem::path& folder);
    /// The files of one kind that the record lists.
    static std::set<std::string> listed(const std::filesystem::path& folder, Output kind);
    /// The files of one kind that the record lists, and that are missing or no longer as written.
    static std::vector<std::string> damaged(const std::filesystem::path& folder, Output kind);

    const std::filesystem::path& path() const { return folder_; }
    /// Counts a file that is there now as Lotka's own.
    void adopt(const std::string& name, Output kind);
    bool owns(const std::string& name) const;
    /// Throws InputError, naming each, unless all these files may be written. Output of one `kind`
    /// may not replace that of another.
    void claim(const std::vector<std::string>& names, std::optional<Output> kind = {}) const;

    /// Claims the file, and appends `bytes` to the new content that `commit` will put in its place.
    void write(const std::string& name, Output kind, std::string_view bytes);
    /// Closes the file, so that many can wait for `commit`.
    void finish(const std::string& name) { pending_.at(name).file.finish(); }
    /// Records this file without a checksum. Its content varies from run to run, and the record
    /// must not.
    void varies(const std::string& name) { pending_.at(name).entry.checksum = any_content; }
    /// Spares an earlier file from being removed as stale.
    void keep(const std::string& name) { kept_.insert(name); }
    /// Puts the files in their places, and removes the earlier ones of the `stale` kinds.
    /// Returns the names of those.
    std::vector<std::string> commit(const std::set<Output>& stale);

private:
    static constexpr std::int64_t any_content = -1;
    struct Entry {
        Output kind;
        std::int64_t checksum;
    };
    struct Pending {
        Pending(const std::filesystem::path& destination, Output kind)
            : file(destination), entry{kind, 0} {}
        AtomicFile file;
        Entry entry;
    };
    /// While files are being put in place, one can have two entries.
    using Record = std::multimap<std::string, Entry>;

    static Record readRecord(const std::filesystem::path& folder);
    static bool isAsRecorded(const Record& record, const std::filesystem::path& file);
    void writeRecord() const;
    bool isInput(const std::string& name) const;

    std::filesystem::path folder_;
    std::vector<std::filesystem::path> inputs_;
    FolderLock lock_;
    Record record_;
    std::set<std::string> kept_;
    std::map<std::string, Pending> pending_;
};

} // namespace lotka
