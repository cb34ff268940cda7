from plainsay.highlight import Highlight, highlight


def test_highlighting_keeps_text_as_text():
    page = highlight("<b> a&b </b>", [Highlight(4, 7, "<img>", "noun", True)], style=False)
    assert '&lt;b&gt; <mark class="unsure" tabindex="0">a&amp;b<' in page
    assert "&lt;img&gt;" in page and "<b>" not in page
