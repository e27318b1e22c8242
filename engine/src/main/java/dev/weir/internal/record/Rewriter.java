package dev.weir.internal.record;

import java.util.function.Consumer;

/** Turns a record of events into records of another schema, with the same stamp and position. For one thread at a time. */
public interface Rewriter {
    /** The source's name and context are as of this record. Each replacement is valid only during the call. */
    void rewrite(RecordView record, String source, String context, Consumer<byte[]> replacements);
}
