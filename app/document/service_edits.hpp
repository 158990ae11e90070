#pragma once

#include "app/document/document.hpp"

/// Edits to services and their calls. The caller makes each of them one step to undo.
namespace lotka {

inline bool isService(const Path& part) {
    return part.size() == 2 && part[0] == "services";
}
/// The names by which a service can be called: its own if it has work, and each SERVICE/OPERATION.
std::vector<std::string> operationsOf(const Node& service);
/// `operationsOf` for all the tree's services.
std::vector<std::string> operationsIn(const Node& tree);
/// The VM groups that a part runs on, if it is a service.
std::vector<Path> groupsOfService(const Node& tree, const Path& part);

/// Adds the service with `groups`, under names that are free, and returns its path. Sources that
/// send to no service yet send to this one.
Path addService(Document& document, Node service, const std::vector<Node>& groups);
/// Makes the VMs that take cloudlets one service, which does each request's own work. Returns
/// nothing, changing nothing, if there are services already or no such VMs.
std::optional<Path> turnVmsIntoService(Document& document, const std::string& name);
/// The service goes with the calls to it, and with its VMs unless it is the last. Returns the paths
/// of the variants' and the sweep's edits that went too.
std::vector<std::string> removeService(Document& document, const Path& service);

/// Has a source send to `operation`, or a service call it after its other calls.
void addCall(Document& document, const Path& caller, const std::string& operation);
/// Removes every call that `caller` makes to the service of that name. Returns as removeService.
std::vector<std::string> removeCalls(Document& document, const Path& caller,
                                     const std::string& service);

/// A new source, made to send to a service that the tree has, or to none if it has none.
Node sendingToService(Node source, const Node& tree);

} // namespace lotka
