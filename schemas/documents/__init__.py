"""Bytes to values with line numbers, and back, as kubectl reads them."""

from schemas.documents.document import Document, Pointer
from schemas.documents.many import Read, read_many
from schemas.documents.parse_budget import ParseBudget
from schemas.documents.reader import read_documents
from schemas.documents.text import CONTROL, decode, inert_json, spelt_out
from schemas.documents.writer import write_yaml, write_yaml_documents

__all__ = [
    "CONTROL",
    "Document",
    "ParseBudget",
    "Pointer",
    "Read",
    "decode",
    "inert_json",
    "read_documents",
    "read_many",
    "spelt_out",
    "write_yaml",
    "write_yaml_documents",
]
