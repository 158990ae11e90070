#pragma once

#include "engine/core/files/text_blocks.hpp"

namespace lotka {

struct JsonPlace {
    std::string path;      ///< Such as ".data.result[].job"; empty for a value at the top.
    std::size_t index = 0; ///< Of a value in its array; else 0.
    int line = 1;
};

/// Each call returns false to end the walk.
class JsonVisitor {
public:
    virtual ~JsonVisitor() = default;
    /// An object or an array begins.
    virtual bool open(const JsonPlace& /*place*/) { return true; }
    virtual bool close(const JsonPlace& /*place*/) { return true; }
    /// A number is as it was written, and null is empty.
    virtual bool value(const JsonPlace& /*place*/, std::string_view /*text*/) { return true; }
};

/// Goes through any number of JSON values that follow each other, and keeps none in memory. Throws
/// InputError for bad JSON, and for nesting or a value that is past its limit.
void walkJson(TextBlocks& text, JsonVisitor& visitor, const std::stop_token& stop);

} // namespace lotka
