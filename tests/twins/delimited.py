import re


def tsv_cell(text):
    if text is None:
        return "NA"
    return text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")


def csv_cell(text):
    if text is None:
        return "NA"
    is_formula = text.lstrip().startswith(tuple("=+-@")) or text.startswith(("\t", "\r"))
    if is_formula and not re.fullmatch(r"[-+]\d*", text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if set(text) & set('",;\t\n\r') else text
