#include "engine/policies/catalogue.hpp"

namespace lotka {
namespace policies {
#define POLICY(Role, declaration) Declared<Role> declaration();
#include "engine/policies/catalogue.inc"
#undef POLICY
} // namespace policies

Catalogue::Catalogue() {
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define ROLE(Interface, key, help, none)                                                           \
    if (!std::string_view(none).empty())                                                           \
        add<Interface>({{"none", none}});
    // NOLINTEND(bugprone-macro-parentheses)
#include "engine/model/roles.inc"
#define POLICY(Role, declaration) add(policies::declaration());
#include "engine/policies/catalogue.inc"
#undef POLICY
}

Parameter Catalogue::parameter() const {
    Parameters roles;
    const auto addRole = [&](const char* key, const char* help) {
        std::vector<Kind> kinds;
        for (const policies::Declared<Policy>& policy : entries_.at(key))
            kinds.push_back(policy.kind);
        roles.push_back(declare::kinded(key, help, kinds).byDefault(kinds[0].name));
    };
#define ROLE(Interface, key, help, ...) addRole(#key, help);
#include "engine/model/roles.inc"
    Parameter group = declare::group("policies", "How the cloud is run.", std::move(roles));
    group.fallback = Node::map();
    return group;
}

const policies::Declared<Policy>& Catalogue::find(const char* role,
                                                  const PolicyChoice& choice) const {
    for (const policies::Declared<Policy>& policy : entries_.at(role))
        if (policy.kind.name == choice.kind())
            return policy;
    throw std::logic_error("the policy " + choice.kind() + " was not validated");
}

} // namespace lotka
