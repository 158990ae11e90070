#include "engine/policies/script/declared_parameters.hpp"

#include "engine/policies/script/script.hpp"

#include <cmath>

namespace lotka::script {
namespace {

/// The declaration on top of the stack: a default value, or a table with `default` and more.
Parameter readDeclaration(lua_State* lua, const std::string& key) {
    const int top = lua_gettop(lua);
    const auto field = [&](const char* name) {
        return lua_istable(lua, top) ? getField(lua, top, name) : LUA_TNIL;
    };
    const auto text = [&](const char* name) {
        return std::string(field(name) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
    };
    const auto number = [&](const char* name, double otherwise) {
        return field(name) == LUA_TNUMBER
                   ? std::fmax(-limits::magnitude,
                               std::fmin(lua_tonumber(lua, -1), limits::magnitude))
                   : otherwise;
    };
    const std::string help = text("help");
    const std::string unit = text("unit");
    const bool whole = field("integer") == LUA_TBOOLEAN && lua_toboolean(lua, -1) != 0;
    const double least = number("min", -limits::magnitude);
    const double most = number("max", limits::magnitude);

    const int type = lua_istable(lua, top) ? field("default") : lua_type(lua, top);
    if (type == LUA_TBOOLEAN)
        return declare::flag(key, lua_toboolean(lua, -1) != 0, help);
    if (type == LUA_TSTRING)
        return declare::text(key, help).byDefault(lua_tostring(lua, -1));
    const double value = lua_tonumber(lua, -1);
    if (type != LUA_TNUMBER || !(value >= least && value <= most))
        raise(lua, "the parameter " + inQuotes(key) +
                       " needs a default: a number from its min to its max, a string or a boolean");
    return declare::usersNumber(key, help, value, whole, least, most).in(unit);
}

Parameters readAll(lua_State* lua) {
    constexpr std::size_t most = 100;
    Parameters parameters;
    if (getGlobal(lua, "parameters") == LUA_TNIL)
        return parameters;
    const int table = lua_gettop(lua);
    if (!lua_istable(lua, table))
        raise(lua, "'parameters' is not a table; write parameters = { name = { default = 1 } }");
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_settop(lua, table + 1)) {
        const std::string key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        if (key.empty() || key == "kind" || key == "file" || key.find('.') != std::string::npos ||
            parameters.size() == most)
            raise(lua, "a script has at most 100 parameters, named without dots and not 'kind' or "
                       "'file'; write parameters = { name = { default = 1 } }");
        parameters.push_back(readDeclaration(lua, key));
    }
    std::ranges::sort(parameters, {}, &Parameter::key);
    return parameters;
}

} // namespace

Parameters declaredParameters(const std::string& file, const std::string& text,
                              const std::stop_token& stop, std::size_t instructions) {
    // The values are not known yet, so at the top level `params` answers with the defaults.
    static const std::string defaults =
        "setmetatable(params, {__index = function(_, key) local it = (parameters or {})[key] "
        "if type(it) == 'table' then return it.default elseif it == nil then return 1 end return "
        "it end}) ";
    const PolicyChoice choice{Node::map(), file, text};
    const Scenario scenario;
    Journal journal;
    const double start_s = 0;
    const PolicyContext context{choice, choice.settings, scenario, journal, start_s, stop,
                                0,      "declaration"};
    Script script(context, defaults, instructions);
    Parameters parameters;
    script.sandbox().protect([&](lua_State* lua) { parameters = readAll(lua); });
    return parameters;
}

} // namespace lotka::script
