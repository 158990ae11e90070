#include "engine/tune/work_folder.hpp"

#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/file_names.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace fs = std::filesystem;

WorkFolder::WorkFolder(const fs::path& folder, const WorkKind& kind, const Variants& variants,
                       std::vector<std::string> files)
    : kind_(kind), variants_(variants), first_file_(files.at(0)) {
    Node inputs = Node::list({variants.tree, Node::map()});
    inputs.children[1].set({"file"}, Node::scalar(variants.origin.file.filename().string()));
    output_ = openOutput(folder, inputs, variants.origin.file.parent_path());
    files.push_back(kind.manifestName());
    output_->claim(files, kind.output);
}

/// The study's cases do not name every file that `vary` may choose, so each has a checksum here.
void WorkFolder::identify(const Study& study) {
    const fs::path& folder = output_->path();
    Node identity = manifestOf(study, folder, {}, false);
    Node section = Node::map({{kind_.section, variants_.tree[kind_.section]}});
    relocateFiles(section, study.origin.file.parent_path(), folder);
    identity.set({kind_.section}, section[kind_.section]);
    identity.set({"manifest", kind_.noun}, Node::scalar("true"));
    for (const std::string& name : filesNamedIn(study.tree))
        if (const fs::path file = study.origin.locate(name); fs::is_regular_file(file))
            identity.set({"manifest", "files", name},
                         Node::scalar(static_cast<double>(checksumOfFile(file))));
    // Its columns are those of a study's runs, and it is compared as it is read back.
    work_ = {
        folder / fmt::format(".lotka-unfinished-{}", kind_.noun),
        parseYaml(writeYaml(studyWork(folder, identity, false).identity), kind_.manifestName())};
}

bool WorkFolder::begin(const Study& study, Reuse reuse) {
    identify(study);
    const Work& work = work_.value();
    const fs::path& folder = output_->path();
    const Node held = manifestIn(folder, kind_.manifestName().c_str());
    const bool holds_work = output_->owns(first_file_);
    const std::string change = !holds_work      ? ""
                               : held.isEmpty() ? "it was stopped, or made by an earlier version"
                                                : changeOfWork(held, work.identity);

    checkpoint_ = reuse.resume ? Checkpoint::resume(work) : nullptr;
    if (reuse.resume && !checkpoint_ && holds_work) {
        if (!change.empty())
            throw cannotResume(folder, change);
        if (OutputFolder::damaged(folder, kind_.output).empty())
            return false;
    }
    if (!reuse.replace) {
        Checkpoint::requireNoOther(work);
        requireSameScenario(folder, held, work.identity);
    }
    if (!checkpoint_)
        checkpoint_ = Checkpoint::begin(work);
    resumed_ = checkpoint_->size();
    change_ = !reuse.resume || !held.isEmpty() ? change : "";
    return true;
}

void WorkFolder::run(const std::function<void(Checkpoint*)>& work) {
    try {
        work(checkpoint_.get());
    } catch (const InputError&) {
        checkpoint_->markFailed();
        throw;
    }
}

std::string WorkFolder::commit(const Files& files, bool is_stopped) {
    std::string prefix = is_stopped && output_->owns(first_file_) ? "stopped-" : "";
    if (work_ && !is_stopped)
        output_->write(kind_.manifestName(), kind_.output, writeYaml(work_->identity));
    for (const auto& [name, text] : files)
        output_->write(prefix + name, kind_.output, text);
    output_->commit(prefix.empty() ? std::set{kind_.output} : std::set<Output>());
    if (checkpoint_ && !is_stopped)
        checkpoint_->discard(true);
    if (!is_stopped && !change_.empty())
        replaced_ = fmt::format("This replaced the {} in {} ({}).", kind_.title,
                                output_->path().string(), change_);
    return prefix;
}

} // namespace lotka::tune
