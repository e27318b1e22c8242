package dev.weir;

/**
 * One thing that a start would change in a state directory.
 *
 * @param subject the name of the stream, source or query that it concerns; empty for a property
 * @param description for people, on one or more lines
 */
public record StateChange(Kind kind, String subject, String description) {
    /** All but a new stream and a new field need {@link Weir.Builder#evolve}. */
    public enum Kind {
        PROPERTY,
        NEW_STREAM,
        /** It is null in older events, unless a {@linkplain Weir.Builder#reparser reparser} finds it in their raw text. */
        NEW_FIELD,
        /** A field whose type changes is dropped, and another is new. */
        DROPPED_FIELD,
        /** A stream's delay, idle timeout or max-ahead. */
        RULE,
        DROPPED_STREAM,
        /** It no longer holds the watermark back, until it is declared or added again. */
        DROPPED_SOURCE,
        NEW_QUERY,
        /** Its keys, window and aggregates are the same, so it keeps its state. */
        CHANGED_QUERY,
        /** Its state is made anew from the journal, and it gives only the windows that had not closed. */
        REBUILT_QUERY,
        DROPPED_QUERY
    }
}
