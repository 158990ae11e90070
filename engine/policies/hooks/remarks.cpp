#include "engine/policies/hooks/remarks.hpp"

namespace lotka {

std::string Remarks::record(const std::string& name, double value) {
    std::string fault =
        context_.journal.record(name, value, context_.now >= context_.scenario.warmup_s);
    if (kept_ && fault.empty())
        kept_->numbers.insert(kept_->numbers.end(), {record_mark, numberOf(name), value});
    return fault;
}

void Remarks::log(std::string_view text) {
    if (logged_++ > limits::logged_decisions)
        return;
    text = cutTo(text, Hooks::longest_text);
    context_.journal.log({context_.now, speaker(), std::string(text)});
    if (kept_)
        kept_->numbers.insert(kept_->numbers.end(), {log_mark, numberOf(text)});
}

void Remarks::warn(const std::string& text) {
    context_.journal.warn(text, {context_.now, speaker(), text});
    if (kept_)
        kept_->numbers.insert(kept_->numbers.end(), {warning_mark, numberOf(text)});
}

double Remarks::numberOf(std::string_view text) {
    auto known = numbers_.find(text);
    if (known == numbers_.end()) {
        known = numbers_.emplace(text, kept_->texts.size()).first;
        kept_->texts.emplace_back(text);
    }
    return static_cast<double>(known->second);
}

} // namespace lotka
