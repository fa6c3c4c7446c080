"""Trains and scores every system on equal terms, and writes the table.

    python benchmarks/comparison.py corpus/alpino

Each component is trained once, with default.cfg's encoder settings, batches and schedule, and the
rows combine them. A rerun skips the components and rows that are done. Run it on an idle machine.
"""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.cli.train import train
from spacy.language import Language
from spacy.util import load_config

from spacy_disco import DiscoError, read
from spacy_disco.cli.evaluate import score_model
from spacy_disco.cli.terminal import note, run
from spacy_disco.formats.output import write_whole
from spacy_disco.pipeline.planning import plan_training

PROJECT = Path(__file__).parent.parent
REORDER, PARSE = "disco_reorder", "disco_constituency"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@dataclass(frozen=True)
class Component:
    config: str
    factory: str
    settings: dict[str, Any] = field(default_factory=dict)
    keeps_encoder: bool = False
    """Whether it stays on its config's BiLSTM."""


@dataclass(frozen=True)
class Row:
    parser: str
    reorderer: str | None = None
    rearrangement: str | None = None
    gold_order: bool = False


_FORWARD, _BACKWARD = ({"directions": name, "rearrangement": name} for name in "FB")
_SLOWER = {"learn_rate_scale": 0.3}  # Self-attention doesn't stand the rate of our LSTM heads.
COMPONENTS = {
    "default": Component("default", PARSE),
    "spans": Component("paper_uni", PARSE, _SLOWER),
    "uni": Component("paper_uni", REORDER),
    "bi": Component("paper_bi", REORDER),
    "bi-forward": Component("paper_bi", REORDER, _FORWARD),
    "bi-backward": Component("paper_bi", REORDER, _BACKWARD),
    "attach-juxtapose": Component("paper_attach_juxtapose", PARSE, _SLOWER),
    "static": Component("stack_free", PARSE, {"oracle": "static"}),
    "dynamic": Component("stack_free", PARSE),
    "bi-lstm": Component("paper_bi_lstm", REORDER, keeps_encoder=True),
    "dynamic-lstm": Component("stack_free", PARSE, keeps_encoder=True),
}
ROWS = {
    "Default": Row("default"),
    "Uni F": Row("spans", "uni", "F"),
    "Uni B": Row("spans", "uni", "B"),
    "Uni F&B": Row("spans", "uni", "F&B"),
    "Bi F": Row("spans", "bi-forward"),
    "Bi B": Row("spans", "bi-backward"),
    "Bi F(&B)": Row("spans", "bi", "F"),
    "Bi (F&)B": Row("spans", "bi", "B"),
    "Bi B&F": Row("spans", "bi", "B&F"),
    "Bi F&B": Row("spans", "bi", "F&B"),
    "Uni F&B, attach-juxtapose": Row("attach-juxtapose", "uni", "F&B"),
    "Gold order, spans": Row("spans", gold_order=True),
    "Gold order, attach-juxtapose": Row("attach-juxtapose", gold_order=True),
    "Stack-free, static oracle": Row("static"),
    "Stack-free, dynamic oracle": Row("dynamic"),
    "BiLSTM: Bi F&B": Row("spans", "bi-lstm"),
    "BiLSTM: stack-free": Row("dynamic-lstm"),
}


@dataclass(frozen=True)
class Comparison:
    corpus: Path
    folder: Path
    language: str
    encoder: str
    epochs: float
    split: str

    def claim_folder(self) -> None:
        """Results that were got on other terms must not end up in one table."""
        terms = {"corpus": str(self.corpus), "encoder": self.encoder, "epochs": self.epochs}
        stamp = self.folder / "terms.json"
        if stamp.exists() and json.loads(stamp.read_text()) != terms:
            raise DiscoError(f"{self.folder} holds runs with {stamp.read_text()}; name another")
        self.folder.mkdir(parents=True, exist_ok=True)
        _save(terms, stamp)

    def train(self, name: str) -> float:
        """Returns the seconds that the training took."""
        done = self.folder / name / "seconds.json"
        if not done.exists():
            note(f"Training {name}.")
            config = self._config(COMPONENTS[name])
            done.parent.mkdir(exist_ok=True)
            config.to_disk(done.with_name("config.cfg"))
            overrides = plan_training(config, self.corpus, self.language, self.epochs)
            start = time.perf_counter()
            train(done.with_name("config.cfg"), done.parent, overrides=overrides)
            _save(time.perf_counter() - start, done)
        return float(json.loads(done.read_text()))

    def score(self, name: str) -> dict[str, Any]:
        row = ROWS[name]
        path = self.folder / f"{self.split} {name.replace(':', '')}.json"
        if not path.exists():
            seconds = sum(self.train(part) for part in (row.reorderer, row.parser) if part)
            nlp, trees = self._assemble(row), list(read(self.corpus / f"{self.split}.spacy"))
            score_model(nlp, trees[:10], gold_order=row.gold_order)
            start = time.perf_counter()
            scores = score_model(nlp, trees, gold_order=row.gold_order)
            speed = len(trees) / (time.perf_counter() - start)
            _save({**scores.to_dict(), "speed": speed, "minutes": seconds / 60}, path)
        return dict(json.loads(path.read_text()))

    def _config(self, component: Component) -> Any:
        config = load_config(PROJECT / "configs/default.cfg")
        encoder = config["components"][PARSE]["model"]["tok2vec"]
        source = load_config(PROJECT / f"configs/{component.config}.cfg")
        block = source["components"][component.factory]
        block["model"].update({"learn_rate_scale": 1.0, **component.settings})
        for key in ("tok2vec", "backward_tok2vec"):
            if key in block["model"] and not component.keeps_encoder:
                block["model"][key] = dict(encoder)
        config["vars"]["encoder"] = self.encoder
        config["nlp"]["pipeline"] = [component.factory]
        config["components"] = {component.factory: block}
        # Alone, a parser of reordered words has nothing but the gold order to be evaluated on.
        is_second_stage = component.factory == PARSE and REORDER in source["components"]
        config["corpora"]["dev"]["gold_order"] = is_second_stage
        return config

    def _assemble(self, row: Row) -> Language:
        nlp = spacy.load(self.folder / row.parser / "model-best")
        if row.reorderer is not None:
            setting = f"components.{REORDER}.model.rearrangement"
            overrides = {setting: row.rearrangement} if row.rearrangement else {}
            source = spacy.load(self.folder / row.reorderer / "model-best", config=overrides)
            nlp.add_pipe(REORDER, source=source, first=True)
        return nlp


@app.command()
def main(
    corpus: Annotated[Path, typer.Argument(help="A folder with train, dev and test .spacy files.")],
    language: str = "nl",
    encoder: str = "distilbert/distilbert-base-multilingual-cased",
    epochs: float = 5,
    split: str = "test",
    folder: Path = Path("training/comparison"),
    table: Path = PROJECT / "docs/comparison.md",
    row: Annotated[list[str] | None, typer.Option(help="Only these rows.")] = None,
) -> None:
    for name in row or ():
        if name not in ROWS:
            raise DiscoError(f"there is no row {name!r}; there are: {'; '.join(ROWS)}")
    comparison = Comparison(corpus, folder, language, encoder, epochs, split)
    comparison.claim_folder()
    lines = [
        "# The systems side by side\n",
        f"Written by `benchmarks/comparison.py`: the {split} split of `{corpus.name}`, from gold "
        f"tokens, with `{encoder}`, {epochs:g} epochs and one seed. The BiLSTM rows have their own "
        "encoders. Speed includes scoring. Training time is that of all of a row's components, and "
        "for Uni that of both directions. Our treebanks are not the papers', so these figures "
        "can't be set beside theirs.\n",
        "| System | F1 | Disc. F1 | RF1 | Sentences/s | Training, minutes |",
        "|---|---|---|---|---|---|",
    ]
    for name in row or ROWS:
        figures = comparison.score(name)
        values = (figures[key] for key in ("f1", "disco_f1", "relocated_f1", "speed", "minutes"))
        cells = ("n/a" if value is None else f"{value:.1f}" for value in values)
        lines.append(f"| {name} | {' | '.join(cells)} |")
    write_whole(["\n".join([*lines, ""]).encode()], table)


def _save(value: object, path: Path) -> None:
    write_whole([json.dumps(value).encode()], path)


if __name__ == "__main__":
    run(app)
