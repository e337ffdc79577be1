import importlib.util
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from Bio.Seq import Seq

import seqentropy as se
from support import AMINO_ACIDS, DATA, fasta, random_text

needs_kalign = pytest.mark.skipif(not importlib.util.find_spec("kalign"), reason="no Kalign here")
GENE, PROTEIN = random_text("ACGT", 120), "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ"


def rows(alignment):
    return [row.tobytes().decode() for row in alignment.letters]


@needs_kalign
def test_names_order_case_and_odd_letters_stay(run, save):
    odd = PROTEIN[:4] + "uJ?" + PROTEIN[7:] + "*"
    short = PROTEIN[:14].lower(), PROTEIN[17:]
    given = f">z last\n{odd}\n>a|1\n.{'-'.join(short)}\n>z last\n{PROTEIN}\n"
    assert run("align", save("a.fa", given)).out == (
        f">z last\n{odd}\n>a|1\n{'---'.join(short)}-\n>z last\n{PROTEIN}-\n"
    )


@needs_kalign
def test_rna_aligns_with_dna():
    rna = GENE.replace("T", "U")
    found = rows(se.align([GENE, rna[:50] + rna[60:]]))[1]
    assert found.count("-") == 10
    assert all(a in (b, "-") for a, b in zip(found, rna, strict=True))


@needs_kalign
def test_the_globins_share_their_haem_ligand_whatever_the_threads():
    one, two = (se.align(se.read_sequences(DATA / "globins.fa"), threads=n) for n in (1, 2))
    profile = se.column_entropy(one, reference="HBB_HUMAN", range=(92, 92))
    assert (profile.consensus[0], profile.counted[0], profile.entropy[0]) == ("H", 46, 0)
    assert rows(one) == rows(two)


@needs_kalign
def test_an_empty_record_is_a_row_of_gaps():
    with pytest.warns(se.InputWarning, match="'b'"):
        assert rows(se.align({"a": "ACGT", "b": "--"})) == ["ACGT", "----"]


@needs_kalign
def test_a_sequence_from_the_other_strand_is_pointed_out():
    with pytest.warns(se.InputWarning, match="other strand than 'a'.*'c'"):
        se.align({"a": GENE, "b": GENE[5:], "c": str(Seq(GENE[9:]).reverse_complement())})


@needs_kalign
@pytest.mark.parametrize(
    ("sequences", "message"),
    [
        ([], "no sequence"),
        (["A" * 10_001, "A"], "10,001 letters(?s:.*)nextclade"),
        ([PROTEIN] * 10_001, "10,000 sequences.*mafft"),
        (["E" * 10_000] * 101, "too long.*mafft"),
    ],
)
def test_input_past_a_limit_is_refused_with_what_to_run(sequences, message):
    with pytest.raises(se.InputError, match=message):
        se.align(sequences)


def test_a_platform_without_kalign_gets_advice_and_no_file(run, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "kalign", None)
    failed = run("align", save("a.fa", fasta(GENE, GENE)), "-o", "out.fa", status=1)
    assert "kalign-python" in failed.err
    assert "mafft" in failed.err
    assert not Path("out.fa").exists()


@needs_kalign
def test_a_failure_inside_kalign_is_reported(monkeypatch):
    monkeypatch.setattr("seqentropy.alignment.align._KALIGN", "raise MemoryError('no room')")
    with pytest.raises(se.InputError, match=r"Kalign failed \(MemoryError: no room\)"):
        se.align([GENE, GENE])


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@needs_kalign
@pytest.mark.skipif(sys.platform != "linux", reason="finds the child through /proc")
def test_ctrl_c_stops_kalign_and_leaves_no_file(save):
    save("a.fa", fasta(*(random_text(AMINO_ACIDS, 9_000, seed) for seed in range(100))))
    command = [sys.executable, "-m", "seqentropy", "align", "a.fa", "-o", "out.fa"]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while process.poll() is None and not (child := children.read_text().strip()):
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    # On a busy machine, a killed process waits for its turn to end.
    for _ in range(100):
        time.sleep(0.05 if is_running(child) else 0)
    assert not is_running(child)
    assert list(Path().iterdir()) == [Path("a.fa")]
