"""The manual's commands parse, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer.main

from kinetrace.app.cli import COMMAND_NAMES, app
from kinetrace.app.cli.arguments import with_command

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted(page for folder in (".", "docs", "assets") for page in (ROOT / folder).glob("*.md"))
COMMANDS = typer.main.get_command(app).commands


def found(pattern):
    """Each match in the manual, as its page and its text."""
    return [
        pytest.param(page, text, id=f"{page.name}: {text}")
        for page in PAGES
        for text in dict.fromkeys(re.findall(pattern, page.read_text("utf-8"), re.MULTILINE))
    ]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(("page", "line"), found(r"^ {4}(kinetrace\b.*)"))
def test_a_command_to_type_parses(page, line):
    name, *arguments = with_command(shlex.split(line, comments=True)[1:], COMMAND_NAMES)
    with COMMANDS[name].make_context(name, arguments) as context:  # It raises at a mistake
        assert not context.args


@pytest.mark.parametrize(("page", "words"), found(r"`(kinetrace [a-z][^`]*)`"))
def test_a_command_in_the_text_has_the_options_that_it_is_given(page, words):
    name, *_ = with_command(words.split()[1:], COMMAND_NAMES)
    options = {flag for each in COMMANDS[name].params for flag in each.opts + each.secondary_opts}
    assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", words)) <= options


@pytest.mark.parametrize(("page", "link"), found(r"\]\((?!https:)([^)]+)\)"))
def test_a_link_leads_to_a_file_and_its_heading(page, link):
    name, _, anchor = link.partition("#")
    destination = page.parent / name if name else page
    assert destination.exists()
    assert not anchor or anchor in anchors(destination)
