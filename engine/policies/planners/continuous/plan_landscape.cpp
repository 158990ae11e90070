#include "engine/policies/planners/continuous/plan_landscape.hpp"

namespace lotka::policies {

PlanLandscape::PlanLandscape(Search& search)
    : search_(search),
      schedule_{std::vector<std::uint32_t>(search.evaluator().tasks()), search.order()} {
    const Evaluator& evaluator = search.evaluator();
    for (std::size_t task = 0; task < evaluator.tasks(); ++task)
        box_.push_back({0, static_cast<double>(evaluator.choices(task).size())});
}

const Schedule& PlanLandscape::decode(const Position& position) {
    for (std::size_t task = 0; task < box_.size(); ++task)
        schedule_.machine[task] = search_.evaluator().choices(
            task)[static_cast<std::size_t>(std::min(position[task], box_[task].high - 1))];
    return schedule_;
}

Position PlanLandscape::positionOf(const Schedule& schedule) const {
    Position position;
    for (std::size_t task = 0; task < box_.size(); ++task)
        position.push_back(search_.evaluator().coordinateOf(task, schedule.machine[task]));
    return position;
}

Landscape::Agent PlanLandscape::evaluate(Position position) {
    confine(position);
    const double score = search_.score(decode(position));
    return {std::move(position), score, search_.goalsOf(search_.latest()),
            search_.violationOf(search_.latest())};
}

std::vector<Landscape::Agent> PlanLandscape::populate(std::size_t size) {
    std::vector<Position> positions;
    std::vector<Schedule> schedules;
    while (positions.size() < size) {
        throwIfStopped(search_.stop());
        positions.push_back(positions.empty() && search_.start() ? positionOf(*search_.start())
                                                                 : randomPosition());
        schedules.push_back(decode(positions.back()));
    }
    const std::vector<double> scores = search_.scoreFirst(schedules);
    std::vector<Agent> agents;
    for (std::size_t i = 0; const Objectives& objectives : search_.firstObjectives()) {
        agents.push_back({std::move(positions[i]), scores[i], search_.goalsOf(objectives),
                          search_.violationOf(objectives)});
        ++i;
    }
    return agents;
}

} // namespace lotka::policies
