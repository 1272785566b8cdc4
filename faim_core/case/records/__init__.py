"""The records of a case, as frozen types, and the rules that read and change them. docs/glossary.md names them."""
