package dev.weir.internal.catalog;

/**
 * One thing in which a start differs from the catalog.
 *
 * @param subject the name of the property, stream, source or query
 */
public record Difference(Kind kind, String subject, String description) {
    /** The API has the same constants. */
    public enum Kind {
        PROPERTY,
        NEW_STREAM,
        NEW_FIELD,
        DROPPED_FIELD,
        RULE,
        DROPPED_STREAM,
        DROPPED_SOURCE,
        NEW_QUERY,
        CHANGED_QUERY,
        REBUILT_QUERY,
        DROPPED_QUERY
    }

    /** Whether it can change no row that the directory would have given. */
    public boolean isHarmless() {
        return kind == Kind.NEW_STREAM || kind == Kind.NEW_FIELD;
    }
}
