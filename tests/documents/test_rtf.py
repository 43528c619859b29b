import io

import pytest
from PIL import Image

from assay.documents.formats.office.rtf import read_rtf
from support.files import saved
from support.office import Seen

START = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial Cyr;}"
    r"{\f2\fcharset128 Mincho;}{\f3\fcharset2 Wingdings;}}"
    r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}{\info{\title Old}}{\*\generator Pad;}"
)
PNG = saved(Image.new("L", (40, 20)))


def seen(body, end="}"):
    return Seen((START + body + end).encode("latin-1"), read_rtf)


def shape(properties, text=""):
    stated = "".join(rf"{{\sp{{\sn {name}}}{{\sv {value}}}}}" for name, value in properties.items())
    return rf"{{\shp{{\*\shpinst\shptop0\shpbottom400\shpwr3{stated}{{\shptxt {text}}}}}{{\shprslt {text}}}}}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Caf\\'e9 \\{a\\}\r\n\\\\ \\'805\\par b\\tab c\\line d\\_1", "Café {a}\\ €5\nb\tc\nd-1"),
        (r"{\f1\'c8\'f2\'ee\'e3\'ee} \'e9", "Итого é"),
        (r"\f2\'8d\'87\'8c\'76\'95\\", "合計表"),
        (r"\u8364?5 {\uc2\u21512\'8d\'87}\u-10179?\uc0\u-8704 !", "€5 合😀!"),
        (r"{\upr{?}{\*\ud{\u8364?}}}", "€"),
        (r"1{\v 9}2\v 9\v0 3\v 9\plain 4", "1234"),
        (r"1{\cf1 9}2{\fs2 9}", "1 2"),
        (r"{\cf1\highlight2 8}{\cf1\chcbpat2 9}{\cf2\highlight2 7}", "89"),
        (r"\fs48 34\fs20 95 each", "34^95 each"),
        (r"\cbpat2\cf1 8\par\pard 9", "8"),
        (r"{\strike 3}{\strike 0}{\strike0 40}{\striked1 5}", "~~30~~40~~5~~"),
        (r"{\deleted 910}{\revised 640}", "640"),
        (r"34{\super 95} 480{\up6 2}", "34^95 480^2"),
        (r"{\f3\'fe}Yes", "☒Yes"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt Pay}}', "Pay"),
        (r'{\field{\*\fldinst SYMBOL 168 \\f "Wingdings"}{\fldrslt}}', "☐"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}", "☒"),
        (r"{\field{\*\fldinst {\*\formfield{\fftype2\ffres1{\*\ffl Cash}{\*\ffl Card}}}}{\fldrslt}}", "Card"),
        (r"{\listtext\pard\plain 7.2\tab}\ls1 Rent\par{\pntext\f3\'a7\tab}Tea\par", "7.2\tRent\n•\tTea"),
        (r"{\listtext 1.\tab}{\deleted Old\par}New", "New"),
        (r"{\header Acme}{\headerf Off}{\footer End}Body", "Acme\n\nBody\n\nEnd"),
        (r"\titlepg{\headerf First}Body", "First\n\nBody"),
        (r"480{\super\chftn}{\footnote{\super\chftn} Net}{\*\annotation 9}", "480[1]\n\n[1] Net"),
        (shape({"fillColor": 8388608}, r"\cf1 9"), "9"),
        (shape({}, r"8\cf1 9"), "8"),
        (shape({"fHidden": 1}, "9"), ""),
    ],
)
def test_text_reads_as_it_is_shown(body, text):
    shown = seen(body)
    assert (shown.text, shown.unread) == (text, [])


def test_text_is_in_the_documents_code_page_where_its_font_names_none():
    assert Seen(rb"{\rtf1\ansi\ansicpg1251 \'c4\'e0}", read_rtf).text == "Да"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\trowd\cellx1\cellx2\cellx3\intbl a\par b\cell\cell c\cell\row\pard End", "a b\t\tc\nEnd"),
        (
            r"\trowd\cellx2\cellx3 a\cell b\cell\row\trowd\cellx1\cellx2\cellx3 c\cell d\cell e\cell\row",
            "a\t\tb\nc\td\te",
        ),
        (r"\intbl\cf1 a\cell b\cell{\trowd\clcbpat2\cellx1\cellx2\row}", "a"),
        (
            r"\trowd\clvmgf\cellx1\cellx2 Acme\cell a\cell\row\trowd\clvmrg\cellx1\cellx2\cell b\cell\row",
            "Acme\ta\nAcme\tb",
        ),
        (r"\trowd\cellx1\cellx2{\deleted a\cell b\cell}\row c\cell d\cell\row", "c\td"),
        (
            r"\intbl Left\cell\itap2 a\nestcell b\nestcell{\*\nesttableprops\trowd\cellx1\cellx2\nestrow}"
            r"{\nonesttables\par}\itap1\cell\trowd\cellx5\cellx9\row",
            "Left\na\tb",
        ),
    ],
)
def test_a_table_keeps_its_rows(body, text):
    assert seen(body).text == text


def test_a_picture_is_given_once_if_it_is_shown():
    picture = rf"{{\pict\pngblip {PNG.hex()}}}"
    other = saved(Image.new("L", (20, 40)))
    binary = rf"{{\pict\pngblip\bin{len(other)} {other.decode('latin-1')}}}"
    shown = seen(rf"{{\nonshppict{binary}}}{{\v{binary}}}{{\*\shppict{picture}}}{picture}{binary}a")
    assert (shown.text, [each.file.content for each in shown.attachments]) == ("a", [PNG, other])


def test_what_is_cropped_off_a_picture_is_not_read():
    (cropped,) = seen(rf"{{\pict\picwgoal400\pichgoal200\piccropr100\pngblip {PNG.hex()}}}").attachments
    assert Image.open(io.BytesIO(cropped.file.content)).size == (30, 20)


@pytest.mark.parametrize(
    ("body", "end", "reason"),
    [
        ("Total 5", "", "cut short"),
        (r"Total} 5\par", "}", "cut short"),
        (r"\ls1 Rent\par", "}", "can't work out"),
        (r"{\mmath{\*\moMath 1}}", "}", "equation"),
        ("900" + shape({"shapeType": 1}), "}", "may cover"),
    ],
)
def test_what_may_be_missing_is_named(body, end, reason):
    assert reason in seen(body, end).unread[0].reason


def test_outlooks_html_reads_as_the_page_that_it_wraps():
    body = (
        r"\fromhtml1{\*\htmltag64 <p>}\htmlrtf{\b\htmlrtf0 Caf\'e9"
        r"{\*\htmltag84 &nbsp;}\htmlrtf\'a0\htmlrtf0 1<2"
        r'\htmlrtf\par}\htmlrtf0{\*\htmltag148 <span style="display:none">}900{\*\htmltag156 </span></p>}'
        r"{\*\mhtmltag84 <p>Copy</p>}{\*\htmltag96 <table><tr><td>}a{\*\htmltag96 <td>}b"
    )
    assert seen(body).text.replace("\xa0", " ") == "Café 1<2\na\tb"


def test_a_black_highlighter_hides_text_of_automatic_colour_and_black_shading_does_not():
    content = rb"{\rtf1{\colortbl;\red0\green0\blue0;}{\highlight1 7}{\chcbpat1 9}}"
    assert Seen(content, read_rtf).text == "9"
