"""Read a table from a CSV, TSV or Excel file in any common dialect or locale, and write one."""

from nnbook.tables.reading import read_table
from nnbook.tables.writing import write_table

__all__ = ["read_table", "write_table"]
