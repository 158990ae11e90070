#include "engine/workload/readers/workflows/dot_graph.hpp"

#include "engine/workload/readers/workflows/line_finder.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Boost's parser cuts 5e9 to 5, and refuses a -> {b c}.
class DotParser {
public:
    explicit DotParser(const Input& input) : input_(input), rest_(input.text), poll_(input.stop) {}

    DotGraph parse() && {
        takeKeyword("strict");
        if (takeKeyword("graph"))
            throw InputError({input_.file},
                             "the graph's edges have no direction; write digraph and ->");
        if (!takeKeyword("digraph"))
            refuse("digraph");
        if (!comes("{"))
            takeId();
        readBlock({}, 1);
        return std::move(graph_);
    }

private:
    using Attributes = DotGraph::Attributes;
    using Names = std::vector<std::string>;
    struct Defaults {
        Attributes node, edge;
    };

    [[noreturn]] void refuse(const std::string& wanted) const {
        stop(fmt::format("the DOT is truncated or malformed ({} should come here); correct it",
                         wanted));
    }
    [[noreturn]] void stop(const std::string& message) const {
        throw InputError(LineFinder(input_.text, input_.file).at(rest_.data() - input_.text.data()),
                         message);
    }

    void skipPast(std::string_view mark) {
        rest_.remove_prefix(
            std::min(std::min(rest_.find(mark), rest_.size()) + mark.size(), rest_.size()));
    }

    bool comes(std::string_view mark) {
        for (poll_();;) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
            if (rest_.starts_with("//") || rest_.starts_with('#'))
                skipPast("\n");
            else if (rest_.starts_with("/*"))
                skipPast("*/");
            else
                return rest_.starts_with(mark);
        }
    }

    bool take(std::string_view mark) {
        const bool found = comes(mark);
        rest_.remove_prefix(found ? mark.size() : 0);
        return found;
    }

    /// A name or a number, without quotes.
    std::string_view nextWord() {
        comes("");
        const bool is_number = rest_.substr(0, 1).find_first_of("-.0123456789") == 0;
        std::size_t size = 0;
        for (; size < rest_.size() && !rest_.substr(size).starts_with("->"); ++size) {
            const char letter = rest_[size];
            const bool is_sign = is_number && (letter == '-' || letter == '+') &&
                                 (size == 0 || rest_[size - 1] == 'e' || rest_[size - 1] == 'E');
            if (!is_sign && letter != '_' && letter != '.' && (letter & 0x80) == 0 &&
                std::isalnum(letter) == 0)
                break;
        }
        return rest_.substr(0, size);
    }

    bool takeKeyword(std::string_view keyword) {
        const std::string_view word = nextWord();
        return word.size() == keyword.size() && lowercase(word) == keyword && take(word);
    }

    std::string takeId() {
        std::string id;
        if (take("<")) { // An HTML label, whose brackets are balanced.
            for (int depth = 1; depth > 0 && !rest_.empty(); rest_.remove_prefix(1))
                depth += rest_[0] == '<' ? 1 : rest_[0] == '>' ? -1 : 0;
        } else if (!comes("\"")) {
            id = nextWord();
            if (id.empty() || !take(id))
                refuse("a name");
        }
        for (bool goes_on = id.empty(); goes_on && take("\""); goes_on = take("+")) {
            for (; !rest_.empty() && rest_[0] != '"'; rest_.remove_prefix(1)) {
                if (rest_.starts_with("\\\"") || rest_.starts_with("\\\\"))
                    rest_.remove_prefix(1);
                id += rest_[0];
            }
            if (!take("\""))
                refuse("a closing quote");
        }
        return id;
    }

    void readAttributes(Attributes& attributes) {
        while (take("[")) {
            while (!take("]")) {
                const std::string key = lowercase(takeId());
                std::string value = take("=") ? takeId() : "true";
                if (key == "size" || key == "runtime" || key == "weight")
                    attributes[key] = cutTo(value, 100);
                static_cast<void>(take(",") || take(";"));
            }
        }
    }

    /// Returns the nodes within it.
    Names readBlock(Defaults defaults, int depth) {
        if (depth > limits::nesting)
            stop(fmt::format("the nesting is past the limit of {} levels; flatten it",
                             limits::nesting));
        if (!take("{"))
            refuse("{");
        Names members;
        for (Attributes of_graph; !take("}"); take(";")) {
            if (takeKeyword("node"))
                readAttributes(defaults.node);
            else if (takeKeyword("edge"))
                readAttributes(defaults.edge);
            else if (takeKeyword("graph"))
                readAttributes(of_graph);
            else
                readStatement(defaults, depth, members);
        }
        return members;
    }

    /// A subgraph, or nodes between commas. Nothing for a setting of the graph, as in size="7,7".
    Names readEnd(const Defaults& defaults, int depth) {
        const bool has_keyword = takeKeyword("subgraph");
        if (has_keyword && !comes("{"))
            takeId();
        if (has_keyword || comes("{"))
            return readBlock(defaults, depth + 1);
        Names names;
        do {
            names.push_back(takeId());
            if (take("=")) {
                takeId();
                return {};
            }
            while (take(":")) // a port
                takeId();
            graph_.nodes.try_emplace(names.back(), defaults.node);
        } while (take(","));
        return names;
    }

    void readStatement(const Defaults& defaults, int depth, Names& members) {
        const bool is_subgraph = comes("{") || lowercase(nextWord()) == "subgraph";
        std::vector<Names> ends{readEnd(defaults, depth)};
        while (take("->"))
            ends.push_back(readEnd(defaults, depth));
        Attributes stated;
        readAttributes(stated);
        for (const Names& names : ends)
            members.insert(members.end(), names.begin(), depth > 1 ? names.end() : names.begin());
        for (std::size_t i = 0; ends.size() == 1 && !is_subgraph && i < ends[0].size(); ++i)
            for (const auto& [key, value] : stated)
                graph_.nodes[ends[0][i]][key] = value;
        stated.insert(defaults.edge.begin(), defaults.edge.end());
        for (std::size_t i = 1; i < ends.size(); ++i) {
            if (graph_.edges.size() + ends[i - 1].size() * ends[i].size() > limits::links)
                stop("the graph is past the limit of " + counted(limits::links, "edge") +
                     "; cut it down");
            for (const std::string& from : ends[i - 1])
                for (const std::string& to : ends[i])
                    graph_.edges.push_back({from, to, stated});
        }
    }

    const Input& input_;
    std::string_view rest_;
    StopPoll poll_;
    DotGraph graph_;
};

} // namespace

DotGraph parseDot(const Input& input) {
    return DotParser(input).parse();
}

} // namespace lotka
