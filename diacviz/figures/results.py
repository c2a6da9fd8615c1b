"""Figures of an evaluation: confusion matrices and hint curves."""

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.evaluation import MEASURES, Evaluation, HintCurves
from diacviz.evaluation.comparison import checked_part
from diacviz.figures.charts import CurvePanel, Curves, Heatmap, Line, plain_values
from diacviz.figures.labels import class_label, label
from diacviz.figures.palette import ATTENTION_SCALE, BLUE, VERMILION, Scale


def confusion(
    evaluation: Evaluation, part: str, errors_only: bool = True, rates: bool = False, language: str = "en"
) -> Heatmap:
    """Gold classes by predicted classes (AlKhamissi et al. 2020, Figure 5), without those that never occur.

    Args:
        part: "endings" or "core".
        errors_only: Mask the right answers, which would drown the rest.
        rates: Show each cell as a percentage of all the letters of its gold class.
    """
    counts = evaluation.confusion[checked_part(part)]
    values = 100 * counts / counts.sum(axis=1, keepdims=True).clip(min=1) if rates else counts.astype(float)
    if errors_only:
        np.fill_diagonal(values, np.nan)
    is_filled = values > 0
    classes = np.flatnonzero(is_filled.any(axis=0) | is_filled.any(axis=1)).tolist()
    names = [class_label(class_id, language) for class_id in classes]
    notes = [evaluation.scoring] + (["errors only" if classes else "no errors"] if errors_only else [])
    return Heatmap(
        title=label(part, language),
        model=evaluation.system,
        sha256=evaluation.sha256,
        notes=tuple(label(note, language) for note in notes),
        rows=names,
        columns=names,
        row_ids=classes,
        column_ids=classes,
        values=[plain_values(row) for row in values[np.ix_(classes, classes)]],
        scale=Scale(ATTENTION_SCALE, 0.0, float(np.nanmax(values)) or 1.0),
        value_title=label("share of row" if rates else "letters", language),
        row_title=label("gold", language),
        column_title=label("predicted", language),
        right_to_left=language == "ar",
        cell_format=".1f" if rates else ".0f",
    )


def hint_curves(
    curves: HintCurves, measure: str | None = None, rate: float | None = None, language: str = "en"
) -> Curves:
    """Error against the rate of hints (AlKhamissi et al. 2020, Figure 2).

    Args:
        measure: "own", "covered" or "unhinted". A panel for each if not given.
        rate: A percentage to point out.
    """
    if measure not in (None, *MEASURES):
        raise DiacvizError(f"'{measure}' is not a measure. Choose from {', '.join(MEASURES)}.")

    def line(route: str, measure: str, endings: bool) -> Line:
        points = curves.curve(route, measure, endings)
        # With one route there is nothing to tell apart, and a CRF has no encoder to name.
        way = label(route if len(curves.routes) > 1 else "hints given", language)
        return Line(
            name=label("with endings" if endings else "without endings", language).format(way),
            x=[point.rate for point in points],
            mean=[point.mean for point in points],
            deviation=[point.deviation for point in points],
            colour=BLUE if route == "encoder" else VERMILION,
            dashed=not endings,
        )

    return Curves(
        title=label("hints", language),
        model=curves.model,
        sha256=curves.sha256,
        notes=(label("seeds", language).format(curves.seeds, curves.words), label(curves.scoring, language)),
        panels=tuple(
            CurvePanel(
                label(shown, language),
                tuple(line(route, shown, endings) for route in curves.routes for endings in (True, False)),
            )
            for shown in ([measure] if measure else MEASURES)
        ),
        x_title=label("hint rate", language),
        y_title=label("der", language),
        marked_x=rate,
    )
