#include "engine/figures/lab_figures.hpp"

#include "engine/lv/ellipse.hpp"
#include "engine/lv/orbit.hpp"
#include "engine/lv/solver.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

using LineStyle = Figure::Line::Style;

/// P is along x in every plane.
std::vector<Point> pointsOf(const std::vector<lv::State>& states) {
    std::vector<Point> points;
    points.reserve(states.size());
    for (const lv::State state : states)
        points.push_back({state.p, state.q});
    return points;
}

Figure seriesFigure(const std::vector<lv::State>& path, double step) {
    Figure figure{.name = "lv-series",
                  .title = "Populations",
                  .x = {.title = "Model time",
                        .range = Range{0, step * static_cast<double>(path.size() - 1)}},
                  .y = {.title = "Count"},
                  .is_timed = true};
    figure.lines = {{"cloudlets, Q", {}, 1}, {"VMs, P", {}, 0}};
    for (std::size_t i = 0; i < path.size(); ++i) {
        figure.lines[0].points.push_back({step * static_cast<double>(i), path[i].q});
        figure.lines[1].points.push_back({step * static_cast<double>(i), path[i].p});
    }
    return figure;
}

Figure planeFigure(const lv::System& system, lv::State start, Range across, Range up) {
    const lv::State centre = system.centre();
    Figure figure{.name = "lv-phase-plane",
                  .title = "Phase plane",
                  .x = {.title = "VMs, P", .range = across},
                  .y = {.title = "Cloudlets, Q", .range = up}};
    constexpr int arrows = 13;
    for (int column = 0; column < arrows; ++column) {
        for (int row = 0; row < arrows; ++row) {
            const lv::State at{across.to * (column + 0.5) / arrows, up.to * (row + 0.5) / arrows};
            const lv::State velocity = system.velocity(at);
            figure.arrows.push_back(
                {{at.p, at.q}, {at.p + velocity.p, at.q + velocity.q}, faint, true, true});
        }
    }
    for (const double share : {0.15, 0.35, 0.55, 0.75, 0.92}) {
        const lv::State through{centre.p + share * (across.to - centre.p), centre.q};
        if (const lv::Extremes reach = lv::extremes(system, through);
            through.p > centre.p && reach.q_max <= up.to)
            figure.lines.push_back(
                {"", pointsOf(lv::orbit(system, through, 120)), faint, LineStyle::Thin});
    }
    figure.lines.push_back({"P′ = 0", {{0, centre.q}, {across.to, centre.q}}, 2, LineStyle::Guide});
    figure.lines.push_back({"Q′ = 0", {{centre.p, 0}, {centre.p, up.to}}, 3, LineStyle::Guide});
    figure.lines.push_back({"orbit", pointsOf(lv::orbit(system, start)), 0});
    figure.dots = {{"centre", {{{centre.p, centre.q}}}, ink},
                   {"start", {{{start.p, start.q}}}, 1, 5}};
    figure.labels = {{{0, 0}, "A: P↑ Q↓"},
                     {{0, up.to}, "B: P↓ Q↓"},
                     {{across.to, 0}, "C: P↑ Q↑"},
                     {{across.to, up.to}, "D: P↓ Q↑"}};
    return figure;
}

Figure predictorFigure(const std::vector<lv::State>& samples, double q) {
    Figure figure{.name = "lv-predictor",
                  .title = "Ellipse predictor",
                  .x = {.title = "VMs, P", .from_zero = false},
                  .y = {.title = "Cloudlets, Q", .from_zero = false}};
    const std::optional<lv::Ellipse> ellipse = lv::fitEllipse(samples);
    if (!ellipse) {
        figure.note = "No ellipse fits these samples. Move the start, or change the rates.";
        return figure;
    }
    for (const double scale : {0.33, 0.67, 1.33})
        figure.lines.push_back({"", pointsOf(ellipse->outline(scale)), faint, LineStyle::Thin});
    figure.lines.push_back({"fit", pointsOf(ellipse->outline()), 0});
    figure.lines.push_back(
        {"95% covariance", pointsOf(lv::covarianceEllipse(samples)), 2, LineStyle::Guide});
    for (Figure::Dots& dots = figure.dots.emplace_back(Figure::Dots{"samples", {}, ink, 2});
         const Point& point : pointsOf(samples))
        dots.dots.push_back({point});
    const std::optional<lv::Branches> predicted = ellipse->predict(q);
    if (predicted)
        figure.dots.push_back({"predicted", {{{predicted->lower, q}}, {{predicted->upper, q}}}, 1});
    const lv::FitError error = lv::errorOf(*ellipse, samples);
    figure.note = fmt::format(
        "At Q = {}, {}. Error over all {}: {:.1f}% mean, {:.3g} VMs RMS.", roundedText(q),
        predicted ? fmt::format("P is {} or {}", roundedText(predicted->lower),
                                roundedText(predicted->upper))
                  : "the ellipse has no P",
        counted(samples.size(), "sample"), 100 * error.mean_relative, error.rms);
    return figure;
}

} // namespace

Parameter labParameter() {
    using namespace declare;
    const auto population = [](const char* key, const char* label, const char* help,
                               double fallback) {
        return number(key, help)
            .labelled(label)
            .atLeast(0.001)
            .atMost(1e6)
            .byDefault(fallback)
            .slider(1, 200);
    };
    return group(
        "lab", "",
        lv::systemParameters() +
            Parameters{population("p0", "P at the start", "VMs at the start.", 30),
                       population("q0", "Q at the start", "Cloudlets at the start.", 50),
                       number("until", "The last time of the series.")
                           .atLeast(0.001)
                           .atMost(1000)
                           .byDefault(1)
                           .slider(0.1, 5),
                       lv::methodParameter(),
                       number("tolerance", "The error allowed in one step. Loosen it to see the "
                                           "solution drift, as the paper's tables do.")
                           .atLeast(1e-13)
                           .atMost(0.1)
                           .byDefault(1e-10)
                           .when("with an adaptive solver",
                                 [](const Node& lab) { return lab.text("solver") != "rk4"; }),
                       number("step", "The length of one step.")
                           .atLeast(1e-6)
                           .byDefault(1e-3)
                           .when("with solver: rk4",
                                 [](const Node& lab) { return lab.text("solver") == "rk4"; }),
                       population("predict", "Predict at Q",
                                  "The cloudlets to predict VMs for, from the paper's samples at "
                                  "every 0.1 up to 2.",
                                  38.34)});
}

LabView labView(const Node& settings, const std::optional<std::pair<Range, Range>>& held,
                const std::stop_token& stop) {
    const lv::System system = lv::systemOf(settings);
    const lv::State start{settings.number("p0"), settings.number("q0")};
    const lv::Solver solver{lv::methodOf(settings), settings.numberOr("tolerance", 0),
                            settings.numberOr("step", 0), stop};
    const double until = settings.number("until");
    const double period = lv::period(system, start);
    const double step = until / std::clamp(std::ceil(60 * until / period), 400.0, 20'000.0);
    const std::vector<lv::State> samples = lv::trajectory(system, start, 2, 0.1, solver);
    const lv::Extremes reach = lv::extremes(system, start);
    const auto [across, up] =
        held.value_or(std::pair(Range{0, 1.35 * reach.p_max}, Range{0, 1.35 * reach.q_max}));
    return {seriesFigure(lv::trajectory(system, start, until, step, solver), step),
            planeFigure(system, start, across, up),
            predictorFigure(samples, settings.number("predict")),
            fmt::format("One turn takes {:.5g}. In it P runs from {:.5g} to {:.5g}, and Q from "
                        "{:.5g} to {:.5g}.\n"
                        "By time 2 the solver strays {:.1e} from the exact orbit.",
                        period, reach.p_min, reach.p_max, reach.q_min, reach.q_max,
                        lv::drift(system, samples))};
}

} // namespace lotka
