from twins.alignments import mutual_information


def gain(values, labels):
    known = [
        (value, label) for value, label in zip(values, labels, strict=True) if value is not None
    ]
    return (
        mutual_information(*zip(*known, strict=True), [1] * len(known)) * len(known) / len(values)
    )
