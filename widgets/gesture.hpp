#pragma once

namespace lotka {

/// A number that no other gesture has had, and never 0. The edits of one gesture, such as a drag,
/// are one step to undo.
inline int newGesture() {
    static int last = 0;
    return ++last;
}

} // namespace lotka
