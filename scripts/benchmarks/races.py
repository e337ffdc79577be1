"""Each job, its peer, its target, and how the two answers are compared."""

from collections.abc import Callable
from typing import NamedTuple

import answers


class Peer(NamedTuple):
    name: str
    command: str
    """Run in the inputs' folder. ``py:`` names a program."""
    needs: str = ""
    """How to install it: ``apt:PACKAGE:PROGRAM`` or ``pip:PACKAGE:MODULE``."""
    runs_once: bool = False


class Race(NamedTuple):
    name: str
    job: str
    ours: str
    peer: Peer | None = None
    target: float | None = None
    """The least ratio of the peer's time to ours."""
    agree: Callable | None = None
    megabytes: int | None = None

    @property
    def is_call(self):
        return self.ours.startswith("py:")


STREAM = 150
"""The megabytes that any number of reads or rows may take."""
GENOME = STREAM + 5 * 30
BBMAP, PRODY, ANTROPY = "apt:bbmap:bbduk.sh", "pip:prody:prody", "pip:antropy:antropy"
PARSE_GENOME = Peer("Biopython, only parsing", "py:parse genome.fasta")
PARSE_SHORT = Peer("Biopython, only parsing", "py:parse short.fasta")
NUMPY = Peer("importing NumPy", "python -c 'import numpy'")
LCC_SIMP = Peer("Biopython `lcc_simp`", "py:lcc_simp small.fasta")
VARIABLE = Peer("our `columns --variable`", "seqentropy columns wide.fasta --variable")

# fmt: off
CORE = [
    Race("seq", "`seq`, 60 Mb", "seqentropy seq genome.fasta",
         PARSE_GENOME, 0.77, answers.entropy_of_records("genome.fasta"), GENOME),
    Race("bedgraph", "`window` to bedGraph, 6 million rows",
         "seqentropy window genome.fasta --format bedgraph", PARSE_GENOME, 0.33, None, GENOME),
    Race("window", "`window_entropy`, step 1, 30 Mb (call)", "py:our_windows genome.fasta",
         Peer("Biopython `lcc_mult`", "py:lcc_mult genome.fasta"), 100, answers.same_calls),
    Race("dust", "`mask`, DUST, 60 Mb", "seqentropy mask genome.fasta",
         Peer("pydustmasker", "py:pydustmasker genome.fasta", "pip:pydustmasker:pydustmasker"),
         5, answers.same_letters, GENOME),
    Race("bbmask", "`mask --method entropy`, 60 Mb",
         "seqentropy mask genome.fasta --method entropy",
         Peer("BBMask", "/usr/share/bbmap/bbmask.sh -Xmx2g in=genome.fasta out=stdout.fa "
              "entropy=0.7 lowercase=t", BBMAP),
         1.7, answers.same_letters, GENOME),
    Race("seg", "`mask`, SEG, 25,000 proteins", "seqentropy mask proteins.fasta",
         Peer("segmasker", "segmasker -in proteins.fasta -outfmt fasta",
              "apt:ncbi-blast+:segmasker"),
         3, answers.same_letters, STREAM),
    Race("filter", "`filter`, 2 million reads", "seqentropy filter reads.fastq --threshold 0.7",
         Peer("BBDuk", "bbduk.sh -Xmx1g qin=33 int=f in=reads.fastq out=stdout.fq entropy=0.7",
              BBMAP),
         3, answers.same_reads, STREAM),
    Race("columns", "`columns`, 10,000 genomes of 30 kb", "seqentropy columns viral.fasta",
         Peer("ProDy", "py:prody_entropy viral.fasta", PRODY),
         4, answers.same_with_n_as_a_residue, STREAM),
    Race("jsd", "`columns --jsd`, 10,000 × 500", "seqentropy columns family.fasta --jsd",
         Peer("score_conservation", "score_conservation family.fasta",
              "apt:conservation-code:score_conservation"),
         12, answers.same_jsd, STREAM),
    Race("weights", "`columns --weights identity`, 10,000 × 500",
         "seqentropy columns family.fasta --weights identity",
         Peer("ProDy", "py:prody_weights family.fasta", PRODY, runs_once=True),
         100, answers.same_effective_number),
    Race("covary", "`covary`, 10,000 × 500", "seqentropy covary family.fasta --keep-end-gaps",
         Peer("ProDy", "py:prody_information family.fasta", PRODY), 5, answers.same_information),
    Race("sample", "`sample_entropy`, 100,000 points (call)", "py:our_sample_entropy noise.txt",
         Peer("antropy", "py:antropy noise.txt", ANTROPY), 50, answers.same_calls, STREAM + 20),
    Race("multiscale", "`multiscale_entropy`, 100,000 points (call)", "py:our_multiscale noise.txt",
         Peer("NeuroKit2", "py:neurokit2 noise.txt", "pip:neurokit2:neurokit2"),
         70, answers.same_calls, STREAM + 20),
    Race("million", "`sample_entropy`, 1 million points (call)",
         "py:our_sample_entropy million.txt",
         Peer("antropy, on a tenth of them", "py:antropy noise.txt", ANTROPY),
         3, None, STREAM + 200),
    Race("gain", "`gain`, 10,000 genomes in 3 groups",
         "seqentropy gain viral.fasta --groups hosts.tsv",
         Peer("our `columns`", "seqentropy columns viral.fasta"), 0.5, None, STREAM),
    Race("tree", "`tree`, 3,190 × 60", "seqentropy tree junctions.csv --target class",
         Peer("Weka J48", "java -cp /usr/share/java/weka.jar weka.classifiers.trees.J48 -no-cv "
              "-t junctions.csv", "apt:weka:weka"),
         1, answers.same_leaves),
    Race("help", "`--help`", "seqentropy --help", NUMPY, 0.67),
    Race("start", "`seq`, one gene", "seqentropy seq small.fasta",
         NUMPY, 0.2, answers.entropy_of_records("small.fasta")),
]
SHAPES = [
    Race("call-entropy", "`sequence_entropy`, 20 bases (call)",
         "py:our_short_call sequence_entropy small.fasta", LCC_SIMP, 1, answers.same_calls),
    Race("call-mask", "`mask`, 20 bases (call)",
         "py:our_short_call mask small.fasta", LCC_SIMP, 0.1),
    Race("call-regions", "`low_complexity`, 20 bases (call)",
         "py:our_short_call low_complexity small.fasta", LCC_SIMP, 0.1),
    Race("call-window", "`window_entropy`, 20 bases (call)",
         "py:our_short_call window_entropy small.fasta", LCC_SIMP, 0.1, answers.same_calls),
    Race("call-sample", "`sample_entropy`, 300 points (call)", "py:our_short_series noise.txt",
         Peer("antropy", "py:antropy_short_series noise.txt", ANTROPY), 1.5, answers.same_calls),
    Race("growth", "`sample_entropy`, 3 million points (call)", "py:our_sample_entropy longer.npy",
         Peer("ours, on a tenth of them", "py:our_sample_entropy long.npy"),
         1 / 25, None, STREAM + 600),
    Race("short-seq", "`seq`, 2 million records of 30 bases", "seqentropy seq short.fasta",
         PARSE_SHORT, 0.5, answers.entropy_of_records("short.fasta"), STREAM),
    Race("short-mask", "`mask`, 2 million records of 30 bases", "seqentropy mask short.fasta",
         PARSE_SHORT, 0.4, None, STREAM),
    Race("reads-seq", "`seq`, 2 million reads", "seqentropy seq reads.fastq",
         Peer("SeqKit `fx2tab`", "seqkit fx2tab -n -i -l -g reads.fastq", "apt:seqkit:seqkit"),
         0.7, answers.same_as_seqkit, STREAM),
    Race("reads-mask", "`mask`, 2 million reads", "seqentropy mask reads.fastq",
         Peer("our `filter`", "seqentropy filter reads.fastq"), 0.25, None, STREAM),
    Race("permutation", "`mse --measure permutation`, 1 million lines",
         "seqentropy mse million.txt --measure permutation --scales 1",
         Peer("`numpy.loadtxt`", "py:series million.txt"), 0.33, None, STREAM + 200),
    Race("wide-variable", "`columns --variable`, 40 genomes of 5 Mb", VARIABLE.command,
         None, None, answers.variable_sites_of_wide, 500),
    Race("wide-range", "`columns --range`, 1,001 columns of those, in 4 groups",
         "seqentropy columns wide.fasta --range 1000-2000 --groups clades.tsv",
         VARIABLE, 1, None, 200),
    Race("wide-gain", "`gain`, 40 genomes of 5 Mb in 4 groups",
         "seqentropy gain wide.fasta --groups clades.tsv", VARIABLE, 0.33, None, 1000),
    Race("classes", "`gain`, 100,000 rows in 1,000 classes",
         "seqentropy gain classes.csv --target label", megabytes=400),
    Race("nsb", "`seq --estimator nsb`, 25,000 proteins",
         "seqentropy seq proteins.fasta --estimator nsb",
         Peer("our `seq`", "seqentropy seq proteins.fasta"), megabytes=STREAM),
    Race("table", "`table`, 100 rows by 20,000 columns", "seqentropy table genotypes.csv"),
    Race("matchchar", "`columns`, NEXUS with `matchchar`, 500 × 10,000",
         "seqentropy columns matchchar.nex",
         Peer("ours, without it", "seqentropy columns plain.nex"), None, answers.same_entropy),
]
GENOMICS = [
    Race("pi", "`diversity -w 500`, 10,000 genomes", "seqentropy diversity viral.fasta -w 500",
         Peer("Biopython and scikit-allel", "py:scikit_allel viral.fasta",
              "pip:scikit-allel:allel"),
         4, answers.nearly_same_pi, STREAM),
    Race("genes", "`diversity`, 500 files of 40 × 900", "seqentropy diversity genes/*",
         Peer("AMAS `summary`", "python -m amas.AMAS summary -f fasta -d dna -o amas.out "
              "-i genes/*", "pip:amas:amas"),
         6, answers.same_as_amas, STREAM),
    Race("trim", "`trim`, 10,000 genomes", "seqentropy trim viral.fasta",
         Peer("ClipKIT", "clipkit viral.fasta -m gappy -o clipkit.out", "pip:clipkit:clipkit"),
         6, answers.same_as_clipkit, STREAM),
    Race("words", "`columns -k 9`, 10,000 × 500", "seqentropy columns family.fasta -k 9",
         Peer("DiMA", "dima-cli -i family.fasta -l 9 -o dima.out", "pip:dima-cli:dima"),
         8, answers.same_as_dima),
    Race("bam", "`columns`, BAM of 1 million reads", "seqentropy columns reads.bam",
         Peer("`samtools mpileup`", "samtools mpileup -B -A -d 0 -Q 20 --ff 0xF04 reads.bam",
              "apt:samtools:samtools"),
         2.5, answers.same_as_mpileup, STREAM),
    Race("region", "`seq --region`, 1 kb of an indexed 1 Gb",
         "seqentropy seq gigabase.fasta --region chr4:900001-901000",
         Peer("ours, of 1 Mb", "seqentropy seq megabase.fasta --region chr4:900001-901000"),
         0.7, answers.same_entropy, STREAM),
]
# fmt: on
GROUPS = {"core": CORE, "shapes": SHAPES, "genomics": GENOMICS}
RACES = [race for group in GROUPS.values() for race in group]
