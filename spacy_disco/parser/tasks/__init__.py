"""What a parser predicts. Each module here is a task, which a config names in `tasks`."""

from importlib import import_module
from pkgutil import iter_modules

from spacy.util import registry

from ...errors import ModelError
from ..decoding.analysis import Labels
from ..settings import Settings
from .phrases import Order, Phrases
from .tags import Tags
from .task import Batch, Task, WordTask

__all__ = ["Batch", "Order", "Phrases", "Tags", "Task", "WordTask", "learned_tasks", "task_types"]


def task_types(settings: Settings) -> list[type[Task]]:
    """In the order of their decoding: a task can read the answers of those before it."""
    if not settings.span_width:
        return [Order]
    listed = {name: _named(name) for name in settings.tasks}
    names = (each for name, task in listed.items() for each in (*task.follows, name))
    tasks = [listed[name] for name in dict.fromkeys(names) if name in listed]
    drafts = [task.draft for task in tasks if task.draft]
    tasks = [*(drafts or (Phrases, Tags)), *tasks]
    for place, task in enumerate(tasks):
        if missing := set(task.needs) - {earlier.name for earlier in tasks[:place]}:
            raise ModelError(f"tasks: {task.__name__} must come after {' and '.join(missing)}")
    return tasks


def learned_tasks(settings: Settings, labels: Labels) -> list[Task]:
    """Those that the training data had answers for."""
    return [kind(settings, labels) for kind in task_types(settings) if kind.is_learned(labels)]


def _named(name: str) -> type[Task]:
    """Ours is the class `DepPhrases` for the module `dep_phrases`. Others are in the registry."""
    own = sorted({module.name for module in iter_modules(__path__)} - {"phrases", "tags", "task"})
    if name in own:
        return getattr(import_module(f".{name}", __name__), name.title().replace("_", ""))
    if not registry.has("misc", name):
        raise ModelError(
            f"there is no task {name!r}; use one of {', '.join(own)}, or register your own class "
            f"with spacy.registry.misc"
        )
    return registry.get("misc", name)  # type: ignore[return-value]
