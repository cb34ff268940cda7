"""In each sample, YES is prose to edit, READ is marked but left, and NO is neither."""

import re

import pytest

from plainsay import Edit, Explanation, InputError, Metaphor
from plainsay.formats.reading import parse_document

SAMPLES = {
    "a.md": """---
title: NO
---
# Café READ

## YES {#fixed}

- They *YES*
  again, `NO`, [NO](http://x/NO) &amp; ![NO](a.png) www.x.org/NO [[NO]] {{ NO }} [@NO] YES[^1]

> READ

> [!NOTE]
> YES

```
NO
```

| a | b |
|---|---|
| YES | <code>NO</code> |

!!! note "READ"
    YES

    YES

        NO

```{warning}
:class: NO
YES {ref}`NO`
```

:::tip
YES
:::

<details>
<summary>YES</summary>
YES <span hidden>NO</span>
</details>

The <title> tag YES.

[^1]: YES
""",
    "a.mdx": """import Tabs from '@theme/NO';
export const a = {
  b: "NO",

  c: 1 };

<Tabs label="NO > b" x={{a: "}"}}
  y={() => <b>NO</b>}>
  <Tab value="NO">
    It's YES {props.NO} and `a{NO`.

    ```js
    NO {
    ```
  </Tab>
</Tabs>

{/* NO */}
A <Hi c="NO">YES</Hi> a < b <code>NO</code> YES.
""",
    "a.rst": """:author: NO

Café READ
=========

Some *YES* ``NO`` :ref:`NO <x>` `NO`_ `NO <http://b>`_ NO_ [1]_ |NO| YES
and \\* YES::

    NO

She wrote:

    READ

.. note:: YES
   and YES.

   - YES

   .. code-block:: python

      x.NO

.. versionadded:: NO
   YES

.. py:function:: f(NO)
   :module: NO

   :param x: YES

.. figure:: NO.png

   YES

.. epigraph::

   READ

.. a comment NO

.. [1] YES

| YES
|   YES

+--------+------+
| a READ | b    |
| more   | READ |
+--------+------+

>>> NO
""",
    "a.tex": r"""\documentclass{article}
\newcommand{\be}{\begin{equation}} \def\x#1{NO}
\title{YES}
\begin{document}
\section*[NO]{YES}\label{NO}
Caf\'e \emph{YES} 5\%~\cite[NO]{NO} and % NO
  YES\footnote{YES.} in \ref{NO}, $a_{NO}$ \verb|%NO| \url{http://x/%NO} \href{NO}{NO} YES.
\begin{quote}READ\end{quote}
\begin{verbatim}
NO { %
\end{verbatim}
\begin{itemize}[NO]
\item YES \\[2pt] {\bf YES} \textcolor{NO}{YES} \unknown{NO}
\end{itemize}
\[ NO \] \begin{align} NO \end{align} YES
\end{document}
NO
""",
    "a.html": """<!doctype html><title>NO</title><style>p{NO}</style>
<nav>NO</nav><main><h1 id=NO>😀 YES</h1><p title="NO">It <b>YES</b>
  &amp; <a href=NO>READ</a> <code>NO</code> {{ NO }}<!-- NO --><script>a<NO</script>
<p hidden>NO<p>YES<blockquote>READ</blockquote><ul><li style="display: none">NO<li>YES</ul>
""",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>YES</i>\nif a<b YES c>d\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n2\n\nYES\n",
    "a.vtt": "WEBVTT NO\n\nNOTE NO\nNO\n\nNO\n00:01.000 --> 00:02.000 region:NO\n<v NO>YES &amp;\n"
    "\n0:00:03,5 --> 0:00:04,5\n \nYES",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", SAMPLES)
def test_only_prose_is_marked_and_edited(name, newline, open_as):
    source = SAMPLES[name].replace("\n", newline)
    document = open_as(name, source)
    found = [Edit(*each.span(), "new") for each in re.finditer("YES|READ|NO", document.text)]
    marked = [document.text[each.start : each.end] for each in found if document.is_prose(each)]
    assert sorted(marked) == sorted(re.findall("YES|READ", source))
    assert document.rewrite(found).decode() == source.replace("YES", "new")
    for each in found:
        line, column = document.source_map.position(each.start)
        word = document.text[each.start : each.end]
        assert not document.is_prose(each) or source.splitlines()[line - 1][
            column - 1 :
        ].startswith(word)


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        ("a.md", "# Head\nOne  \ntwo\n\n- a\n- b", "Head\n\nOne\ntwo\n\na\n\nb"),
        ("a.html", "<h2>Head</h2>One<br>two\n three<br><br>x", "Head\n\nOne\ntwo three\n\nx"),
        ("a.html", "<p style='white-space:pre-line'>One\ntwo", "One\ntwo"),
        ("a.html", "It sank<sup>12</sup> by 4 m<sup>2</sup>", "It sank[12] by 4 m²"),
        ("a.html", "", ""),
        ("a.rst", "Head\n====\nIt\nwraps\n\n| One\n| two", "Head\n\nIt wraps\n\nOne\ntwo"),
        ("a.tex", "\\section{Head}One\\\\two\nthree", "Head\n\nOne\ntwo three"),
        ("a.tex", "It\\footnote{See.} ``sank''---na\\\"ive", "It “sank”—naïve\n\nSee."),
    ],
)
def test_text_is_as_a_reader_sees_it(name, source, text):
    assert parse_document(name, source).text == text


@pytest.mark.parametrize(
    ("name", "source", "named"),
    [
        ("a.html", "<nav>Menu</nav><p hidden>Text", "elements (<nav>); hidden text"),
        ("a.rst", ".. custom::\n\n   Text\n\n.. include:: b.rst", "directives (custom, include)"),
        ("a.tex", "\\input{two}", "included files (two)"),
        ("a.tex", "\\todo{say much more}", "the arguments of unknown commands (\\todo)"),
        ("a.mdx", "One\n\nTwo {three\n\nFour", "all that follows the unclosed { on line 3"),
    ],
)
def test_what_is_left_out_is_named(name, source, named):
    assert parse_document(name, source).notice == f"{name}: left out {named}."


def test_rst_reads_no_other_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("Elsewhere")
    assert parse_document("a.rst", f".. include:: {other}\n\n#. .. include:: {other}").text == ""


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.tex", r"It is a \emph{maze}."),
        ("a.html", "It is a <b>maze</b>."),
        ("a.rst", "It is a *maze*."),
        ("a.md", "It is a *maze*."),
    ],
)
def test_an_edit_never_unbalances_markup(name, source, edits_of):
    document = parse_document(name, source)
    assert document.rewrite(edits_of(document, "a maze", "confusing")).decode() == source
    assert document.rewrite(edits_of(document, "maze", "")).decode() == source
    repaired = document.rewrite(edits_of(document, "a maze", "an ordeal")).decode()
    assert repaired == source.replace(" a ", " an ").replace("maze", "ordeal")


@pytest.mark.parametrize("name", ["a.html", "a.rst", "a.tex", "a.md"])
def test_an_edit_may_cross_a_wrapped_line(name):
    document = parse_document(name, "They cut\ncorners here.")
    assert document.rewrite([Edit(5, 16, "skimped")]) == b"They skimped here."


def test_edits_of_one_metaphor_stand_or_fall_together():
    document = parse_document("a.md", "He brushed it [aside](x). It soared. `soared`")
    spans = [(3, 19), (24, 30), (32, 38)]
    metaphors = tuple(Metaphor(a, b, document.text[a:b], 1, 0, "verb") for a, b in spans)
    edits = (Edit(3, 10, "ignored"), Edit(13, 19, ""), Edit(24, 30, "rose"), Edit(32, 38, "rose"))
    narrowed = document.narrow(Explanation(document.text, metaphors, "", edits))
    assert narrowed.rewritten == "He brushed it aside. It rose. soared"
    assert narrowed.metaphors == (metaphors[1],)


def cues(*texts):
    timed = (f"00:0{at}.000 --> 00:0{at + 1}.000\n{text}\n" for at, text in enumerate(texts))
    return "\n".join(["WEBVTT\n", *timed])


@pytest.mark.parametrize(
    ("texts", "spoken"),
    [
        (
            ["the ship<c> sank</c>", "the ship sank", "the ship sank\nat noon"],
            "the ship sank at noon",
        ),
        (["one\ntwo", "two\nthree", "three\nfour"], "one two three four"),
        (["the", "the ship", "the <b>ship</b> sank"], "the ship sank"),
        (["No.", "No.", "No. Never."], "No. No. No. Never."),
    ],
)
def test_rolling_captions_are_read_once(texts, spoken):
    assert " ".join(parse_document("a.vtt", cues(*texts)).text.split()) == spoken


def test_subtitles_keep_each_edit_within_its_cue():
    document = parse_document("a.vtt", cues("it hit", "the roof"))
    assert not document.can_apply(Edit(3, 15, "rose"))
    assert document.rewrite([Edit(3, 6, "<a>\n\nb")]).decode() == cues("it &lt;a&gt; b", "the roof")


@pytest.mark.parametrize(
    ("source", "cause"), [("Just prose.", "no timings"), ("1\n00:01 --> soon\nHi", "line 2")]
)
def test_broken_subtitles_are_refused_with_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        parse_document("a.srt", source)


@pytest.mark.parametrize("edits", [[Edit(0, 3, "a"), Edit(2, 4, "b")], [Edit(3, 99, "a")]])
def test_impossible_edits_are_refused(edits):
    with pytest.raises(InputError, match="overlaps"):
        parse_document("a.txt", "some text").rewrite(edits)
