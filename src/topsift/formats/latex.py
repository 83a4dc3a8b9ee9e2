"""The little LaTeX that bibliographies hold: accents, symbols, escapes and braces.

Databases write a bare % or $ where they mean just that, so both stay text.
"""

from __future__ import annotations

import re
import unicodedata

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_SYMBOLS = dict(
    pair.split("=", 1)
    for pair in r"""ss=ß o=ø O=Ø l=ł L=Ł ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å i=ı j=ȷ dh=ð DH=Ð th=þ dj=đ
    DJ=Đ backslash=\ asciitilde=~ asciicircum=^ braceleft={ braceright=} underscore=_ less=<
    greater=> bar=| endash=– emdash=— quoteleft=‘ quoteright=’ quotesingle=' quotedbl="
    quotedblleft=“ quotedblright=” registered=® trademark=™ copyright=© degree=° circ=° pm=± times=×
    leq=≤ le=≤ geq=≥ ge=≥ approx=≈ sim=∼ neq=≠ cdot=· ldots=… dots=… ellipsis=… infty=∞
    rightarrow=→ to=→ dollar=$ percent=% euro=€ pounds=£ sterling=£ bullet=• periodcentered=·
    S=§ prime=′ lambda=λ Lambda=Λ LaTeX=LaTeX TeX=TeX""".split()  # noqa: SIM905
)
_STYLES = re.compile(
    r"(?:text|math)(?:it|bf|rm|sc|sf|tt|up|sl|cal|bb|normal|su(?:per|b)script)?"
    r"|emph?|it|bf|rm|sc|sf|tt|url|mbox|ensuremath|underline|relax|protect|mkbib\w+"
)
# Each branch starts with a fixed character, which lets the search skip ahead.
_TOKEN = re.compile(
    r"""\\(?:([`'^~=."])|([urHvdckb])(?![A-Za-z]) ?)(?:\{\\?([A-Za-z])\}|\\?([A-Za-z]))"""
    r"|\\([A-Za-z]+)( ?)|\\(.)|\{|\}|~(?<=\w\.~)(?=[A-Z])",
    re.DOTALL,
)
_MATH = re.compile(r"(?<!\\)\$(?=[\\^_{])([^$]{1,200})\$")
_SCRIPT = re.compile(r"(?<!\\)[_^]")
# A hyphen or a quote is special only after another, as LaTeX joins the two.
_SPECIAL = re.compile(r"[-`'\\{}&%$#_~^](?<![^-`'][-`'])(?<!^[-`'])")
_ESCAPES = {
    "\\": r"{\textbackslash}", "~": r"{\textasciitilde}", "^": r"{\textasciicircum}",
    "{": r"{\textbraceleft}", "}": r"{\textbraceright}", "-": "{-}", "`": "{`}", "'": "{'}",
}  # fmt: skip


def decode(text: str) -> str:
    if "$" in text:
        text = _MATH.sub(lambda math: "{" + _SCRIPT.sub("", math[1]) + "}", text)
    if "`" in text and "``" in text:  # one character is found far more quickly than two
        text = text.replace("``", '"').replace("''", '"')
    if "\\" in text or "~" in text:
        return _TOKEN.sub(_replace, text)
    return text.replace("{", "").replace("}", "")


def _replace(token: re.Match[str]) -> str:
    mark, named_mark, braced, letter, command, space, symbol = token.groups()
    if mark or named_mark:
        return unicodedata.normalize("NFC", (braced or letter) + _ACCENTS[mark or named_mark])
    if symbol:
        return " " if symbol in "\\,; " else "" if symbol in "-/" else symbol
    if not command:
        return " " if token[0] == "~" else ""
    if _STYLES.fullmatch(command):
        return ""
    name = command.removeprefix("text")
    found = _SYMBOLS.get(name) or _greek(name.removeprefix("var"))
    if found is None:
        return token[0]
    # After a letter such as \o, the space only ends the command.
    return found if len(name) < 3 and found.isalpha() and name in _SYMBOLS else found + space


def _greek(name: str) -> str | None:
    try:
        case = "CAPITAL" if name[:1].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")
    except KeyError:
        return None


def encode(text: str) -> str:
    """Text that LaTeX prints as it is, with balanced braces."""
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0]) or "\\" + match[0], text)
