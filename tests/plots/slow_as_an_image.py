"""A picture as it is kept in grading: an image of a fixed size, which cuts off what overflows."""

from urllib.parse import quote

import pytest

from antilearn_helpers.plots.picture import Picture

LOWEST = "parts => Math.max(...parts.map(part => part.getBoundingClientRect().bottom))"


@pytest.mark.parametrize(("panels", "lines"), [(1, 1), (1, 8), (3, 4)])
def test_a_long_title_and_legend_are_not_cut_off(chromium, panels, lines):
    picture = Picture("Some lines.", panels)
    for ax in picture.axes:
        for n in range(lines):
            ax.plot([0, 1], [0, n], label=f"Naive Bayes with {n} folds")
        ax.set(title="A title that is too long for a narrow panel")
        ax.legend()
    with chromium.new_page() as page:
        page.goto(f"data:image/svg+xml,{quote(picture.svg())}")
        height = float(page.locator(":root").get_attribute("height"))
        assert page.locator(".al-legend span").evaluate_all(LOWEST) <= height
        legend_top = page.locator(".al-legend").first.bounding_box()["y"]
        assert page.locator(".al-picture > svg").evaluate_all(LOWEST) <= legend_top + 1
