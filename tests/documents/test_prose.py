"""Both languages say the same things, and every sentence can be printed."""

import re

import pytest
from sympy import Symbol

from symsvm.documents.content import Series, Text, say
from symsvm.documents.prose import LANGUAGES, TEXTS, areas, sentences
from symsvm.documents.voice import Voice, Words


def blanks(sentence):
    return set(re.findall(r"\{(\w+)\}", re.sub("`[^`]*`", "", sentence)))


def test_the_languages_have_the_same_files():
    english, spanish = ({path.name for path in (TEXTS / language).iterdir()} for language in LANGUAGES)
    assert english == spanish


@pytest.mark.parametrize("area", sorted(areas()))
def test_the_languages_have_the_same_keys_and_blanks(area):
    english, spanish = (
        {key: blanks(text) for key, text in sentences(lang, area).items()} for lang in LANGUAGES
    )
    assert english == spanish


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_sentence_prints_with_no_markup_left(lang):
    voice = Voice(lang)
    for area in areas():
        for key, sentence in sentences(lang, area).items():
            spans = voice.spans(Text(key, dict.fromkeys(blanks(sentence), Symbol("q"))))
            words = "".join(span.text for span in spans if isinstance(span, Words) and span.style != "code")
            assert not re.search(r"[$\\{}`]", words), key
            assert re.sub(r"\$[^$]*\$|`[^`]*`", "", sentence).count("*") % 2 == 0, key


def test_the_count_chooses_singular_or_plural():
    said = [Voice("es").plain(say("solution.data.rows", count=count)) for count in (1, 2)]
    assert said == ["una fila", "2 filas"]


def test_a_series_takes_the_conjunction_of_its_language():
    assert [Voice(lang).plain(Series(["a", "b", "c"])) for lang in LANGUAGES] == ["a, b and c", "a, b y c"]


def test_a_blank_is_never_read_as_markup():
    text = "*a* $b$ {name} `c`"
    assert Voice().spans(say("solution.subtitle-for", name=text)) == [Words(f"A worked solution for {text}")]
