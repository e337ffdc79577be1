"""A clean table, which the tests of reading tables disguise in many ways."""

import seqentropy as se

CLEAN = "name,dose,day\nanna,0.5,1\nbörje,1.25,2\ncleo,-3,3\ndan,1200.5,4\n"
TABLE = {
    "name": ["anna", "börje", "cleo", "dan"],
    "dose": [0.5, 1.25, -3, 1200.5],
    "day": [1, 2, 3, 4],
}


def columns_of(path, **options):
    return {name: values.tolist() for name, values in se.read_table(path, **options).items()}
