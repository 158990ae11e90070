#include "app/document/structure.hpp"
#include "app/pages/figures/offers.hpp"
#include "app/pages/figures/proof.hpp"
#include "app/pages/page.hpp"
#include "engine/figures/draw.hpp"
#include "engine/figures/grammar.hpp"
#include "engine/figures/kinds/figure_kind.hpp"
#include "engine/study/headlines.hpp"
#include "widgets/controls.hpp"
#include "widgets/detail_delegate.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/form/form.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QListWidget>
#include <QToolButton>

namespace lotka {
namespace {

constexpr QSize thumbnail_size(72, 46);

/// The scenario's figures and tables: a list, the chosen one as it will print, and its form.
class FiguresPage : public Page {
public:
    explicit FiguresPage(Workbench& bench)
        : Page(bench, {tr("Figures"), "figures", "figures.md"}), document_(bench.document) {
        layOutList();
        form_->setObjectName("figure form");
        title_->setContentsMargins(12, 10, 12, 0);
        column({title_, form_}, side_);
        status_->setObjectName("figures status");
        setTextColour(status_, warning_colour);
        QBoxLayout* below = row({status_, run_, export_});
        below->setStretch(0, 1);
        QBoxLayout* layout = column({proof_}, this);
        layout->addLayout(below);
        layout->setContentsMargins(10, 8, 10, 8);

        connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
            chosen_ = row < 0 ? chosen_ : paths_.at(static_cast<std::size_t>(row));
            showChosen();
        });
        connect(form_, &Form::edited, &document_,
                [this](const Path& path, const Node& value, int gesture) {
                    edit(path, value, gesture);
                });
        connect(&document_, &Document::changed, this, &FiguresPage::refresh);
        connect(&document_, &Document::replaced, this, [this] { chosen_ = {"figures", "0"}; });
        const auto annotate = [this] { form_->annotate(this->bench().session.problems(), {}); };
        connect(&bench.session, &Session::problemsChanged, this, annotate);
        connect(&bench.session, &Session::busyChanged, this, [this] {
            if (isVisible() && !this->bench().session.isBusy())
                this->bench().runAllIfQuick();
        });
        connect(&bench.runner, &StudyRunner::busyChanged, this, &FiguresPage::showStatus);
        const auto redraw = [this] {
            drawn_.clear();
            refresh();
        };
        connect(&bench.runner, &StudyRunner::dataChanged, this, redraw);
        connect(&bench, &Workbench::tuningChanged, this, redraw);
        connect(&job_, &LatestJob::failed, proof_, &Proof::presentNote);
    }

    std::optional<QWidget*> leftPanel() override { return panel_; }
    std::optional<QWidget*> rightPanel() override { return side_; }
    bool isBusy() const override { return job_.isBusy() || proof_->isBusy(); }
    bool run() override {
        bench().runAll();
        return true;
    }
    bool reveal(const Problem& problem) override {
        const Path& path = problem.path;
        if (path.empty() || (path[0] != "figures" && path[0] != "tables" && path[0] != "style"))
            return false;
        chosen_ = path[0] == "style" || path.size() < 2 ? Path{path[0]} : Path{path[0], path[1]};
        emit bench().pageWanted(traits().title);
        refresh();
        if (path.size() > 2)
            form_->focus(path);
        return true;
    }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        bench().runAllIfQuick();
        refresh();
    }

private:
    struct Drawn {
        Node declaration, style;
        Figure figure;
        QIcon thumbnail;
    };

    void layOutList() {
        list_->setObjectName("figure list");
        list_->setAccessibleName(tr("Figures and tables"));
        new DetailDelegate(list_, 2);
        list_->setIconSize(thumbnail_size);
        auto* additions = new QMenu(this);
        for (const auto& [kind, title] : {std::pair{"bars", tr("Bars")},
                                          {"boxes", tr("Boxes")},
                                          {"lines", tr("Lines over a sweep")},
                                          {"scatter", tr("Scatter")},
                                          {"heatmap", tr("Heat map")},
                                          {"ranks", tr("Mean ranks")},
                                          {"cdf", tr("Distribution")},
                                          {"timeline", tr("Timeline")},
                                          {"fleet", tr("A figure of one run")},
                                          {"system", tr("The picture of the system")},
                                          {"tuning-front", tr("The front of the tuning")},
                                          {"panels", tr("Several panels")},
                                          {"table", tr("Table")}})
            additions->addAction(title, this, [this, kind = std::string(kind)] { add(kind); })
                ->setObjectName(title);
        connect(duplicate_, &QToolButton::clicked, this,
                [this] { choose(duplicateItem(document_, Path(chosen_))); });
        connect(remove_, &QToolButton::clicked, this,
                [this] { removeItem(document_, Path(chosen_)); });
        QBoxLayout* buttons =
            row({menuButton(tr("Add"), "add a figure", additions), nullptr, duplicate_, remove_});
        buttons->setContentsMargins(8, 0, 8, 8);
        QBoxLayout* layout = column({list_}, panel_);
        layout->addLayout(buttons);
        layout->setContentsMargins(0, 6, 0, 0);
    }

    void choose(const Path& path) {
        chosen_ = path;
        refresh();
    }

    void add(const std::string& kind) {
        std::vector<Node> metrics;
        if (const auto& run = bench().session.run())
            for (const Metric* metric : headlinesOf(run->results.metrics))
                metrics.push_back(Node::scalar(std::string(metric->name)));
        metrics.resize(3, Node::scalar("makespan_s"));
        const auto plot = [](const std::string& of, const Node& y) {
            return Node::map({{"kind", Node::scalar(of)}, {"y", y}});
        };
        Node item = Node::map({{"name", Node::scalar(kind == "timeline" ? "over-time" : kind)}});
        const Node rest =
            kind == "table" ? Node::map({{"metrics", Node::list(metrics)}})
            : kind == "panels"
                ? Node::map(
                      {{"panels", Node::list({plot("bars", metrics[0]), plot("bars", metrics[1])})},
                       {"width", Node::scalar("two-columns")}})
            : kind == "timeline" ? plot(kind, Node::scalar("vms"))
                                 : plot(kind, kind == "cdf" || !figureKind(kind).takesY()
                                                  ? Node()
                                                  : metrics[kind == "scatter" ? 1 : 0]);
        for (const Node& entry : rest.children)
            item.set({entry.key}, entry);
        choose(addItem(document_, {kind == "table" ? "tables" : "figures"}, std::move(item)));
    }

    /// A change of kind takes away what the new kind has no use for.
    void edit(const Path& path, const Node& value, int gesture) {
        Node tree = document_.tree();
        tree.set(path, value.isList() && value.children.size() == 1 && value.children[0].isScalar()
                           ? value.children[0]
                           : value);
        if (const Path axis = parentOf(path);
            axis.back().ends_with("_axis") && tree.at(axis).children.empty())
            tree.set(axis, {});
        if (path.back() == "kind") {
            Node plot = tree.at(parentOf(path));
            // A timeline shows its own columns, and the other kinds metrics.
            if ((value.value == "timeline") != (document_.tree().at(path).value == "timeline"))
                plot.set({"y"},
                         Node::scalar(value.value == "timeline" ? "vms" : "response_mean_s"));
            std::erase_if(plot.children, [&](const Node& entry) {
                const Parameter* field = findParameter(figureParameter().fields, entry.key);
                return field && !field->appliesTo(tree.at(parentOf(path)));
            });
            tree.set(parentOf(path), std::move(plot));
        }
        document_.replace(std::move(tree),
                          tr("Change %1").arg(qs(spellPath(document_.tree(), path))), gesture);
    }

    /// All that a figure's look depends on, beside its declaration.
    Node looks() const {
        return Node::list(
            {document_.tree()["style"], document_.tree()["canvas"], document_.tree()["tune"]});
    }

    Drawn* drawnFor(const Node& declaration) {
        const auto found = std::ranges::find_if(drawn_, [&](const Drawn& drawn) {
            return drawn.declaration == declaration && drawn.style == looks();
        });
        return found == drawn_.end() ? nullptr : &*found;
    }

    void refresh() {
        if (!isVisible())
            return job_.cancel();
        const Node& tree = document_.tree();
        paths_.clear();
        for (const char* list : {"figures", "tables"})
            for (std::size_t i = 0; tree[list].isList() && i < tree[list].children.size(); ++i)
                paths_.push_back(Path{list} + i);
        paths_.push_back({"style"});
        std::erase_if(drawn_, [&](const Drawn& drawn) {
            return drawn.style != looks() ||
                   std::ranges::count(tree["figures"].children, drawn.declaration) == 0;
        });
        if (std::ranges::count(paths_, chosen_) == 0)
            chosen_ = paths_[std::min<std::size_t>(std::max(list_->currentRow(), 1) - 1,
                                                   paths_.size() - 1)];
        showList();
        showChosen();
        showStatus();
    }

    void showList() {
        const QSignalBlocker quiet(list_);
        while (std::cmp_greater(list_->count(), paths_.size()))
            delete list_->takeItem(list_->count() - 1);
        for (int i = 0; const Path& path : paths_) {
            QListWidgetItem* item =
                i < list_->count() ? list_->item(i) : new QListWidgetItem(list_);
            const Node& declared = document_.tree().at(path);
            const Drawn* drawn = drawnFor(declared);
            item->setText(path[0] == "style" ? tr("Style") : qs(declared.text("name")));
            item->setData(DetailDelegate::Details,
                          QStringList{path[0] == "style"     ? tr("page, font and labels")
                                      : path[0] == "tables"  ? tr("table")
                                      : declared.has("kind") ? qs(declared.text("kind"))
                                                             : tr("panels")});
            item->setIcon(drawn && !drawn->thumbnail.isNull()
                              ? drawn->thumbnail
                              : placeholder(path[0] == "tables" ? "table" : qs(path[0])));
            if (path == chosen_)
                list_->setCurrentItem(item);
            ++i;
        }
    }

    QIcon placeholder(const QString& icon) const {
        QPixmap made(thumbnail_size * devicePixelRatioF());
        made.setDevicePixelRatio(devicePixelRatioF());
        made.fill(Qt::transparent);
        QPainter painter(&made);
        iconNamed(icon).paint(
            &painter, {thumbnail_size.width() / 2 - 13, thumbnail_size.height() / 2 - 13, 26, 26},
            Qt::AlignCenter, QIcon::Disabled);
        painter.end();
        return {made};
    }

    void showForm() {
        const Node& declared = document_.tree().at(chosen_);
        const StudyData* data = bench().runner.data().get();
        if (const Drawn* drawn = drawnFor(declared); drawn || formed_.first != chosen_)
            formed_ = {chosen_, drawn ? drawn->figure : Figure()};
        form_->show(withOffers(chosen_[0] == "style"    ? styleParameter()
                               : chosen_[0] == "tables" ? tableParameter()
                                                        : figureParameter(),
                               declared,
                               {bench().session.design(),
                                data ? &data->dimensions() : bench().session.dimensions().get(),
                                data, &formed_.second}),
                    declared, chosen_);
        form_->annotate(bench().session.problems(), {});
    }

    void showChosen() {
        const Node& tree = document_.tree();
        const Node& declared = tree.at(chosen_);
        const std::shared_ptr<const StudyData> data = bench().runner.data();
        const bool is_table = chosen_[0] == "tables";
        const bool is_style = chosen_[0] == "style";
        title_->setText(is_style ? tr("Style") : is_table ? tr("Table") : tr("Figure"));
        duplicate_->setEnabled(!is_style);
        remove_->setEnabled(!is_style);
        showForm();

        // The style is seen on the first figure.
        const Node& shown = is_style ? tree["figures"]["0"] : declared;
        std::vector<Node> missing;
        for (const Node& figure : tree["figures"].children)
            if (!drawnFor(figure))
                missing.insert(figure == shown ? missing.begin() : missing.end(), figure);
        if (const Drawn* drawn = drawnFor(shown); drawn && !is_table)
            proof_->present(drawn->figure);
        else if (shown.isEmpty())
            proof_->presentNote(tr("There are no figures yet. Use Add, or choose Keep as a figure "
                                   "in the menu of any plot."));
        job_.start([this, missing, shown, is_table, tree, data, tuning = bench().sideWork().front(),
                    style = looks()](const std::stop_token& stop, const LatestJob::Post& post) {
            if (is_table)
                post(
                    [this, table = makeTable(shown, tree, data.get())] { proof_->present(table); });
            for (const Node& declaration : missing) {
                Figure figure =
                    drawFigure(declaration, tree, data.get(), {.stop = stop, .tuning = tuning});
                figure.is_declared = true;
                post([this, figure, is_shown = declaration == shown, style] {
                    const Look look = Look::onScreen(palette(), scaledFont(font(), 0.15));
                    drawn_.push_back({figure.declaration, style, figure,
                                      figure.isEmpty() ? QIcon()
                                                       : QIcon(QPixmap::fromImage(thumbnailOf(
                                                             figure, look, 2 * thumbnail_size,
                                                             devicePixelRatioF())))});
                    if (is_shown) {
                        proof_->present(figure);
                        showForm();
                    }
                    showList();
                });
            }
        });
    }

    void showStatus() {
        const StudyRunner& runner = bench().runner;
        const bool is_current = runner.isCurrent(document_);
        const bool lacks_timelines =
            is_current && runner.data()->study() &&
            runner.data()->study()->timelines <
                std::min(timelinesWanted(document_.tree()), runner.data()->design().replications);
        status_->setText(runner.isBusy()   ? ""
                         : lacks_timelines ? tr("A band needs the timelines of more replications.")
                         : runner.data() && !is_current
                             ? tr("The scenario has changed since these runs.")
                             : "");
        run_->setVisible(!is_current || lacks_timelines);
        run_->setEnabled(!runner.isBusy());
        export_->setEnabled(runner.data() && !runner.isBusy());
    }

    Document& document_;
    QWidget* panel_ = new QWidget;
    QListWidget* list_ = new QListWidget;
    QToolButton* duplicate_ =
        iconButton("copy", tr("Duplicate this figure or table"), "duplicate figure");
    QToolButton* remove_ = iconButton("delete", tr("Delete this figure or table"), "delete figure");
    QWidget* side_ = new QWidget;
    QLabel* title_ = headingLabel();
    Form* form_ = new Form;
    Proof* proof_ = new Proof;
    QLabel* status_ = hintLabel();
    QPushButton* run_ = primaryButton(tr("Run all"), "run all", [this] { run(); });
    QPushButton* export_ =
        button(tr("Export all…"), "export all", [this] { bench().chooseExport(export_); });
    std::vector<Path> paths_; ///< Of the list's rows.
    Path chosen_{"figures", "0"};
    std::vector<Drawn> drawn_;
    /// The figure whose axes the form goes by. It outlasts an edit, so that no row comes and goes.
    std::pair<Path, Figure> formed_;
    LatestJob job_;
};

} // namespace

namespace pages {
Page* figuresPage(Workbench& bench) {
    return new FiguresPage(bench);
}
} // namespace pages
} // namespace lotka
