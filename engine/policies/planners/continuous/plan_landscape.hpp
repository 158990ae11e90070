#pragma once

#include "engine/policies/planners/continuous/landscape.hpp"
#include "engine/policies/planners/search.hpp"

namespace lotka::policies {

/// The plans of a batch as a box. It has a coordinate for each task, whose whole part picks among
/// the task's machines. Tasks start in the search's order.
class PlanLandscape final : public Landscape {
public:
    explicit PlanLandscape(Search& search);

    const std::vector<Range>& box() const override { return box_; }
    Random& random() override { return search_.random(); }
    double progress() const override {
        return search_.spent() / (search_.spent() + search_.left());
    }
    bool isOver() const override { return search_.isOver(); }
    Agent evaluate(Position position) override;
    std::vector<Agent> populate(std::size_t size) override;

    /// `position` must lie in the box. The schedule lasts until the next call.
    const Schedule& decode(const Position& position);

private:
    Position positionOf(const Schedule& schedule) const;

    Search& search_;
    std::vector<Range> box_;
    Schedule schedule_;
};

/// A planner that runs `algorithm`, with its settings, on the landscape of each batch.
template <void (*algorithm)(Landscape&, const Node&)>
class LandscapePlanner : public SearchPlanner {
public:
    using SearchPlanner::SearchPlanner;

private:
    void explore(Search& search) override {
        search.limitToBatch();
        PlanLandscape landscape(search);
        algorithm(landscape, context_.settings);
    }
};

} // namespace lotka::policies
