"""Mark one column of a Parquet corpus on a running Ray cluster. See docs/scale.md."""

from typing import Annotated, Any

import pyarrow as pa
import pyarrow.compute as pc
import ray
import typer

import diacviz
from diacviz.cli.options import Endings, ModelName, Style


def add_marks(rows: pa.Table, model: diacviz.Diacritizer, column: str, options: dict[str, Any]) -> pa.Table:
    texts = rows[column].cast(pa.large_string())
    marked = model.diacritize(texts.fill_null("").to_pylist(), **options)
    return rows.append_column(
        f"{column}_marked", pc.if_else(texts.is_valid(), pa.array(marked, texts.type), texts)
    )


def mark_corpus(
    source: Annotated[str, typer.Argument(help="A Parquet file or folder that every machine can read.")],
    target: Annotated[str, typer.Argument(help="A new folder that every machine can write to.")],
    column: Annotated[str, typer.Option(help="Its marked copy is added as COLUMN_marked.")] = "text",
    model: ModelName = "d2",
    style: Style = "modern",
    endings: Endings = "full",
    address: Annotated[str, typer.Option(help="The cluster. Default: the one this machine is in.")] = "auto",
) -> None:
    """Mark one column of a Parquet corpus on a running Ray cluster."""
    options = {"style": style, "endings": endings}
    diacritizer = diacviz.load(model, threads=1)  # Ray runs one task a core.
    ray.init(address)
    corpus = ray.data.read_parquet(source)
    if column not in corpus.columns():
        raise typer.BadParameter(f"the corpus has no column '{column}', only {', '.join(corpus.columns())}.")
    # Tasks, not actors: an actor holds its core while idle, which starves reading on a small cluster.
    corpus.map_batches(
        add_marks,
        fn_args=(diacritizer, column, options),
        batch_format="pyarrow",
        batch_size=1024,
    ).write_parquet(target, mode=ray.data.SaveMode.ERROR)


if __name__ == "__main__":
    typer.run(mark_corpus)
