#pragma once

#include "engine/policies/hooks/remarks.hpp"

// The numbers of Answers are, in the order of asking:
//
//     at the start   1 if the policy has `finished`, or 0
//     schedule       the VM
//     plan           each cloudlet's VM; the order; and for the first batch, the search's record
//     scale          the count of groups, each one's size + 1 or 0 for none; the size; the reason
//     keep_alive     0, and the two times
//     admit          1; or 0 and the reason
//     route, place   the datacenter, or the host
//     consolidate    the count of moves, each one's VM and host; the reason
//     resize         0; or 1, the PEs, RAM and request with 0 for no change, and the reason
//     scale_hosts    the count of leases and their hosts, the same of releases; the reason
//     finished       0
//
// A text is its place in `texts`. Before any of these may come the remarks of that call.
namespace lotka {

/// Added to a search record's last flag, if a score for each of its steps follows.
constexpr std::uint32_t record_has_scores = 2;

using HookMaker = std::function<std::unique_ptr<Hooks>(Remarks&)>;

/// What `make` makes, with its answers and remarks kept in the run's results.
std::unique_ptr<Hooks> keepingAnswers(const PolicyContext& context, const HookMaker& make);

/// The name under which the policy that is made with `context` keeps its answers.
std::string answersKeyOf(const PolicyContext& context);

/// Gives `answers` again, and throws InputError about `file` if they do not fit the run. For a
/// rehearsal, which asks nothing, they may be null.
std::unique_ptr<Hooks> replaying(const PolicyContext& context,
                                 std::shared_ptr<const Answers> answers, bool has_second_hook,
                                 const std::string& file);

} // namespace lotka
