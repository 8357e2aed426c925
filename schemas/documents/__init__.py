"""Bytes to values with line numbers, and back, as kubectl reads them."""

from schemas.documents.document import Document, Pointer
from schemas.documents.reader import read_documents
from schemas.documents.text import decode
from schemas.documents.writer import write_yaml, write_yaml_documents

__all__ = ["Document", "Pointer", "decode", "read_documents", "write_yaml", "write_yaml_documents"]
