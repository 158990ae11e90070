#pragma once

#include "engine/core/settings/parameter.hpp"
#include "engine/policies/hooks/remarks.hpp"
#include "engine/policies/script/sandbox.hpp"

#include <unordered_map>

namespace lotka::script {

/// A user's policy, loaded into a sandbox with its `params` and Lotka's library: `log`, `record`,
/// `math.random` and `lv`. It turns the simulator's values into Lua's. fields.inc lists
/// every field.
class Script {
public:
    /// `preamble` is Lua that runs before the script. One call may take `instructions`.
    explicit Script(const PolicyContext& context, const std::string& preamble = {},
                    std::size_t instructions = limits::script_instructions);

    Sandbox& sandbox() { return sandbox_; }
    bool defines(Hook hook);

    /// Pushes the function `hook` and runs `body`, which adds the arguments, calls it and reads the
    /// answer. An error names the time and `cloudlet`. Placement has no `cloud`.
    void call(Hook hook, const Cloud* cloud, CloudletId cloudlet,
              const std::function<void(lua_State*)>& body);

    // These are for use inside `call`.
    void pushCloud(lua_State* lua) const;
    void pushCloudlet(lua_State* lua, CloudletId cloudlet) const;
    void pushVm(lua_State* lua, VmId vm);
    /// The VM whose table is at `index`; `no_vm` for any other value.
    VmId vmAt(lua_State* lua, int index) const;

private:
    void openLibrary(lua_State* lua);
    int log(lua_State* lua);
    int record(lua_State* lua);
    int draw(lua_State* lua);
    void requireCloud(lua_State* lua) const;
    int readVm(lua_State* lua) const;
    int readCloud(lua_State* lua);

    const PolicyContext& context_;
    Remarks remarks_;
    Random random_;
    Sandbox sandbox_;
    bool has_data_; ///< Whether a cloudlet's table has its input and output.
    const Cloud* cloud_ = nullptr;
    bool is_given_cloud_ = false; ///< False in a hook that has no `cloud` argument.
    // References into Lua's registry.
    int cloud_table_ = 0;
    int vm_metatable_ = 0;
    ById<int> vm_tables_{0, LUA_NOREF};
    std::unordered_map<const void*, VmId> vm_numbers_;
};

/// The script of `context`, as a policy's hooks.
std::unique_ptr<Hooks> luaHooks(const PolicyContext& context);

/// Pushes the `lv` table.
void pushLvLibrary(Sandbox& sandbox, lua_State* lua, const std::stop_token& stop);

} // namespace lotka::script
