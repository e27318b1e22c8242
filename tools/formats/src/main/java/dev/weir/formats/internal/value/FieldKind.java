package dev.weir.formats.internal.value;

/** What a field is read as. The last two take only what JSON or line protocol write as such. */
public enum FieldKind {
    TIME,
    TEXT,
    DECIMAL,
    INTEGER,
    DOUBLE,
    BOOLEAN,
    TIMESTAMP,
    JSON_NUMBER,
    JSON_BOOLEAN
}
