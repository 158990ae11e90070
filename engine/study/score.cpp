#include "engine/study/score.hpp"

#include <fmt/format.h>

namespace lotka {

std::string Score::remark() const {
    if (estimate.n == 0)
        return {};
    std::vector<std::string> parts;
    if (lacksValues())
        parts.push_back(fmt::format("a value in {} of {}", estimate.n, counted(runs, "run")));
    if (!rescaled_by.empty())
        parts.push_back("on a scale of its own, as the variants differ in the " + rescaled_by);
    if (served.isOfAnswers())
        parts.push_back("its " + served.answersText() + " than the best's");
    else if (served.isShort())
        parts.push_back(fmt::format("served {} of the work{}, against {} for the best",
                                    percentText(served.share), served.byWhat(),
                                    percentText(served.best)));
    return joined(parts, "; ");
}

std::string Score::note() const {
    std::string text = remark();
    if (estimate.hasInterval())
        return text;
    return text + (text.empty() ? "" : "; ") +
           (estimate.n == 0   ? "no values"
            : estimate.n == 1 ? "one replication, so no interval"
                              : "the same in every replication, so no interval");
}

std::vector<bool> winnersAmong(std::span<const Score> scores, Better better) {
    const double sign = better == Better::Higher ? -1 : 1;
    double best = infinity;
    double worst = -infinity;
    for (const Score& score : scores) {
        if (score.canWin())
            best = std::min(best, sign * score.estimate.mean);
        if (!score.lacksValues())
            worst = std::fmax(worst, sign * score.estimate.mean);
    }
    std::vector<bool> winners;
    for (const Score& score : scores)
        winners.push_back(better != Better::Neither && best < worst && score.canWin() &&
                          sign * score.estimate.mean == best);
    return winners;
}

std::string percentText(double share) {
    return briefText(100 * share) + "%";
}

} // namespace lotka
