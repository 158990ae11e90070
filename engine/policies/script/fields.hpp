#pragma once

#include "engine/policies/fields.hpp"
#include "engine/policies/script/sandbox.hpp"

#include <string>
#include <type_traits>

namespace lotka::script {

template <class Value>
void push(lua_State* lua, const Value& value) {
    if constexpr (std::is_same_v<Value, fields::Value>)
        std::visit([&](const auto& plain) { push(lua, plain); }, value);
    else if constexpr (std::is_same_v<Value, std::monostate>)
        lua_pushnil(lua);
    else if constexpr (std::is_same_v<Value, bool>)
        lua_pushboolean(lua, value);
    else if constexpr (std::is_integral_v<Value>)
        lua_pushinteger(lua, static_cast<lua_Integer>(value));
    else if constexpr (std::is_floating_point_v<Value>)
        lua_pushnumber(lua, value);
    else
        lua_pushlstring(lua, value.data(), value.size());
}

/// Sets a field of the table on top of the stack.
template <class Value>
void setField(lua_State* lua, const char* key, const Value& value) {
    push(lua, value);
    lua_setfield(lua, -2, key);
}

/// Gives the table on top of the stack the fields of `subject` that apply.
template <class Subject>
void setFields(lua_State* lua, const Subject& subject) {
    for (const fields::Field<Subject>& field : fields::fieldsOf<Subject>())
        if (const fields::Value value = field.get(subject); value.index() > 0)
            setField(lua, field.name.data(), value);
}

/// Pushes a table with those.
template <class Subject>
void pushFields(lua_State* lua, const Subject& subject) {
    lua_createtable(lua, 0, static_cast<int>(fields::fieldsOf<Subject>().size()));
    setFields(lua, subject);
}

/// Pushes a list, calling `push_item` for each of `items`.
template <class Items, class PushItem>
void pushList(lua_State* lua, const Items& items, const PushItem& push_item) {
    lua_createtable(lua, static_cast<int>(std::size(items)), 0);
    lua_Integer position = 0;
    for (const auto& item : items) {
        push_item(item);
        lua_rawseti(lua, -2, ++position);
        Sandbox::requireRoom(lua);
    }
}

} // namespace lotka::script
