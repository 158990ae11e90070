#pragma once

#include "engine/figures/draw.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/support/harness.hpp"

namespace lotka::test {

/// A study that has run, with every timeline kept.
class Ran {
public:
    explicit Ran(const std::string& yaml, const Folder& folder = {}) {
        Study study = folder.load(yaml);
        study.timelines = study.design.replications;
        StudyResults results = runStudy(study, {});
        data = std::make_unique<const StudyData>(std::move(study), std::move(results));
    }

    Figure draw(const std::string& figure) const {
        return drawFigure(parseYaml("{name: f, " + figure + "}", ""), data->tree(), data.get());
    }

    std::unique_ptr<const StudyData> data;
};

inline const Figure::Line* lineNamed(const Figure& plot, const std::string& name) {
    const auto found = std::ranges::find(plot.lines, name, &Figure::Line::name);
    return found == plot.lines.end() ? nullptr : &*found;
}

} // namespace lotka::test
