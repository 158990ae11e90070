#pragma once

#include "engine/core/settings/problem.hpp"

#include <lua.hpp>

#include <exception>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace lotka::script {

/// A Lua state that can compute and nothing else: no files, processes, modules, bytecode or debug
/// library, and bounded memory and instructions. Passing a bound, or a stop, cannot be caught.
///
/// Lua raises errors by `longjmp`, which runs no destructors. So C++ code calls nothing of Lua's
/// that can raise one, but the functions at the end of this file, which throw; and its allocations
/// are never refused, but checked afterwards.
class Sandbox {
public:
    /// One call may take `most_instructions`.
    Sandbox(std::string file, std::stop_token stop, std::size_t most_instructions);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    /// Runs `body`, the only place where the state may be used, with a fresh allowance of
    /// instructions. A Lua error becomes an InputError at its line, with `situation()` added.
    void protect(const std::function<void(lua_State*)>& body,
                 const std::function<std::string()>& situation = {});

    // These are for use inside `protect`.
    void runSource(const std::string& text);
    /// Pushes the global function `name`. A later error outside the script is placed at its first
    /// line.
    void pushHook(const char* name);
    /// Pushes a function that calls `body`, which returns its number of results. A C++ exception
    /// from it ends the script and leaves `protect` unchanged.
    void pushFunction(std::function<int(lua_State*)> body);
    void renewAllowance() { instructions_ = 0; }
    /// Counts work done outside the interpreter as so many instructions.
    void charge(double instructions);
    /// Checks the bound on memory. Call it in a loop that allocates.
    static void requireRoom(lua_State* lua);
    /// As `lua_call`.
    static void call(lua_State* lua, int arguments, int results);

private:
    static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    static int locateError(lua_State* lua);
    /// Runs C++ code for Lua, and once that has unwound raises what it threw.
    template <class Body>
    static int enter(lua_State* lua, const Body& body);
    void openLibraries();
    void raiseIfDoomed();

    std::string file_;
    std::stop_token stop_;
    std::size_t bytes_ = 0;
    std::size_t refused_size_ = 0;
    bool in_cpp_ = false;
    double most_instructions_;
    double instructions_ = 0;
    const char* passed_limit_ = nullptr;
    std::exception_ptr escaped_;
    int line_ = 0;
    std::vector<std::unique_ptr<std::function<int(lua_State*)>>> functions_;
    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

/// Raises a Lua error with `message`.
[[noreturn]] void raise(lua_State* lua, const std::string& message);
// These do as Lua's functions of like name.
inline void call(lua_State* lua, int arguments, int results) {
    Sandbox::call(lua, arguments, results);
}
int getField(lua_State* lua, int index, const char* key);
int getGlobal(lua_State* lua, const char* name);
void setGlobal(lua_State* lua, const char* name);
std::string toText(lua_State* lua, int index);
lua_Integer checkInteger(lua_State* lua, int argument);
std::string_view checkString(lua_State* lua, int argument);
/// "nil", "the number 3", "a table": a value, for a message.
std::string describeValue(lua_State* lua, int index);

} // namespace lotka::script
