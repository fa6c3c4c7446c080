"""Giving each clause its arguments: those in it, those of secondary edges, and those of rules."""

from typing import TYPE_CHECKING

from ..node import Node
from .chains import Chain, find_chains
from .clause import ROLES, Argument, Clause
from .scheme import View
from .wording import Wording

if TYPE_CHECKING:
    from ..tree import Tree


def find_clauses(tree: "Tree") -> list[Clause]:
    if not tree.phrase_numbers and not any(tree.functions):
        return []
    linker = Linker(View(tree))
    return [linker.clause(chain) for chain in sorted(linker.chains, key=lambda c: c.predicate)]


class Linker:
    """Works from the outer clauses inwards, so that a clause's governor is ready before it."""

    def __init__(self, view: View) -> None:
        self.view, self.tree = view, view.tree
        self.chains = list(find_chains(view))
        self.owners = {node: chain for chain in reversed(self.chains) for node in chain.path}
        """For each node on a path, its clause; of conjuncts, the first."""
        self.pronouns: dict[int, int] = {}
        """The antecedent of each relative pronoun."""
        for chain in self.chains:
            self._classify(chain)
            self._collect(chain)
        self.antecedents = {chain.antecedent for chain in self.chains}
        for chain in self.chains:
            self._fill_gap(chain)
            self._borrow_subject(chain)

    def clause(self, chain: Chain) -> Clause:
        view, tree = self.view, self.tree
        arguments = []
        for node, role in chain.arguments.items():
            is_too_wide = role == "agent" or (node != chain.node and view.holds(node, chain.node))
            words = view.words(*view.core(node)) if is_too_wide else view.words(node)
            is_understood = not view.holds(chain.node, node)
            if node in self.owners and node in self.antecedents:
                # In UD's "He is a man who works", the noun's phrase is the whole sentence.
                node = view.head_words[node]
            arguments.append(Argument(role, Node(tree, node), is_understood, tuple(words)))
        arguments.sort(key=lambda argument: (ROLES.index(argument.role), argument.indices))
        return Clause(
            Node(tree, chain.predicate),
            Node(tree, chain.node),
            tuple(arguments),
            tuple(Node(tree, node) for node in chain.beside("particle")),
            chain.kind,
            chain.is_passive,
            view.test("negation", chain.path[-1], *chain.beside()),
            chain.is_finite,
            Wording(view, chain, self.owners, self.pronouns).sentence,
        )

    def _place(self, node: int) -> tuple[Chain | None, str]:
        """The clause around a node, and the role there of what holds it, or else `adnominal`."""
        view, is_adnominal = self.view, False
        while (parent := self.tree.parents[node]) != len(self.tree):
            if view.roles[node] == "aside":
                return None, "aside"
            is_adnominal |= view.test("adnominal", node)
            if parent in self.owners:
                role = "complement" if view.roles[parent] == "predicative" else view.roles[node]
                return self.owners[parent], "adnominal" if is_adnominal else role
            node = parent
        return None, "adnominal" if is_adnominal else "none"

    def _classify(self, chain: Chain) -> None:
        view, top = self.view, chain.path[0]
        governor, role = self._place(top)
        if role == "conjunct" and governor:
            chain.previous, chain.kind = governor, governor.kind
            chain.antecedent = governor.antecedent
            if not view.test("finite", *chain.verbs):  # It shares the first one's auxiliaries.
                chain.members += [edge for edge in governor.members if edge.role == "auxiliary"]
        elif view.roles[top] == "relative":
            chain.kind = "relative"
            if role == "adnominal":
                chain.antecedent = self._noun(self.tree.parents[top])
        elif role in (*ROLES, "adnominal"):
            chain.kind = "adverbial" if role in ("modifier", "agent") else "complement"
        chain.is_finite = view.test("finite", *chain.verbs) or view.test("imperative", *chain.verbs)
        # A passive's subject is often its object too, by a secondary edge.
        is_both = not set(chain.beside("subject")).isdisjoint(chain.beside("object"))
        chain.is_passive = is_both or view.test("passive", *chain.verbs)
        if chain.antecedent is not None:
            for word in self._opening(chain):
                if view.test("pronoun", word):
                    self.pronouns[word] = chain.antecedent

    def _collect(self, chain: Chain) -> None:
        """The arguments that the tree gives, by its own edges and by secondary ones."""
        view, found = self.view, chain.arguments
        edges = sorted(chain.members, key=lambda edge: (edge.role != "subject", edge.is_secondary))
        for node, role, _ in edges:
            if role == "agent":
                node, role = (self._noun(node), role) if chain.is_passive else (node, "modifier")
            if role in ROLES and (role != "subject" or chain.find(role) is None):
                found.setdefault(self._resolved(node), role)
            if role == "complement" and view.test("raising", node):
                for inner in view.edges[node]:
                    if inner.role == "subject" and not inner.is_secondary:
                        found.setdefault(self._resolved(inner.node), "object")
        if view.roles[chain.path[-1]] == "predicative":
            found[self._resolved(chain.path[-1])] = "complement"
        objects = [node for node in found if found[node] == "object"]
        if len(objects) > 1:  # The one right after the verb is indirect.
            first = min(objects, key=lambda node: view.head_words[node] < chain.predicate)
            found[first] = "indirect_object"

    def _fill_gap(self, chain: Chain) -> None:
        """Place an antecedent or a fronted phrase, as in "the firm she hopes to buy"."""
        view, filler = self.view, self._filler(chain)
        if filler is None:
            return
        is_adverbial = view.test("adverbial_gap", filler)
        filler = self._resolved(filler)
        is_infinitive = view.test("infinitive", *chain.verbs) and not chain.is_finite
        if chain.find("subject") is None and not is_infinitive:
            chain.arguments[filler] = "subject"
            return
        lowest = chain
        while not is_adverbial and (inner := self.owners.get(lowest.find("complement") or -1)):
            if inner is lowest or inner.kind != "complement":
                break
            lowest = inner
        has_room = lowest.find("object") is None and not lowest.is_passive
        has_room &= view.roles[lowest.path[-1]] != "predicative"
        if is_adverbial or view.test("stranded", *lowest.beside()):
            lowest.arguments[filler] = "modifier"
        elif lowest.is_finite and lowest.find("subject") is None:
            lowest.arguments[filler] = "subject"
        elif has_room and not (is_infinitive and view.test("ordinal", filler)):
            lowest.arguments[filler] = "object"
        elif is_infinitive and chain.find("subject") is None:
            chain.arguments[filler] = "subject"
        else:
            chain.arguments[filler] = "modifier"

    def _filler(self, chain: Chain) -> int | None:
        """What the clause has a gap for, unless the tree says where that belongs."""
        view, top = self.view, chain.path[0]
        filler = next(iter(chain.beside("filler")), None)
        if filler is None and chain.antecedent is not None:
            filler = None if view.test("wh_word", *self._opening(chain)) else chain.antecedent
        if filler is None or self._resolved(filler) in chain.arguments:
            return None
        parents = view.secondary_parents.get(filler, ())
        return None if any(view.holds(top, parent) for parent in parents) else filler

    def _borrow_subject(self, chain: Chain) -> None:
        """That of the conjunct before it, or by control, as in "She told him to go"."""
        view, top = self.view, chain.path[0]
        if chain.find("subject") is not None or view.test("imperative", *chain.verbs):
            return
        governor, role = self._place(top)
        subject = None
        if chain.previous and chain.previous.is_finite == chain.is_finite:
            subject = chain.previous.find("subject")
        elif governor and not chain.is_finite and not view.test("uncontrolled", top):
            if role == "complement" and not view.test("subject_control", governor.predicate):
                subject = governor.find("object", "indirect_object", "subject")
            elif role in ("complement", "modifier", "object"):
                subject = governor.find("subject")
            if subject is not None and view.test("placeholder", subject):
                subject = None
        if subject is None and chain.is_passive:
            subject = chain.find("object")
        if subject is not None:
            chain.arguments[subject] = "subject"

    def _opening(self, chain: Chain) -> list[int]:
        """The first words, where a relative pronoun stands: "some of which"."""
        view = self.view
        words = [
            word for word in view.words(*chain.beside(), chain.path[-1]) if not view.marks[word]
        ]
        return [word for word in words[:4] if word < chain.predicate]

    def _resolved(self, node: int) -> int:
        """A relative pronoun gives way to its antecedent."""
        is_word = self.view.sizes[node] == 1
        return self.pronouns.get(self.view.head_words[node], node) if is_word else node

    def _noun(self, phrase: int) -> int:
        """The phrase without its preposition and relative clauses, where that is a node."""
        core = self.view.core(phrase)
        return core[0] if len(core) == 1 else phrase
