"""The `annotator-widget` command. Each subcommand is a thin call of the Python function."""

import json
import sys
import warnings
from importlib import metadata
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
EngineName = Annotated[str | None, _option("crf.", "--engine")]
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
    sources: Annotated[list[Path], typer.Argument(help="Folders or .txt files, brat or plain.")],
    language: Annotated[
        str | None, _option("A code such as en or es; en for a new project.")
    ] = None,
    split: Split = "sentences",
    status: Annotated[str | None, _option("done or draft, for every sentence.")] = None,
    annotator: Annotated[str | None, _option("Who made the annotations; by default you.")] = None,
) -> None:
    """Add documents, creating the project if need be."""
    from annotator_widget.workflow.workspace import is_project

    options: dict[str, Any] = {"split": split, "status": status}
    spoken = language or (aw.Project(folder).language if is_project(folder) else "en")
    # Read first, so that a bad source leaves no empty project behind.
    corpus = aw.read(*sources, language=spoken, **options)
    aw.Project(folder, language=language).add(corpus, annotator=annotator, quiet=True).show(None)


@app.command()
def status(folder: Folder, as_json: Json = False) -> None:
    """Count documents, sentences and annotations."""
    counts = _existing(folder).status()
    table = "\n".join(f"{name:<10}{count:>10,}" for name, count in counts.items())
    print(json.dumps(counts) if as_json else table)


@app.command()
def export(
    folder: Folder,
    out: Annotated[Path, typer.Argument(help="The folder to write.")],
    format_: Annotated[str, _option("brat.", "--format")] = "brat",
    whole_documents: Annotated[
        bool, _option("Write unfinished documents in full too.", "--whole-documents")
    ] = False,
) -> None:
    """Write the annotations as .txt and .ann files."""
    project = _existing(folder)
    project.export(out, format=format_, whole_documents=whole_documents, quiet=True).show(None)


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
    model: Annotated[Path, typer.Argument(help="The folder to write.")],
    engine: EngineName = None,
    pipeline: Pipeline = None,
    trainer: Trainer = None,
) -> None:
    """Train a model on the done sentences."""
    given = {"engine": engine, "pipeline": pipeline, "trainer": trainer}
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
) -> None:
    """Annotate texts with a trained model, and write them as brat files."""
    options: dict[str, Any] = {"keep_entities": keep_entities, "split": split}
    aw.load_model(model).predict(source, out, **options)


def _existing(folder: Path) -> "aw.Project":
    from annotator_widget.workflow.workspace import is_project

    if not is_project(folder):
        raise AnnotatorError(f"{folder} is not a project. `annotator-widget add` makes one.")
    return aw.Project(folder)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app()
    except (AnnotatorError, OSError) as error:
        sys.exit(f"Error: {error}")
