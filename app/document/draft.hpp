#pragma once

#include "engine/core/settings/node.hpp"

namespace lotka {

/// An editor that can hold typing which is in neither the document nor a file.
class Draft {
public:
    virtual ~Draft() = default;

    /// The unsaved typing; empty if there is none.
    virtual Node unsaved() const { return {}; }
    /// Takes back what `unsaved` gave.
    virtual void resume(const Node& /*typing*/) {}
    /// Puts the typing in its file. False, having said why, if it stays unsaved.
    virtual bool saveTyping() { return true; }
};

} // namespace lotka
