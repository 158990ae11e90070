#pragma once

#include "app/python/stage.hpp"
#include "app/python/task.hpp"

namespace lotka::python {

/// A question, and the way to answer it. All use is under the GIL.
struct Call {
    Stage& stage;
    Question question;
    /// Reads an answer. It throws WrongAnswer, and may then be given another.
    std::function<void(py::handle)> accept;
    py::handle hook; ///< The policy's method; null if whoever steps the run is to answer.

    /// Puts the question to `hook`, and accepts its answer. Throws InputError if that is wrong.
    void putToPolicy() const;
};

/// The call that has just paused a stepped run on this thread, if any. Python never runs on a
/// run's own stack, as newer versions check where their stack is.
const Call* takePausedCall();

/// The hooks of a `lotka.policy.GivenPolicy`. If its class does not show them, this makes an
/// instance to look at.
std::set<Hook> hooksOfGiven(const std::string& name, py::handle policy);
/// Why a policy with these hooks cannot take the role, and what to do; or nothing.
std::string faultInHooks(const std::set<Hook>& hooks, const std::string& role);

/// Hooks that ask an object of `policy`, which is a `lotka.policy.GivenPolicy`. If Python raises
/// outside a stepped run, `task` fails.
std::unique_ptr<Hooks> hooksOfPolicy(const PolicyContext& context, Remarks& remarks,
                                     const SharedObject& policy, const std::string& role,
                                     bool has_second_hook, std::shared_ptr<Task> task);
/// Hooks that leave each answer to whoever steps the run. They also serve a rehearsal.
std::unique_ptr<Hooks> hooksOfStepper(const PolicyContext& context, bool has_second_hook);

/// The hooks of which a policy of the role must have exactly one.
const std::vector<Hook>& hooksOfRole(const std::string& role);

} // namespace lotka::python
