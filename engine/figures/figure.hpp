#pragma once

#include "engine/figures/system/diagram.hpp"
#include "engine/model/results.hpp"

#include <map>

namespace lotka {

/// A place in the series palette, or one of the two neutral colours. On paper it also picks a
/// dash, a marker and a hatch.
using Colour = int;
constexpr Colour ink = -1;
constexpr Colour faint = -2;

/// What a click on a mark stands for; the figure's maker gives it a meaning.
using Target = std::optional<std::size_t>;

struct Range {
    double from = 0;
    double to = 1;

    double size() const { return to - from; }
    bool operator==(const Range&) const = default;
};

constexpr Range no_range{absent, absent};

/// The size and type of a figure in print.
struct Paper {
    static constexpr double one_column_in = 3.5;
    static constexpr double two_columns_in = 7.16;

    double width_in = one_column_in;
    double height_in = 2.4; ///< It grows if the labels need more.
    bool grey = false;
    bool titled = false; ///< A paper's figure has a caption in place of its title and note.
    bool serif = false;
    double text_pt = 8;
};

/// A figure as plain data: one plot, or `panels` of them. Marks with a name appear in the legend.
struct Figure {
    struct Axis {
        std::string title;          ///< With its unit in brackets.
        std::optional<Range> range; ///< An end that is absent is a round one past the data.
        std::vector<std::string> categories; ///< At 0, 1, ...
        bool from_zero = true;
        bool whole = false; ///< Ticks at whole numbers only.
        bool logarithmic = false;
        bool reversed = false;
        bool hidden = false;
        std::string key; ///< The metric or setting that it shows, by which it is labelled.
        Measure measure = Measure::Plain;
        double factor = 1; ///< From the unit of its data to that of its title and its ticks.
    };

    struct Line {
        enum class Style {
            Series,
            Guide, ///< Thin and dashed. Its ends may be infinite.
            Thin,
            Heavy,
            Area,  ///< Filled down to 0, under the other lines.
            Ghost, ///< An earlier result: faint, and on the screen only.
        };
        std::string name;
        std::vector<Point> points; ///< A NaN breaks the line.
        Colour colour = 0;
        Style style = Style::Series;
        bool steps = false;      ///< Each value holds until the next point.
        std::vector<Range> band; ///< Of each point, if any.
        int dash = -1;           ///< In place of its colour's own, on the screen too; 0 is solid.
        bool on_y2 = false;
        bool is_lead = false; ///< The one that stands for its run when runs are overlaid.
        bool is_data = true;  ///< It is in the figure's CSV.
        std::string setting;  ///< The scaler's key that dragging this level changes.
    };

    struct Dot {
        Point at;
        Range x_interval = no_range;
        Range y_interval = no_range;
        Target target;
        std::string name;
        bool is_masked = false; ///< Its case breaks a limit, or is short (study/served.hpp).
        std::string remark;     ///< Why its value cannot win, for its tip and the CSV.
    };
    struct Dots {
        std::string name;
        std::vector<Dot> dots;
        Colour colour = 0;
        double size = 3; ///< A radius; larger dots also take a shape from their colour.
        bool on_y2 = false;
        bool named = false; ///< Each has its name beside it.
    };

    /// Where a bar or a box stands among the categories.
    struct Slot {
        double at = 0;
        double thickness = 0.7;
        Colour colour = 0;
        std::string series;
        std::string name; ///< Of its case.
        Target target;
        std::string text; ///< Written at its end.
        bool is_masked = false;
        std::string remark;
    };
    struct Bar {
        Slot slot;
        double value = absent;
        Range interval = no_range;
        double base = 0; ///< What it is stacked on.
    };
    struct Box {
        Slot slot;
        double least = absent, lower = absent, median = absent, upper = absent, most = absent;
    };

    /// A grid of values, row by row. Column c is centred at c * `width`, and row r at r.
    struct Cells {
        Axis scale;
        std::size_t columns = 0;
        double width = 1;
        std::vector<double> values;
        // Each of these is empty, or has an entry for every value.
        std::vector<Range> intervals;
        std::vector<Target> targets;
        std::vector<bool> masked;
        std::vector<std::string> remarks;
        bool shows_values = false;
    };

    struct Span {
        double from, to;
        float top, height;
        Colour colour;
        std::uint32_t cloudlet = UINT32_MAX; ///< Its Target, if it has one.
    };

    struct Arrow {
        Point from, to;
        Colour colour = faint;
        bool has_head = true;
        bool fixed_length = false; ///< It shows only the direction from `from`.
    };

    struct Label {
        Point at;
        std::string text;
    };

    std::string name; ///< For its files.
    std::string title;
    std::string note; ///< A caveat; or, if nothing is drawn, what to do next.
    Axis x, y, y2;
    bool is_timed = false; ///< x is the simulated time.
    bool is_lying = false; ///< Bars and boxes lie along x.

    std::vector<Line> lines;
    std::vector<Dots> dots;
    std::vector<Bar> bars;
    std::vector<Box> boxes;
    Cells cells;
    std::shared_ptr<const std::vector<Span>> spans;
    std::vector<std::pair<std::string, Colour>> span_names;
    std::vector<Arrow> arrows;
    std::vector<Label> labels;
    std::shared_ptr<const Diagram> diagram; ///< In place of all other marks, and of the axes.
    bool has_legend = true;

    std::vector<Figure> panels;
    std::size_t columns = 1;
    /// Panels with the same group, unless it is 0, share that axis. A colour scale counts as y.
    int x_group = 0, y_group = 0;
    std::string panel_key; ///< This panel's value in the CSV.

    std::string caption; ///< A suggestion, with the caveats.
    Paper paper;
    std::map<std::string, std::string> keys; ///< The name behind each label that differs from it.
    Node declaration;                        ///< The item of `figures` that draws it again.

    bool is_declared = false; ///< The scenario declares it, so its CSV keeps to its range of time.

    bool isEmpty() const;
    bool hasY2() const;
    /// Its panels, or else itself.
    std::span<const Figure> plots() const { return panels.empty() ? std::span(this, 1) : panels; }
    std::span<Figure> plots() {
        return panels.empty() ? std::span(this, 1) : std::span<Figure>(panels);
    }
};

enum class Along : std::uint8_t { X, Y, Y2, Cells };

Figure::Axis& axisOf(Figure& plot, Along along);
const Figure::Axis& axisOf(const Figure& plot, Along along);
/// The least and greatest value of a plot's marks, or `no_range`. Ghosts do not count, nor does
/// what lies outside the range of x, nor on a log axis what is not above 0.
Range extentOf(const Figure& plot, Along along);
/// Where an axis ends: at the end of its range, or else with its marks.
double endOf(const Figure& plot, Along along);
Range unionOf(Range a, Range b);
/// Multiplies every value on one axis of a plot, and its range.
void rescale(Figure& plot, Along along, double factor);
/// Removes the marks with these names.
void hideSeries(Figure& figure, const std::vector<std::string>& names);
/// Adds a sentence to the note or the caption, unless it is there.
void addSentence(std::string& text, const std::string& sentence);

} // namespace lotka
