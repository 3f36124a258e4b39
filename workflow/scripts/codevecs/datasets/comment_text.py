"""Take a comment's first sentence out of its markers, its Javadoc tags and its HTML."""

import html
import re

_BLOCK_COMMENT = re.compile(r"/\*[*!]?(?P<text>.*?)(?:\*/)?", re.DOTALL)
_DOCSTRING = re.compile(r"""[rRuU]?(?P<quotes>"{3}|'{3})(?P<text>.*?)(?P=quotes)?""", re.DOTALL)
_LINE_MARKER = re.compile(r"^[^\S\n]*(?://+!?|#+(?=\s))", re.MULTILINE)
_MARGIN = re.compile(r"^[^\S\n]*\*+", re.MULTILINE)
_OPENING_PARAGRAPH = re.compile(r"^\s*<p>", re.IGNORECASE)
_BLOCK_TAG_OR_PARAGRAPH = re.compile(r"^[^\S\n]*(?:@|:(?:param|returns?|raises)\b)|<p>", re.IGNORECASE | re.MULTILINE)
# Such as `{@link Set#add(Object) the label}`.
_LABELLED_LINK = re.compile(r"\{@link(?:plain)?\s+[^\s(}]*(?:\([^)]*\))?\s+(?P<label>[^}]+)\}")
# Such as `{@code List<T>}` or `{@link #size}`.
_INLINE_TAG = re.compile(r"\{@\w+\s*#?(?P<text>[^}]*)\}")

_ELEMENTS = (
    "a|abbr|b|big|blockquote|body|br|caption|center|cite|code|dd|del|dfn|div|dl|dt|em|font|h[1-6]|hr|html|i|img|kbd|li|"
    "ol|p|pre|s|samp|small|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul|var"
)
# Only an element of HTML is a tag, and its attributes have values. So `List<T>` and `a <b and c> d` are text.
_HTML_TAG = re.compile(rf"</?(?:{_ELEMENTS})(?:\s+[\w-]+\s*=[^<>]*|\s*/?)>|<!--[^<>]*-->", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=\.)\s")
_WORD_OR_MARK = re.compile(r"\w+|[^\w\s]")


def description(comment: str) -> str:
    """The text before the first block tag or paragraph, with each inline tag replaced by what it shows."""
    text = _OPENING_PARAGRAPH.sub("", _without_markers(comment.strip()))
    text = _BLOCK_TAG_OR_PARAGRAPH.split(text, maxsplit=1)[0]
    if "{@inheritDoc}" in text:
        return ""
    text = _LABELLED_LINK.sub(r"\g<label>", text)
    # The `<B>` of `{@code List<B>}` is code. It is escaped, so that it is not taken for HTML and removed.
    return _INLINE_TAG.sub(lambda tag: tag["text"].replace("<", "&lt;"), text)


def _without_markers(comment: str) -> str:
    if docstring := _DOCSTRING.fullmatch(comment):
        return docstring["text"]
    if _LINE_MARKER.match(comment):
        return _LINE_MARKER.sub("", comment)
    block = _BLOCK_COMMENT.fullmatch(comment)
    return _MARGIN.sub("", block["text"] if block else comment)


def first_sentence(comment: str) -> list[str]:
    """The lower-cased words and punctuation marks of a comment's first sentence, without HTML."""
    text = html.unescape(_HTML_TAG.sub(" ", comment)).strip()
    sentence = _SENTENCE_END.split(text, maxsplit=1)[0]
    return _WORD_OR_MARK.findall(sentence.lower())
