#include "app/pages/compare/gap_view.hpp"

#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {

GapView::GapView()
    : other_(comboBox("gap variant", tr("The variant to explain"), 14)),
      baseline_(comboBox("gap baseline", tr("The variant to set it against"), 14)),
      account_(comboBox("gap account", tr("What to split into parts"), 18)),
      parts_text_(plainLabel()), parting_text_(plainLabel()), parts_(new FigureView("gap by part")),
      growth_(new FigureView("gap over time")) {
    setObjectName("gap");
    for (QLabel* text : {parts_text_, parting_text_})
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (FigureView* view : {parts_, growth_})
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    QBoxLayout* layout = column({parts_text_, parting_text_}, this);
    layout->insertLayout(0,
                         row({labelled(tr("Variant"), other_), labelled(tr("Against"), baseline_),
                              labelled(tr("In"), account_), nullptr}));
    layout->addLayout(row({parts_, growth_}), 1);
    layout->setSpacing(8);
    for (const QComboBox* box : {other_, baseline_})
        connect(box, &QComboBox::activated, this, &GapView::explain);
    connect(account_, &QComboBox::activated, this, [this](int index) {
        wanted_ = offered_.at(static_cast<std::size_t>(index));
        explain();
    });
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        parts_text_->setText(tr("The gap cannot be split: %1.").arg(message));
    });
}

void GapView::present(std::shared_ptr<const StudyData> data, std::optional<std::size_t> case_index,
                      const Metric* metric) {
    const bool has_same_variants =
        data_ && data && data_->design().variants == data->design().variants;
    data_ = std::move(data);
    if (!data_ || data_->design().variants.size() < 2) {
        data_.reset();
        return job_.cancel();
    }
    const Design& design = data_->design();
    point_ = case_index ? design.pointOf(*case_index) : std::min(point_, design.points() - 1);
    if (case_index || !has_same_variants) {
        setItems(other_, design.variants,
                 std::max<std::size_t>(design.variantOf(case_index.value_or(0)), 1));
        setItems(baseline_, design.variants, 0);
    }
    if (metric) {
        const auto explaining = std::ranges::find(
            accountKinds(), metric, [](const AccountKind& kind) { return &metricBehind(kind.of); });
        wanted_ = explaining != accountKinds().end() ? explaining->of : AccountOf::Time;
    }
    explain();
}

void GapView::offer(const std::vector<AccountOf>& accounts, AccountOf chosen) {
    offered_ = accounts;
    std::vector<std::string> titles;
    for (const AccountOf of : accounts)
        titles.emplace_back(kindOf(of).title);
    setItems(account_, titles,
             static_cast<std::size_t>(std::ranges::find(accounts, chosen) - accounts.begin()));
}

void GapView::explain() {
    job_.cancel();
    parts_->setFigure({});
    growth_->setFigure({});
    parting_text_->clear();
    const auto caseOf = [&](const QComboBox* box) {
        return data_->design().caseOf(static_cast<std::size_t>(box->currentIndex()), point_);
    };
    const CasePair cases{caseOf(baseline_), caseOf(other_)};
    if (cases.baseline == cases.other)
        return parts_text_->setText(tr("Choose two different variants."));
    parts_text_->setText(tr("Running both again, to keep their accounts…"));
    job_.start([this, data = data_, cases, wanted = wanted_](const std::stop_token& stop,
                                                             const LatestJob::Post& post) {
        const std::vector<AccountOf> accounts = accountsToCompare(*data, cases, stop);
        if (accounts.empty())
            throw InputError({}, "neither has a completed cloudlet, prices or a power model");
        const AccountOf of = std::ranges::count(accounts, wanted) > 0 ? wanted : accounts[0];
        const Design& design = data->design();
        const std::string point =
            design.axes.empty() ? "" : "At " + design.pointTitle(cases.other) + ". ";
        post([this, accounts, of, point, gap = gapByPart(*data, cases, of, stop)] {
            offer(accounts, of);
            parts_text_->setText(qs(point + gap.text));
            parts_->setFigure(gap.figure);
        });
        post([this, settings = settingsBetween(*data, cases),
              growth = gapOverTime(*data, cases, of, stop)] {
            parting_text_->setText(qs(settings + " " + growth.text));
            growth_->setFigure(growth.figure);
        });
    });
}

} // namespace lotka
