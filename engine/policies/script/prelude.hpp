#pragma once

#include <string_view>

namespace lotka::script {

/// Lua that runs before every script, and keeps working whatever globals that script defines. It
/// closes what could loop or wait out of the instruction counter's sight, and makes `pairs`, `next`
/// and `sort` repeatable: Lua's own depend on addresses and on the clock.
constexpr std::string_view prelude = R"lua(
local charge, raise_if_doomed = ...
local error, getmetatable, next, pcall, rawget = error, getmetatable, next, pcall, rawget
local select, setmetatable, tonumber, type = select, setmetatable, tonumber, type
local insert, move, remove, sort, rep = table.insert, table.move, table.remove, table.sort, string.rep

local function refused(name, why)
  return function() error(name .. " is not available to a script" .. (why or ""), 2) end
end
for _, name in ipairs { "dofile", "load", "loadfile", "require", "collectgarbage", "warn" } do _G[name] = nil end
for _, name in ipairs { "find", "match", "gmatch", "gsub" } do string[name] = nil end
string.dump = nil
math.randomseed = refused("math.randomseed", "; the scenario's seed sets the stream")

local function checked(...) raise_if_doomed() return ... end
function _G.pcall(...) return checked(pcall(...)) end
local function handled(handler, ok, ...)
  raise_if_doomed()
  if ok then return true, ... end
  return false, (select(2, checked(pcall(handler, (...)))))
end
function _G.xpcall(body, handler, ...) return handled(handler, pcall(body, ...)) end

function _G.setmetatable(target, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then refused("__gc")() end
  return setmetatable(target, meta)
end

local function length(list)
  local meta = getmetatable(list)
  if type(list) ~= "table" or (meta ~= nil and (type(meta) ~= "table" or rawget(meta, "__len") ~= nil)) then
    error("expected a plain list", 3)
  end
  return #list
end
function table.insert(list, ...)
  local at, value = ...
  local count = length(list)
  if value ~= nil or select("#", ...) > 1 then charge(count + 0.0 - (tonumber(at) or 0)) end
  return insert(list, ...)
end
function table.remove(list, ...)
  local count = length(list)
  charge(count + 0.0 - (tonumber((...)) or count))
  return remove(list, ...)
end
function table.move(list, first, last, ...) charge(last + 0.0 - first) return move(list, first, last, ...) end
local function stable_sort(list, less)
  local items, order = move(list, 1, #list, 1, {}), {}
  for i = 1, #items do order[i] = i end
  sort(order, function(i, j) return less(items[i], items[j]) or (i < j and not less(items[j], items[i])) end)
  for i = 1, #order do list[i] = items[order[i]] end
end
function table.sort(list, less)
  charge(length(list))
  stable_sort(list, less or function(a, b) return a < b end)
end
local concat = table.concat
function table.concat(list, separator, first, last)
  charge((last or length(list)) + 0.0 - (first or 1))
  return concat(list, separator, first, last)
end
function string.rep(text, count, ...) charge(tonumber(count) or 0) return rep(text, count, ...) end

local function rank(key)
  local kind = type(key)
  if kind == "number" or kind == "string" then return kind, key end
  if kind == "boolean" then return kind, key and 1 or 0 end
  return kind, kind == "table" and tonumber(rawget(key, "number")) or 0
end
local function before(a, b)
  local kind_a, value_a = rank(a)
  local kind_b, value_b = rank(b)
  if kind_a ~= kind_b then return kind_a < kind_b end
  return value_a < value_b
end
function _G.pairs(map)
  local keys, sorted, at = {}, true, 0
  for key in next, map do
    at = at + 1
    keys[at] = key
    sorted = sorted and key == at
  end
  if not sorted then sort(keys, before) end
  at = 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(map, keys[at]) ~= nil
    if keys[at] ~= nil then return keys[at], rawget(map, keys[at]) end
  end
end
function _G.next(map, key)
  if key ~= nil then refused("next with a key", "; use pairs")() end
  if next(map) ~= nil and rawget(map, 1) ~= nil then return 1, rawget(map, 1) end
  for other in next, map do
    if key == nil or before(other, key) then key = other end
  end
  if key == nil then return nil end
  return key, rawget(map, key)
end
)lua";

} // namespace lotka::script
