from spacy_disco.senter.splitting import set_starts


def sentences(doc):
    return [sentence.text.strip() for sentence in doc.sents]


def text_and_sentences(marked):
    """In `marked`, a ¦ stands before each sentence but the first."""
    return marked.replace("¦", ""), [part.strip() for part in marked.split("¦")]


def gold_doc(nlp, marked):
    parts = marked.split("¦")
    offsets = {len("".join(parts[:count])) for count in range(len(parts))}
    doc = nlp.make_doc("".join(parts))
    set_starts(doc, [token.idx in offsets for token in doc])
    return doc
