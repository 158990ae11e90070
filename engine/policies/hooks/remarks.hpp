#pragma once

#include "engine/policies/hooks/hooks.hpp"

namespace lotka {

/// What a user's policy says beside its answers. It reaches the run's journal and, if the policy's
/// answers are kept, those too.
class Remarks {
public:
    /// Among the numbers of Answers, a remark begins with one of these. No answer is negative.
    enum Mark : std::int8_t { record_mark = -1, log_mark = -2, warning_mark = -3 };

    explicit Remarks(const PolicyContext& context, Answers* kept = nullptr)
        : context_(context), kept_(kept) {}

    /// Returns why it cannot be recorded, and what to do; or nothing.
    [[nodiscard]] std::string record(const std::string& name, double value);
    void log(std::string_view text);
    /// `text` follows the policy's name in a sentence.
    void warn(const std::string& text);

    /// The place of `text` among those that are kept, to which it is added if it is new.
    double numberOf(std::string_view text);

private:
    /// The name of a policy in Python, and otherwise its kind.
    const std::string& speaker() const {
        return context_.settings.text(context_.choice.isPython() ? "name" : "kind");
    }
    const PolicyContext& context_;
    Answers* kept_;
    std::map<std::string, std::size_t, std::less<>> numbers_;
    std::size_t logged_ = 0;
};

} // namespace lotka
