package dev.weir;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** An engine's figures at one moment. Counts run from the start of the journal, across restarts. Immutable. */
public interface Metrics {
    List<OfQuery> queries();

    List<OfSource> sources();

    /** The size of the journal; 0 without one. */
    long journalBytes();

    /** Empty without a standby. */
    default Optional<OfReplication> replication() {
        return Optional.empty();
    }

    /** How a primary or its standby sees the link between them. */
    interface OfReplication {
        /** 1 at first, and one more with each promotion. 0 for a standby that has met no primary. */
        long term();

        /** The last record that the standby is known to have, in the numbers that {@link Source#commitAsync} returns. */
        long position();

        /** How many records the primary is known to have after that. */
        long lag();

        /** Why the standby is not following, if it is not. */
        Optional<String> trouble();

        /** Whether commits have been waiting for the standby for a second or more. */
        boolean commitsWait();
    }

    /** One query's figures. */
    interface OfQuery {
        String name();

        /** All that it has read, whatever became of them. */
        long events();

        long late();

        /** Events that missed some of their windows, but not all. */
        long partlyLate();

        long duplicates();

        long future();

        /** Rejects for any reason but lateness; those from the future too. */
        long rejected();

        long rows();

        /** One for each key and window. */
        long windowsClosed();

        /** The least watermark of its streams; after the end of input, the last one before it. Empty at minus infinity. */
        OptionalLong watermark();

        /** A delay with which no event would have been late, wholly or partly; zero if none was. */
        Duration delayToKeepAll();

        /** Group keys, join keys and dedup identities. With tumbling windows a key may count once for each open window. */
        long keys();

        long stateBytes();

        /** The records that are committed, but not yet read by this query. */
        long lag();

        /** The stream that a join of the query holds rows back for, since that stream's watermark is behind. */
        default Optional<String> waitingFor() {
            return Optional.empty();
        }

        /** Its streams, views and joins. Each comes after its inputs, so the last one gives the query's rows. */
        default List<OfStep> steps() {
            return List.of();
        }

        /** Why the query has {@linkplain NamedQuery#detachOnFailure detached}, if it has. */
        default Optional<String> failure() {
            return Optional.empty();
        }

        /**
         * How long one of its sinks has been in one call, such as a commit that waits for a server. It counts from when {@link
         * Weir#metrics} first found that call, so ask regularly.
         */
        default Duration sinkStall() {
            return Duration.ZERO;
        }
    }

    /** What one step of a query is, and how it is doing. The words are for people, and may change. */
    interface OfStep {
        /** That of its stream, or of the view or query that it belongs to. */
        String name();

        /** Such as "stream", "as-of join" or "tumbling windows". */
        String kind();

        /** What it keeps, and for how long. */
        String keeps();

        /** Places in {@link OfQuery#steps}. A join's left side comes first, and a stream has none. */
        List<Integer> inputs();

        /** The rows that it has given. Between a stream and the last step, this and {@link #late} count from the engine's start. */
        long rows();

        long late();

        /** A stream's watermark, or how far the input of a step that waits for one has come. */
        OptionalLong watermark();

        /** How much it holds, by the name of the thing: "keys", "open windows" (one for each key) or "rows". */
        Map<String, Long> held();

        /** The stream whose watermark must move before it can give what it holds. */
        Optional<String> waitingFor();

        /** For a stream whose sources decide its watermark, the one that is furthest behind. */
        Optional<String> slowestSource();
    }

    /** One source's figures. */
    interface OfSource {
        String name();

        long events();

        /** Empty at minus infinity. */
        OptionalLong watermark();

        boolean isIdle();

        boolean hasEnded();

        /** The name of its stream, which is empty for an engine that was built from a schema. */
        default String stream() {
            return "";
        }
    }
}
