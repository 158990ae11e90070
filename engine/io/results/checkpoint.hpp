#pragma once

#include "engine/io/results/run_tables.hpp"

#include <fstream>
#include <map>
#include <mutex>

namespace lotka {

/// What to do with the work that a folder already holds.
struct Reuse {
    bool resume = false;  ///< Its finished runs are not repeated.
    bool replace = false; ///< It may be replaced even if it is other work, or better.
};

/// A study or a tuning that is written to a folder.
struct Work {
    /// The subfolder that has a checkpoint for each attempt that has not been written out.
    std::filesystem::path home;
    /// Its manifest, with all else that decides what its runs give.
    Node identity;
};

/// The `home` of a study, within its folder of results.
constexpr const char* unfinished_name = ".lotka-unfinished";

Work studyWork(const std::filesystem::path& results, Node manifest, bool cloudlets);
/// What makes the runs of two identities differ, in words; empty if nothing does.
std::string changeOfWork(const Node& before, const Node& now);

/// Finished runs, kept on disk as each ends, so that a kill loses none. The file `rows` holds
/// blocks of text. Then a line in `index` names the blocks of one run, so a run that was cut short
/// leaves no line.
class Checkpoint {
public:
    /// Starts a new checkpoint, and keeps any earlier ones.
    static std::unique_ptr<Checkpoint> begin(const Work& work);
    /// The checkpoint of this work that has most runs; null if there is no checkpoint at all.
    /// Throws InputError with what has changed if there are only those of other work.
    static std::unique_ptr<Checkpoint> resume(const Work& work);
    /// Throws InputError if other work was interrupted there with finished runs.
    static void requireNoOther(const Work& work);
    /// Whether a run of another scenario, input or version began there and was not written out.
    static bool holdsAnotherStudy(const Work& work);
    explicit Checkpoint(std::filesystem::path folder);

    std::size_t size() const { return runs_.size(); }
    bool has(std::size_t number) const { return runs_.contains(number); }
    /// Keeps the rows of a study's run. This and the next two are safe on several threads.
    void add(const Design& design, const Run& run);
    /// Keeps a run as one text.
    void add(std::size_t number, std::string_view text);
    std::optional<std::string> find(std::size_t number);
    /// Passes on the rows of one of `runTables`, in the order of runs.
    void forEachBlock(std::size_t table, const std::function<void(std::string_view)>& take) const;
    /// The runs that it holds, as far as the tables tell.
    std::vector<Run> read(const Design& design) const;
    /// Marks it as an attempt that ended in failure, and so is in the way of no other work.
    void markFailed() const;
    /// Removes this checkpoint from the disk or, with `all`, every one in its work's `home`.
    void discard(bool all);

private:
    struct Block {
        std::size_t table, offset, size;
        std::uint32_t checksum;
    };
    struct Kept {
        bool failed_on_input = false;
        std::vector<Block> blocks;
    };

    void readIndex();
    Block append(std::size_t table, std::string_view text);
    void enter(std::size_t number, Kept kept);
    std::string textOf(const Block& block) const;
    /// The lines of a run's block that belongs to no table; none if it has no such block.
    std::vector<std::string> linesOf(const Kept& kept, std::size_t table) const;
    void flush(std::ofstream& stream) const;

    std::filesystem::path folder_;
    std::map<std::size_t, Kept> runs_; ///< By number.
    std::mutex mutex_;
    std::ofstream rows_, index_;
    mutable std::ifstream reader_;
    std::size_t rows_size_ = 0;
};

} // namespace lotka
