"""Finding bundles: our own, and those that other packages add through an entry point."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import entry_points
from pathlib import Path

from ..errors import ModelError
from .manifest import DEFAULT_PARSER, MANIFEST, Manifest

BUNDLES = Path(__file__).parent
ENTRY_POINTS = "spacy_disco_bundles"
"""Each entry point of this group is a package, whose folder holds a folder for each bundle."""
FAST_PARSER = "fast"


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.read(self.folder)

    @property
    def name(self) -> str:
        return self.folder.name


def bundle_name(language: str, parser: str = DEFAULT_PARSER) -> str:
    """As `--model` takes it."""
    return language if parser == DEFAULT_PARSER else f"{language}-{parser}"


def language_and_parser(name: str) -> tuple[str, str]:
    language, _, parser = name.partition("-")
    return language, parser or DEFAULT_PARSER


def find_bundle(language: str, parser: str = DEFAULT_PARSER) -> Bundle | None:
    """A language with no accurate parser has as its default the first other one that knows it."""
    other = None
    for bundle in all_bundles(first=bundle_name(language, parser)):
        if language in bundle.manifest.languages:
            if bundle.manifest.parser == parser:
                return bundle
            if other is None or other.manifest.encoder is None:
                other = bundle
    return other if parser == DEFAULT_PARSER else None


def bundle_named(name: str) -> Bundle:
    """By a name as `--model` takes it, or by a folder."""
    if (bundle := find_bundle(*language_and_parser(name))) is not None:
        return bundle
    if (Path(name) / MANIFEST).is_file():
        return Bundle(Path(name))
    if Path(name).exists() or len(Path(name).parts) > 1:
        raise ModelError(f"{name}: it is no bundle's folder, as it has no {MANIFEST}")
    raise ModelError(missing_bundle_message(name))


def bundle_names() -> list[str]:
    """As `--model` takes them. A language's only parser goes by the language's name."""
    parsers: dict[str, set[str]] = {}
    for manifest in (bundle.manifest for bundle in all_bundles()):
        for language in manifest.languages:
            parsers.setdefault(language, set()).add(manifest.parser)
    several = (language for language, own in parsers.items() if len(own) > 1)
    return sorted({*parsers, *(bundle_name(it, kind) for it in several for kind in parsers[it])})


def missing_bundle_message(name: str) -> str:
    wanted = repr(name) if "-" in name else f"for the language {name!r}"
    return (
        f"there is no bundled parser {wanted}, only for: {', '.join(bundle_names())}. After a "
        f'component that gives Universal Dependencies, set parser = "dependencies". Or train one '
        f"with `spacy-disco train`, or in a clone of spacy_disco with `spacy project run train`"
    )


def all_bundles(first: str = "") -> Iterator[Bundle]:
    """Ours lead. Manifests are large, so the folder that is likely to be wanted comes `first`."""

    def in_folder(root: Path) -> list[Bundle]:
        bundles = (Bundle(path.parent) for path in root.glob(f"*/{MANIFEST}"))
        return sorted(bundles, key=lambda bundle: (bundle.name != first, bundle.name))

    yield from in_folder(BUNDLES)
    for entry in entry_points(group=ENTRY_POINTS):
        for root in entry.load().__path__:
            yield from in_folder(Path(root))
