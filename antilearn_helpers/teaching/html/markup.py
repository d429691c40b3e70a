"""Markdown, maths and code as HTML that needs no script and no network.

Whatever a student or a TA typed stays text: tags are escaped, and no picture is fetched.
"""

import html
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, unquote
from xml.etree.ElementTree import tostring

import pygments
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

MAX_TYPESET = 20_000
"""Characters in a cell. A longer one is shown whole, as plain text."""
MAX_FORMULA = 2_000

_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_NOT_MATHS = {"href", "style", "class"}
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PYTHON = PythonLexer()
_COLOURS = HtmlFormatter(nowrap=True, style="xcode")

CODE_STYLE = Markup("\n".join(_COLOURS.get_token_style_defs(".code")))

Attachments = Mapping[str, Mapping[str, str]]


def markdown(text: str, attachments: Attachments | None = None, *, trusted: bool = False) -> Markup:
    """Typeset ``text``. Only the course's own cells are ``trusted`` to hold HTML.

    >>> markdown("*x* <b>")
    Markup('<p><em>x</em> &lt;b&gt;</p>\\n')
    """
    if len(text) > MAX_TYPESET:
        return plain(text)
    pictures = tuple((name, picture(bundle)) for name, bundle in (attachments or {}).items())
    return _typeset(text, pictures, trusted)


def comment(text: str) -> Markup:
    """A marker's comment, in which the end of a line is a line break, as it was in the box."""
    if len(text) > MAX_TYPESET:
        return plain(text)
    return Markup(_parser(False, breaks=True).render(text, {"pictures": {}}))


@lru_cache(maxsize=512)
def phrase(text: str) -> Markup:
    """Typeset one line, such as a hint, without a paragraph around it."""
    return Markup(_parser(False).renderInline(text, {"pictures": {}}))


@lru_cache(maxsize=512)
def code(source: str) -> Markup:
    """Python, in colour."""
    if len(source) > MAX_TYPESET:
        return plain(source)
    return Markup(f'<pre class="code">{pygments.highlight(source, _PYTHON, _COLOURS)}</pre>')


def plain(text: str | list[str]) -> Markup:
    """Text exactly as it was printed. A notebook may keep it as a list of lines."""
    return Markup("<pre>{}</pre>").format(_TERMINAL_COLOUR.sub("", "".join(text)))


def picture(bundle: Mapping[str, str]) -> str | None:
    """The ``data:`` address of the picture in a notebook's MIME bundle, if it has one."""
    for kind in ("image/png", "image/jpeg"):
        if kind in bundle:
            return f"data:{kind};base64,{''.join(bundle[kind])}"
    if drawing := "".join(bundle.get("image/svg+xml", "")):
        return f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
    return None


def description(bundle: Mapping[str, str]) -> str:
    """The alt text of a cell's picture: the label that an SVG gives itself, if it has one.

    >>> description({"image/svg+xml": '<svg aria-label="x &lt; 1"/>'})
    'x < 1'
    """
    label = re.search(r' aria-label="([^"]+)"', "".join(bundle.get("image/svg+xml", "")))
    return html.unescape(label[1]) if label else "The picture that this cell drew"


@lru_cache(maxsize=512)
def _typeset(text: str, pictures: tuple[tuple[str, str | None], ...], trusted: bool) -> Markup:
    return Markup(_parser(trusted).render(text, {"pictures": dict(pictures)}))


@cache
def _parser(trusted: bool, breaks: bool = False) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": trusted, "breaks": breaks})
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_maths)
    parser.use(amsmath_plugin, renderer=lambda latex: _maths(latex, {"display_mode": True}))
    parser.add_render_rule("image", _image)
    parser.add_render_rule("link_open", _link)
    return parser


def with_latex(page: str) -> str:
    """Our own HTML with each formula as it was typed, for Jupyter, which drops MathML.

    >>> with_latex(str(phrase("$a < b$")))
    '<span class="math inline">$a &lt; b$</span>'
    """
    formula = r'(?s)<math [^>]*data-latex="([^"]*)">.*?</math>'
    return re.sub(formula, lambda found: f"${html.escape(unquote(found[1]))}$", page)


def _maths(latex: str, options: dict[str, Any]) -> str:
    as_typed = f"<code>${html.escape(latex)}$</code>"
    # A few nested macros can expand to any size.
    if len(latex) > MAX_FORMULA or _MACRO.search(latex):
        return as_typed
    try:
        tree = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        # latex2mathml's own serialiser would let the tags in \text{...} through.
        for node in tree.iter():
            node.text = html.unescape(node.text or "")
            node.attrib = {k: html.unescape(v) for k, v in node.items() if k not in _NOT_MATHS}
        tree.set("data-latex", quote(latex))
        return tostring(tree, encoding="unicode", method="html")
    except Exception:  # Its errors for faulty LaTeX have no common base.
        return as_typed


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A cell's attachment. Any other picture is named but not loaded.

    Each attachment is shown once, so that a page is no larger than its notebook.
    """
    token = tokens[index]
    address = str(token.attrs["src"])
    if data := env["pictures"].pop(unquote(address).removeprefix("attachment:"), None):
        return f'<img src="{html.escape(data)}" alt="{html.escape(token.content)}">'
    return html.escape(f"[picture: {token.content or address[:80]}]")


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A link to the web. Links to the notebook's neighbours lead nowhere from a page."""
    address = str(tokens[index].attrs["href"])
    if address.startswith(("https://", "http://")):
        return f'<a href="{html.escape(address)}" rel="noreferrer">'
    return "<a>"
