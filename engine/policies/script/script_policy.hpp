#pragma once

#include "engine/policies/declared.hpp"
#include "engine/policies/script/fields.hpp"
#include "engine/policies/script/script.hpp"

namespace lotka::policies {

inline Parameter scriptFileParameter() {
    return declare::file("file",
                         "The Lua file. The parameters that it declares are set beside this one.")
        .required();
}

/// An optional text that a hook returned.
inline std::string reasonAt(lua_State* lua, int index, const char* otherwise) {
    return std::string(
        cutTo(lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : otherwise, 500));
}

} // namespace lotka::policies
