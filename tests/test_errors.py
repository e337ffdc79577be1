"""How a message names its place and its parameters, in a call and in a command."""

import pickle

import click
import numpy as np
import pytest

import seqentropy as se
from seqentropy.cli.command import subcommand
from seqentropy.errors import errors_in_file, require_whole, warn


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (se.InputError("a is empty."), "a: a is empty."),
        (se.InputError("bad.", line=7), "a, line 7: bad."),
        (se.InputError("bad.", file="inner"), "inner: bad."),
        (se.OptionError("bad."), "bad."),
    ],
)
def test_an_error_about_data_names_one_file_even_after_travelling(error, text):
    with pytest.raises(se.InputError) as caught, errors_in_file("a"):
        raise error
    assert str(pickle.loads(pickle.dumps(caught.value))) == text


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(se.InputWarning, match="a.fa: odd") as caught:
        warn("odd.", file="a.fa")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("in_a_call", "in_a_command"),
    [
        ("`min_depth`", "--min-depth"),
        ("`min_depth=3`", "--min-depth 3"),
        ("`name='two words'`", "--name 'two words'"),
        ("`pool=True`", "--pool"),
        ("`axis=1`", "`axis=1`"),
    ],
)
def test_a_command_spells_keywords_as_its_options(in_a_call, in_a_command):
    @subcommand()
    @click.option("-d", "--min-depth")
    @click.option("--name")
    @click.option("--pool", is_flag=True)
    def command() -> tuple:
        raise se.InputError(f"Use {in_a_call}.")

    with pytest.raises(click.ClickException) as caught:
        command.main([], standalone_mode=False)
    assert caught.value.message == f"Use {in_a_command}."


def test_a_small_numpy_integer_cannot_overflow():
    assert 4 ** require_whole("k", np.int8(5), 1, 31) == 1024
