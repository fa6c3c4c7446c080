"""Making a plain sentence of a clause. Words are left out and moved, but never inflected."""

from dataclasses import dataclass

from .chains import Chain
from .scheme import View
from .spelling import is_loose_mark, past_marks, spelled


@dataclass
class Wording:
    view: View
    chain: Chain
    owners: dict[int, Chain]
    pronouns: dict[int, int]

    def sentence(self) -> str:
        view, chain = self.view, self.chain
        stated = [edge.node for edge in chain.members if edge.role not in ("marker", "aside")]
        words = self._words(*stated, chain.path[-1])
        pronouns = [word for word in words if word in self.pronouns]
        whose = [word for word in pronouns if view.test("possessive", word)]
        possessors = {word for each in whose for word in self._noun(self.pronouns[each])[-1:]}
        unsaid = {self.pronouns[word] for word in pronouns if view.test("relative_adverb", word)}
        outside = [
            node
            for node in chain.arguments
            if node not in unsaid and not view.holds(chain.node, node)
        ]
        # In Dutch and German, a verb that has lost what stood before it would open a question.
        is_verb_first = view.test("finite_verb", *words[:1])
        has_lost_opening = is_verb_first and words[0] != view.first_word(chain.node)
        if chain.kind != "main" or outside or has_lost_opening:
            words = self._reordered(words, outside)
        subject = chain.find("subject")
        borrowed = self._noun(subject) if subject is not None and subject in outside else []
        return self._written(words, borrowed[-1:], possessors)

    def _written(self, words: list[int], joint: list[int], possessors: set[int]) -> str:
        """With a capital and an end mark, no comma after `joint`, and 's after `possessors`."""
        view, tree, top = self.view, self.view.tree, self.chain.path[0]
        while tree.parents[top] != len(tree):
            top = tree.parents[top]
        text, previous, opening = "", -1, view.first_word(top)
        for word, space, spelling in spelled(tree, words):
            if word == opening and space and spelling.istitle() and view.test("lower_case", word):
                spelling = spelling.lower()
            if self._has_lost_comma(previous, word):
                text += ","
            if previous not in joint or spelling not in (",", "—", "–", "--"):
                text += space + spelling + "'s" * (word in possessors)
            previous = word
        last = view.words(top)[-1]
        marks = "".join(tree.words[past_marks(tree, last + 1, -1) + 1 : past_marks(tree, last, 1)])
        end = next((mark for mark in "?!" if mark in marks and self.chain.kind == "main"), ".")
        return text[:1].upper() + text[1:].removesuffix(end) + end

    def _has_lost_comma(self, previous: int, word: int) -> bool:
        """Whether `word` starts a list's next item, and their comma went with a dropped clause."""
        view, tree, item = self.view, self.view.tree, word
        if not 0 <= previous < word - 1 or tree.words[word - 1] != ",":
            return False
        while tree.parents[item] != len(tree) and view.first_word(tree.parents[item]) == word:
            item = tree.parents[item]
        is_inside = item not in self.chain.path and view.holds(tree.parents[item], previous)
        return is_inside and view.test("list_item", item)

    def _reordered(self, words: list[int], outside: list[int]) -> list[int]:
        """The subject comes first, and what was fronted or understood follows the verb."""
        view, chain = self.view, self.chain
        subject = chain.find("subject")
        first = [] if subject is None else self._noun(subject)
        verbs = [chain.predicate, *view.words(*chain.beside("auxiliary"))]
        start = min(self._words(*chain.beside("subject", "expletive")) + verbs)
        fronted = {word for word in words if word < start}
        if view.table.is_verb_second and not chain.beside("subject"):
            fronted = {word for word in fronted if view.test("wh_word", word)}
        if not view.test("wh_word", *fronted):
            fronted = set()
        if chain.beside("expletive"):
            first = self._words(*chain.beside("expletive"))
        objects, last = list[int](), list[int]()
        for node, role in chain.arguments.items():
            head = view.head_words[node]
            is_in_place = role == "modifier" and head in words and head > min(first, default=-1)
            if role != "subject" and (head in fronted or (node in outside and not is_in_place)):
                is_object = role in ("object", "indirect_object")
                (objects if is_object else last).extend(self._noun(node))
        placed = {*first, *objects, *last}
        placed.update(word for word in words if self.pronouns.get(word) in chain.arguments)
        rest = [word for word in words if word not in placed and word not in fronted]
        last += [word for word in words if word not in placed and word in fronted]
        if view.table.is_verb_second:
            verb = [word for word in rest if word in verbs and view.test("finite_verb", word)][:1]
            rest = [*verb, *objects, *last, *(word for word in rest if word not in verb)]
        else:
            before = [*verbs, *chain.beside("particle", "indirect_object")]
            cut = sum(word <= max(view.words(*before)) for word in rest)
            cut = min(cut, sum(word <= max(verbs) + 2 for word in rest))
            rest = [*rest[:cut], *objects, *rest[cut:], *last]
        return [new for word in first + rest for new in self._replaced(word, word < start)]

    def _replaced(self, word: int, is_fronted: bool) -> list[int]:
        """The words "in which" become "in the house", and "where" or "when" is left out."""
        is_modifier = self.chain.kind in ("relative", "adverbial")
        is_fronted |= word in self.pronouns and word < self.chain.predicate
        if is_modifier and is_fronted and self.view.holds(self.chain.path[0], word):
            if self.view.test("relative_adverb", word):
                return []
            if word in self.pronouns:
                return self._noun(self.pronouns[word])
        return [word]

    def _noun(self, node: int) -> list[int]:
        is_too_wide = self.view.holds(node, self.chain.node)
        return self._words(*self.view.core(node)) if is_too_wide else self._words(node)

    def _words(self, *nodes: int) -> list[int]:
        """Their words, without marks and modifying clauses. A finite complement stays whole."""
        view, found, pending = self.view, set[int](), list(nodes)
        while pending:
            node = pending.pop()
            inner = self.owners.get(node)
            if inner and inner.path[0] == node and node not in self.chain.path:
                if inner.kind in ("relative", "adverbial") or view.roles[node] == "conjunct":
                    continue
                if inner.is_finite:
                    found.update(view.words(node) if inner.kind == "complement" else ())
                    continue
            if node < len(view.tree):
                found.add(node)
            elif not self._is_adverbial(node):
                pending.extend(view.tree.child_numbers[node])
        return sorted(word for word in found if not is_loose_mark(view.tree, word))

    def _is_adverbial(self, node: int) -> bool:
        """Whether it is only a preposition with a clause, as in "after leaving"."""
        core = self.view.core(node)
        inner = self.owners.get(core[0]) if len(core) == 1 and core[0] != node else None
        return inner is not None and inner.kind == "adverbial" and inner.path[0] == core[0]
