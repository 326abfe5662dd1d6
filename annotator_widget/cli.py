"""The `annotator-widget` command. Each subcommand is a thin call of the Python function."""

import atexit
import gc
import json
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer

import annotator_widget as aw
from annotator_widget.corpus.errors import AnnotatorError

app = typer.Typer(
    help=aw.__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _option(help_: str, *names: str) -> Any:
    return typer.Option(*names, help=help_, show_default=True)


Folder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
Json = Annotated[bool, _option("Print JSON.", "--json")]
Split = Annotated[str, _option("Where sentences end: sentences, lines or paragraphs.")]
Metric = Annotated[str, _option("exact or ehealthkd.")]
EngineName = Annotated[str | None, _option("crf or neural.", "--engine")]
Encoder = Annotated[str | None, _option("The neural engine's encoder: a name, or a folder.")]
Column = Annotated[list[str] | None, _option("A table's text column. Repeat it to join several.")]
IdColumn = Annotated[str | None, _option("The column that names a table's rows.")]
InputFormat = Annotated[str | None, _option("Only if the name does not tell.", "--format")]
Encoding = Annotated[str | None, _option("Of files that are not Unicode, such as cp1250.")]
Out = Annotated[Path, typer.Argument(help="The folder to write.")]
Pipeline = Annotated[str | None, _option("An installed spaCy pipeline; by default a blank one.")]
Trainer = Annotated[str | None, _option("lbfgs or passive-aggressive.")]


@app.callback(invoke_without_command=True)
def _version(version: Annotated[bool, _option("Print the version.", "--version")] = False) -> None:
    if version:
        print(metadata.version("annotator-widget"))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def demo(
    context: typer.Context,
    folder: Annotated[Path, _option("Where the demo's files go.")] = Path("annotator-widget-demo"),
) -> None:
    """Open JupyterLab on a sample project. Other options go to JupyterLab."""
    from annotator_widget.demo import open_lab, prepare_demo

    print(f"Preparing the demo in {folder} …", file=sys.stderr)
    prepare_demo(folder)
    open_lab(folder, context.args)


@app.command()
def add(
    folder: Folder,
    sources: Annotated[list[Path], typer.Argument(help="Folders or files: text, brat, tables, …")],
    language: Annotated[
        str | None, _option("A code such as en or es; en for a new project.")
    ] = None,
    split: Split = "sentences",
    status: Annotated[str | None, _option("done or draft, for every sentence.")] = None,
    annotator: Annotated[str | None, _option("Who made the annotations; by default you.")] = None,
    column: Column = None,
    id_column: IdColumn = None,
    format_: InputFormat = None,
    encoding: Encoding = None,
) -> None:
    """Add documents, creating the project if need be."""
    options: dict[str, Any] = {"split": split, "status": status, "annotator": annotator}
    options |= {"column": column, "id_column": id_column, "format": format_, "encoding": encoding}
    with _undone_on_failure(folder, language) as project:
        project.add(*sources, **options)


@app.command()
def remove(
    folder: Folder,
    documents: Annotated[list[str], typer.Argument(help="Their names in the project.")],
    force: Annotated[bool, _option("Even if they have been worked on.", "--force")] = False,
) -> None:
    """Delete documents, with their annotations."""
    _existing(folder).remove(documents, force=force)


@app.command()
def status(folder: Folder, as_json: Json = False) -> None:
    """Count documents, sentences and annotations."""
    counts = _existing(folder).status()
    table = "\n".join(f"{name:<10}{count:>10,}" for name, count in counts.items())
    print(json.dumps(counts) if as_json else table)


@app.command()
def export(
    folder: Folder,
    out: Out,
    format_: Annotated[
        str, _option("brat, jsonl, conll, spacy, huggingface, csv, xlsx or parquet.", "--format")
    ] = "brat",
    whole_documents: Annotated[
        bool, _option("Write unfinished documents in full too.", "--whole-documents")
    ] = False,
    splits: Annotated[str | None, _option("Shares of train, dev and test, as 80/10/10.")] = None,
    seed: Annotated[int, _option("Decides which documents go where.")] = 0,
) -> None:
    """Write the annotations that are done."""
    options: dict[str, Any] = {"format": format_, "whole_documents": whole_documents, "seed": seed}
    try:
        options["splits"] = None if splits is None else list(map(float, re.split("[/,:]", splits)))
    except ValueError as error:
        raise AnnotatorError(f"Give --splits as in 80/10/10, not {splits!r}.") from error
    _existing(folder).export(out, **options)


@app.command()
def batch(folder: Folder, out: Out) -> None:
    """Write the next batch with its suggestions, to correct in brat and then add."""
    with _existing(folder) as project:
        project.export_batch(out)


@app.command()
def agreement(folder: Folder, as_json: Json = False) -> None:
    """F1 for each pair of annotators and each label."""
    table = _existing(folder).agreement()
    if table.empty:
        told = "No sentence has two independent readings. Set `overlap`, annotate with `blind=True`"
        print(f"{told}, or add another version with --annotator.", file=sys.stderr)
    if as_json or not table.empty:
        print(table.to_json(orient="records") if as_json else table.to_string(index=False))


@app.command()
def evaluate(gold: Path, predicted: Path, metric: Metric = "exact", as_json: Json = False) -> None:
    """Score predicted annotations against gold ones."""
    scores = aw.evaluate(gold, predicted, metric=metric)
    print(json.dumps(scores.to_json()) if as_json else scores)


@app.command()
def simulate(
    pool: Path,
    test: Path,
    out: Annotated[Path, _option("The CSV file to write, with a row a batch.")],
    engine: EngineName = None,
    encoder: Encoder = None,
    strategy: Annotated[list[str] | None, _option("Repeat it to compare several.")] = None,
    seed: Annotated[list[int] | None, _option("Repeat it for several runs.")] = None,
    sentences: Annotated[int | None, _option("Stop after this many.")] = None,
    metric: Metric = "exact",
    language: str = "en",
    split: Split = "sentences",
    pipeline: Pipeline = None,
    trainer: Trainer = None,
    batch_size: Annotated[int | None, _option("K.")] = None,
    beta: Annotated[float | None, _option("The power of density in I(s).")] = None,
    entity_threshold: Annotated[float | None, _option("u_e, in bits.")] = None,
    relation_threshold: Annotated[float | None, _option("u_r, in bits.")] = None,
    suggestions: Annotated[str | None, _option("keep, confirm or off.")] = None,
    copying: Annotated[bool, _option("Let the copy annotator suggest too.")] = True,
) -> None:
    """Replay gold annotations as the annotator, and score the models after each batch."""
    options = {name: value for name, value in locals().items() if value is not None}
    del options["out"]
    if out.is_dir():
        raise AnnotatorError(f"{out} is a folder. Give --out the name of a file.")
    out.parent.mkdir(parents=True, exist_ok=True)
    aw.simulate(**options).to_csv(out, index=False)


@app.command()
def train(
    folder: Folder,
    model: Out,
    engine: EngineName = None,
    encoder: Encoder = None,
    pipeline: Pipeline = None,
    trainer: Trainer = None,
) -> None:
    """Train a model on the done sentences."""
    given = {"engine": engine, "encoder": encoder, "pipeline": pipeline, "trainer": trainer}
    settings = {name: value for name, value in given.items() if value is not None}
    print(f"Wrote {_existing(folder).train(model, **settings)} to {model}.")


@app.command()
def predict(
    model: Path,
    source: Path,
    out: Path,
    keep_entities: Annotated[
        bool, _option("Use the source's entities, and predict only relations.", "--keep-entities")
    ] = False,
    split: Split = "sentences",
    column: Column = None,
    id_column: IdColumn = None,
    format_: InputFormat = None,
    encoding: Encoding = None,
) -> None:
    """Annotate texts with a trained model, and write them as brat files."""
    trained = aw.load_model(model)
    options: dict[str, Any] = {"split": split, "annotations": keep_entities}
    options |= {"column": column, "id_column": id_column, "format": format_, "encoding": encoding}
    corpus = aw.read(source, language=trained.language, **options)
    trained.predict(corpus, out, keep_entities=keep_entities)


@contextmanager
def _undone_on_failure(folder: Path, language: str | None) -> Iterator["aw.Project"]:
    """The project. A bad source leaves neither an empty project nor another language behind."""
    folder = folder.expanduser()
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    earlier = aw.Project(folder).language if _is_project(folder) else None
    project = aw.Project(folder, language=language)
    try:
        yield project
    except BaseException:
        if earlier is not None:
            aw.Project(folder, language=earlier)
        elif not project.status()["documents"]:
            from annotator_widget.store.addresses import DATABASE_FILE

            project.close()
            (folder / DATABASE_FILE).unlink(missing_ok=True)
            with suppress(OSError):
                for path in new:
                    path.rmdir()
        raise


def _is_project(folder: Path) -> bool:
    from annotator_widget.workflow.workspace import is_project

    return is_project(folder)


def _existing(folder: Path) -> "aw.Project":
    if not _is_project(folder):
        raise AnnotatorError(f"{folder} is not a project. `annotator-widget add` makes one.")
    return aw.Project(folder)


def main() -> None:
    from annotator_widget.workflow.reports import Report

    # A command has no result in which to look up the rest.
    Report.most_notes = None
    if isinstance(sys.stdout, TextIOWrapper):
        # A console that cannot show a name is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    # Or Python would search all of spaCy and PyTorch for garbage on its way out.
    atexit.register(gc.freeze)
    try:
        app()
    except (AnnotatorError, OSError) as error:
        sys.exit(f"Error: {error}")
