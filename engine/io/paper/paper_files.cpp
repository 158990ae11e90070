#include "engine/io/paper/paper_files.hpp"

#include "engine/core/parallel.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/io/paper/figure_csv.hpp"
#include "engine/io/paper/latex_text.hpp"
#include "engine/io/paper/setup.hpp"
#include "engine/io/paper/table_text.hpp"
#include "engine/io/results/manifest.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr const char* floats_heading =
    "% Needs \\usepackage{graphicx}. The captions are suggestions, and hold the caveats.\n\n";

std::string floatOf(const Figure& figure, const std::string& format, const Style& style) {
    const auto fills = [&](const char* width) {
        return figure.paper.width_in == style.paperFor(width).width_in;
    };
    // Publishers round their widths: IEEEtran's column of "3.5 in" is 3.487 in.
    return fmt::format("\\begin{{figure{0}}}\n\\centering\n\\includegraphics{4}{{{1}{2}}}\n"
                       "\\caption{{{3}}}\n\\label{{fig:{1}}}\n\\end{{figure{0}}}\n\n",
                       figure.paper.width_in > style.paperFor("").width_in ? "*" : "", figure.name,
                       format == "png" ? ".png" : "", latexText(figure.caption),
                       fills("one-column") || fills("two-columns") ? "[width=\\linewidth]" : "");
}

void keepUndrawn(PaperFiles& files, OutputFolder& folder) {
    const std::string floats =
        folder.owns("figures.tex") ? readText(folder.path() / "figures.tex", SIZE_MAX) : "";
    for (const std::string& name : files.undrawn) {
        for (const char* ending : {".csv", ".pdf", ".svg", ".png"})
            folder.keep(name + ending);
        if (const std::size_t label = floats.find("\\label{fig:" + name + "}");
            label != std::string::npos) {
            const std::size_t from = floats.rfind("\\begin{figure", label);
            files.texts["figures.tex"] +=
                floats.substr(from, floats.find("\n\n", label) + 2 - from);
        }
    }
}

} // namespace

void addFigure(PaperFiles& files, Figure figure, const Node& tree, const PaperOptions& options) {
    figure.paper.grey = figure.paper.grey || options.grey;
    files.texts[figure.name + ".csv"] = figureCsv(figure);
    files.texts.try_emplace("figures.tex", floats_heading).first->second +=
        floatOf(figure, options.format, Style(tree));
    files.figures.push_back(std::move(figure));
}

PaperFiles makePaperFiles(const StudyData& data, const Node& tree, const Origin& origin,
                          const PaperOptions& options) {
    PaperFiles files;
    Reporter reporter(tree, origin.file.string(), files.missing);
    const Style style(tree);
    std::vector<Node> declarations = tree["figures"].children;
    const std::size_t declared = declarations.size();
    if (options.all || (declared == 0 && tree["tables"].children.empty()))
        for (Node& figure : everyFigure(data))
            if (std::ranges::none_of(declarations, [&](const Node& other) {
                    return other["name"] == figure["name"];
                }))
                declarations.push_back(std::move(figure));

    std::vector<Figure> figures(declarations.size());
    parallelFor(figures.size(), coreCount(), [&](std::size_t i) {
        figures[i] = drawFigure(
            declarations[i], tree, &data,
            {options.stop, options.two_columns ? "two-columns" : "", {}, options.tuning});
    });
    files.texts["figures.tex"] = floats_heading;
    for (std::size_t i = 0; i < figures.size(); ++i) {
        Figure& figure = figures[i];
        if (figure.isEmpty()) {
            files.undrawn.push_back(figure.name);
            if (i < declared)
                reporter.error(Path{"figures"} + i, figure.note);
            continue;
        }
        figure.is_declared = i < declared;
        addFigure(files, std::move(figure), tree, options);
    }
    files.texts["setup.tex"] = setupLatex(data.tree(), data.origin(), style);

    for (std::size_t i = 0; i < tree["tables"].children.size(); ++i) {
        const ReportTable table = makeTable(tree["tables"].children[i], tree, &data);
        if (table.rows.empty()) {
            reporter.error(Path{"tables"} + i, table.note);
            continue;
        }
        files.texts[table.name + ".tex"] = tableLatex(table);
        files.texts[table.name + ".csv"] = tableCsv(table);
        ++files.tables;
    }
    return files;
}

std::vector<std::string> declaredFiles(const Node& tree, const std::string& format) {
    std::vector<std::string> names{"figures.tex", "setup.tex"};
    for (const std::string list : {"figures", "tables"})
        for (const Node& item : tree[list].children)
            for (const std::string& ending :
                 {std::string("csv"), list == "figures" ? format : "tex"})
                names.push_back(item.text("name") + "." + ending);
    return names;
}

void beginWriting(PaperFiles& files, const Node& ran, const std::string& format,
                  OutputFolder& folder) {
    if (!files.undrawn.empty())
        if (const Node held = manifestIn(folder.path()); !held.isEmpty() && isSameStudy(held, ran))
            keepUndrawn(files, folder);
    std::vector<std::string> names;
    for (const auto& [name, text] : files.texts)
        names.push_back(name);
    for (const Figure& figure : files.figures)
        names.push_back(figure.name + "." + format);
    folder.claim(names);
    for (const Figure& figure : files.figures)
        if (const std::string data = figure.name + ".csv";
            folder.owns(data) && readText(folder.path() / data, SIZE_MAX) == files.texts.at(data))
            for (const char* other : {".pdf", ".svg", ".png"})
                folder.keep(figure.name + other);
    for (const auto& [name, text] : files.texts) {
        folder.write(name, Output::Figures, text);
        folder.finish(name);
    }
}

} // namespace lotka
