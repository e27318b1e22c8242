package dev.weir.internal.value;

import java.util.Locale;

/** The type of a value. */
public enum Type {
    INTEGER,
    DECIMAL,
    DOUBLE,
    TEXT,
    BOOLEAN,
    TIMESTAMP;

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == DOUBLE;
    }

    /** The name that messages and stored definitions use. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
