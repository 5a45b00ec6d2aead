#!/usr/bin/env python3
"""Holds the public API to its listing, `api/rust.txt`. With --add, lists the new entries.

The API is read from the pages of `cargo doc`. Rustdoc's JSON, and the tools built on it, do not
follow re-exports into other crates, and nearly all of the API is such re-exports.
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LISTING = Path(__file__).with_name("rust.txt")
USAGE = "usage: check.py [--add] target/doc/star_machine"
# Other crates' types, whose own API is not ours to keep.
FOREIGN = {"Complex"}
AUTO_TRAITS = re.compile(r"impl.* (Send|Sync) for ")
# Rustdoc leaves the brackets of some bounds unescaped, as in `Iterator<Item = u8>`.
TAG = re.compile(r"</?(a|span|div|code|details|wbr)\b[^>]*>")
COMPILERS_OWN = "StructuralPartialEq"
# The heading of an `impl`, or of a member, a field or a variant.
HEADING = re.compile(
    r'<section id="[^"]*" class="(?P<kind>[^"]*)">(?:(?!<section).)*?<h\d class="code-header">(?P<code>.*?)</h\d>'
    r'|<span id="(?:structfield|variant\.(?P<variant>\w+)\.field)\.[^"]*"[^>]*>.*?<code>(?P<field>.*?)</code>'
    r'|<h2 id="(?P<part>[^"]*)" class="section-header">',
    re.S,
)


def plain(code: str) -> str:
    """The text of a signature, on one line."""
    code = re.sub(r"<summary.*?</summary>|<a href=\"#\" class=\"tooltip\".*?</a>", "", code, flags=re.S)
    text = html.unescape(TAG.sub("", code.replace('<div class="where">', " ")))
    text = re.sub(r"\s+", " ", text).strip().removesuffix(",")
    return text.replace("( ", "(").replace(", )", ")").replace("pub ", "")


def entries_of(page: str) -> Iterator[str]:
    """An item's declaration, and all that a program may rely on in it."""
    declaration = re.search(r'<pre class="rust item-decl">(.*?)</pre>', page, re.S)
    if not declaration:
        return  # A redirection from a private path.
    head = plain(declaration[1])
    is_trait = head.removeprefix("unsafe ").startswith("trait ")
    # What may grow is listed member by member. What may not, or must be implemented, is one entry.
    may_grow = "#[non_exhaustive]" in head or "/* private fields */" in head or is_trait
    yield head.split("{")[0].rstrip(", ") if may_grow else head
    if is_trait:
        yield "requires " + ", ".join(re.findall(r'id="tymethod\.(\w+)"', page) or ["no method"])

    part, within = "", ""
    for found in HEADING.finditer(page):
        if found["part"]:
            part, within = found["part"], ""
        elif part == "blanket-implementations" or part.startswith("deref-methods"):
            continue
        elif found["field"]:
            yield (f"{found['variant']}." if found["variant"] else "") + plain(found["field"])
        elif found["kind"] == "impl":
            within = plain(found["code"])
            is_promise = AUTO_TRAITS.match(within) if part.startswith("synthetic") else part != "implementations"
            if is_promise and COMPILERS_OWN not in within:
                yield within
        elif "trait-impl" not in found["kind"] or "associatedtype" in found["kind"]:
            is_placed = "<" in within or "trait-impl" in found["kind"]
            yield plain(found["code"]) + (f"  in {within}" if is_placed else "")


def api(docs: Path) -> set[str]:
    entries: set[str] = set()
    for page in docs.rglob("*.*.html"):
        path = "::".join([*page.relative_to(docs).parts[:-1], page.name.split(".")[1]])
        found = list(entries_of(page.read_text(encoding="utf-8")))
        is_alias = path.startswith("prelude::") or page.name.startswith("type.")
        is_short = is_alias or path.split("::")[-1] in FOREIGN
        entries.update(f"{path}: {entry}" for entry in (found[:1] if is_short else found))
    return entries


def main() -> str | None:
    arguments = [argument for argument in sys.argv[1:] if argument != "--add"]
    if len(arguments) != 1 or not (Path(arguments[0]) / "index.html").is_file():
        return USAGE
    listed, found = set(LISTING.read_text(encoding="utf-8").splitlines()), api(Path(arguments[0]))
    if "--add" in sys.argv:
        listed |= found
        LISTING.write_text("".join(f"{entry}\n" for entry in sorted(listed)), encoding="utf-8")
    faults = [f"gone or changed, which breaks programs: {entry}" for entry in sorted(listed - found)]
    faults += [f"new, so list it with --add: {entry}" for entry in sorted(found - listed)]
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main())
