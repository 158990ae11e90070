#include "engine/workload/readers/containers/container.hpp"

#include <algorithm>

namespace lotka {
namespace {

class NumberList : public Container {
public:
    explicit NumberList(const Input& input) : input_(input) {
        layout.container = "a list";
        layout.headers = {""};
    }

    void read(const RowTaker& take) override {
        constexpr std::string_view gaps = ", \t\r\n]";
        TextBlocks blocks = input_.blocks();
        while (!blocks.isLast())
            blocks.advance(0);
        const std::string_view text = blocks.text();
        if (!trimmed(text).ends_with(']'))
            throw InputError({input_.file}, "the list does not end in ]; get a whole copy");
        int line = 1;
        std::size_t counted_to = 0;
        for (std::size_t at = text.find('[') + 1;
             (at = text.find_first_not_of(gaps, at)) != std::string_view::npos;) {
            line += static_cast<int>(std::count(&text[counted_to], &text[at], '\n'));
            counted_to = at;
            const std::string_view cell = text.substr(at, text.find_first_of(gaps, at) - at);
            at += cell.size();
            if (!take({line, {&cell, 1}}))
                return;
        }
    }

private:
    const Input& input_;
};

} // namespace

std::unique_ptr<Container> openNumberList(const Input& input) {
    const std::string_view text = trimmed(input.text);
    const std::size_t open = text.find('[');
    if (open == std::string_view::npos ||
        (open > 0 && !trimmed(text.substr(0, open)).ends_with('=')))
        return nullptr;
    // A log's lines may begin with a time in brackets.
    const std::string_view rest = trimmed(text.substr(open + 1));
    const std::size_t close = rest.find(']');
    const bool is_list = (close == std::string_view::npos || close + 1 == rest.size()) &&
                         rest.find_first_of("{[\"") != 0;
    return is_list ? std::make_unique<NumberList>(input) : nullptr;
}

} // namespace lotka
