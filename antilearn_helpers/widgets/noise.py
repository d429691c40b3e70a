"""Explorers for noisy Hadamard data, and Figure 2."""

import numpy as np
from matplotlib.axes import Axes

from ..experiments import entries, noise_curves
from ..generators import make_hadamard
from ..kernels import abs_power, cross_class_mean, polynomial
from ..learners.base import expansion_scores
from ..learners.margin import hard_margin
from ..metrics import aroc, balanced_accuracy
from ..plots.noise import entry_histogram, noise_figure, score_swarm
from ..plots.style import MUTED
from .controls import Choice, Slider
from .explorer import Explorer

_SIGMAS = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 5)
_TRAINING = 85


def _noisy_grams() -> tuple[dict[float, np.ndarray], np.ndarray]:
    """The Gram matrix of S(H₁₂₈) at each σ, and the labels, with the classes taking turns."""
    clean, y = make_hadamard(128)
    order = np.argsort(np.where(y > 0, np.cumsum(y > 0), np.cumsum(y < 0)), kind="stable")
    noise = np.random.default_rng(0).standard_normal(clean.shape)
    points = {sigma: (clean + sigma * noise)[order] for sigma in _SIGMAS}
    return {sigma: X @ X.T for sigma, X in points.items()}, y[order]


def add_up_the_votes() -> Explorer:
    """Drown each entry of the Gram matrix in noise, and see how much a sum of them recovers."""
    grams, y = _noisy_grams()

    def draw(left: Axes, right: Axes, *, sigma: float, voters: int) -> str:
        K = grams[sigma]
        classmates, rivals = entries(K, y)
        reach = 3 + 3 * rivals.std()
        entry_histogram(classmates, rivals, span=(-reach, reach), ax=left)
        left.set(title=f"Single entries: a gap of 2, a spread of {rivals.std():.1f}")
        scores = K[_TRAINING:, :voters] @ y[:voters]
        area = aroc(y[_TRAINING:], scores)
        score_swarm(scores, y[_TRAINING:], ax=right)
        right.set(title=f"Sums of {voters} entries: AROC {area:.2f}")
        return (
            f"At σ = {sigma:g} the entries have a spread of {rivals.std():.1f}. With {voters} "
            f"training points voting, the held-out AROC is {area:.2f}."
        )

    return Explorer(
        draw,
        alt="Histograms of the entries between classmates and between rivals, and the held-out "
        "scores that come from adding those entries up.",
        panels=2,
        sigma=Slider("Noise σ", _SIGMAS, start=0.3),
        voters=Slider("Training points t", range(2, _TRAINING, 2)),
    )


def noise_against_degree() -> Explorer:
    """Choose the noise, the degree and the recipe, and look inside one run of Figure 2."""
    grams, y = _noisy_grams()
    t, degrees = _TRAINING, (1, 2, 3, 4)
    curves = {
        "repaired": noise_curves(_SIGMAS, degrees=degrees),
        "as captioned": noise_curves(_SIGMAS, degrees=degrees, reading="captioned"),
    }

    def draw(left: Axes, right: Axes, *, sigma: float, degree: int, recipe: str) -> str:
        shown = {name: curves[recipe][name] for name in ("linear", f"d={degree}")}
        noise_figure(shown, ax=left)
        left.axvline(_SIGMAS.index(sigma), color=MUTED, linewidth=16, alpha=0.25, zorder=0)
        mean = shown[f"d={degree}"].aroc[_SIGMAS.index(sigma)].mean()
        left.set(title=f"Over 30 runs: mean AROC {mean:.2f}")

        K = grams[sigma][:, :t]
        if recipe == "repaired":
            K = abs_power(degree)(K - cross_class_mean(K[:t], y[:t]))
        else:
            cosines = K[:t] / np.sqrt(np.outer(K.diagonal(), K.diagonal()))
            K = polynomial(degree)(K - cross_class_mean(cosines, y[:t]))
        scores = expansion_scores(K[t:], *hard_margin(K[:t], y[:t]))
        area, accuracy = aroc(y[t:], scores), balanced_accuracy(y[t:], scores)
        gap = abs(scores[y[t:] > 0].mean() - scores[y[t:] < 0].mean())
        score_swarm(scores, y[t:], threshold=0, ax=right)
        right.set(title=f"One run: AROC {area:.2f}, accuracy {accuracy:.0%}")
        return (
            f"With degree {degree}, {recipe}, at σ = {sigma:g}, the mean held-out AROC is "
            f"{mean:.2f}. The run shown has AROC {area:.2f} and accuracy {accuracy:.0%}. "
            f"Its classes' mean scores are {gap:.2g} apart."
        )

    return Explorer(
        draw,
        alt="Held-out AROC against noise for the linear kernel and one transformed kernel, and "
        "the held-out scores of one run beside the threshold.",
        panels=(5, 4),
        sigma=Slider("Noise σ", _SIGMAS),
        degree=Slider("Degree d", degrees, start=2),
        recipe=Choice("Recipe", curves),
    )
