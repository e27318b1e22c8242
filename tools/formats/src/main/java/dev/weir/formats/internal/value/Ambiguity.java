package dev.weir.formats.internal.value;

/** A value can be read in two ways, and its column has not shown which. Later records may settle it. */
public final class Ambiguity extends RuntimeException {
    public enum Kind {
        DATE_ORDER,
        ZONE,
        /** As in 1.234. */
        POINT,
        /** As in 1,234. */
        COMMA
    }

    public final Kind kind;
    public final String value;

    public Ambiguity(Kind kind, String value) {
        super(null, null, false, false);
        this.kind = kind;
        this.value = value;
    }
}
