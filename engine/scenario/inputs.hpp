#pragma once

#include "engine/core/settings/parameter.hpp"

#include "engine/workload/readers/read_trace.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace lotka {

class PythonPolicies;
struct Schema;
const Schema& builtInSchema();

struct ScriptFile {
    std::string text;
    Parameters parameters;
};

/// The files that scenarios name, each read once and again when it changes. Safe to share among
/// threads.
class Inputs {
public:
    /// These throw InputError.
    std::shared_ptr<const Trace> trace(const std::filesystem::path& file,
                                       const ReadOptions& options, const std::stop_token& stop);
    std::shared_ptr<const ScriptFile> script(const std::filesystem::path& file,
                                             const std::stop_token& stop);
    /// As `script`, for a thread that must not wait. It throws for a script whose top level is
    /// slow, until another thread has read that.
    std::shared_ptr<const ScriptFile> scriptWithoutWaiting(const std::filesystem::path& file);

private:
    using Key = std::pair<std::filesystem::path, ReadOptions>;
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    struct Entry {
        Stamp stamp;
        std::shared_ptr<const void> content;
        Problems problems;
    };

    /// The entry for the file as it is now, if there is one.
    std::optional<Entry> known(const Key& key, const Stamp& stamp);
    static Stamp stampOf(const std::filesystem::path& file);

    template <class Content, class Read>
    std::shared_ptr<const Content> fetch(const Key& key, const Read& read);

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

/// Where a settings tree came from, which is what its file names are relative to.
struct Origin {
    std::filesystem::path file;
    std::shared_ptr<Inputs> inputs = std::make_shared<Inputs>();
    std::stop_token stop;
    const Schema* schema = &builtInSchema();      ///< It must outlive the origin.
    bool must_not_wait = false;                   ///< Scripts are read with `scriptWithoutWaiting`.
    std::shared_ptr<const PythonPolicies> python; ///< May be null.

    /// A copy for a worker thread: it stops on `token`, and may wait for scripts.
    Origin forWorker(std::stop_token token = {}) const {
        return {file, inputs, std::move(token), schema, false, python};
    }

    std::filesystem::path locate(const std::string& name) const {
        return file.parent_path() / name;
    }
    /// Reads the file that the setting at `path` names, and reports its warnings there. Null if it
    /// is at fault.
    std::shared_ptr<const Trace> read(const std::string& name, const ReadOptions& options,
                                      const Path& path, Reporter& reporter) const;
    /// What a `script` or `python` policy with these settings declares; nothing for any other. The
    /// key of `settings` is its role. A scheduler without `plan` also declares that the settings of
    /// a search have no default, so that nothing lists or tunes them.
    Parameters ownParameters(const Node& settings) const;
};

} // namespace lotka
