package dev.weir.formats.write;

import dev.weir.ExactlyOnceSink;
import dev.weir.Reject;
import dev.weir.Sink;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One destination for the rejects of several queries. Each query numbers its own rejects, so a commit stores each
 * query's last number, its <i>share</i>. The commit's own number is a total that rises whenever a share does.
 */
final class SharedRejects {
    /** A commit with no shares belongs to a plain SELECT, whose query is named "query". */
    private static final long ONLY_QUERY = hash("query");

    private final @Nullable CommitFile commits;
    private final Sink<Reject> lines;
    private final List<Part> parts = new ArrayList<>();

    /** Pairs of a query's hash and its last number, as in {@link CommitFile#shares}. */
    private final long[] shares;

    private long total;
    private boolean isRead;

    /** Whether the last commit has the number of a query that is gone. */
    private boolean isStale;

    private int openParts;

    SharedRejects(List<String> queries, Destination destination, Function<Reject, String> source) {
        commits = destination.newCommitFile();
        if (commits != null && queries.size() > CommitFile.MOST_SHARES) {
            throw new IllegalArgumentException(
                    "at most " + CommitFile.MOST_SHARES + " queries can share a file of rejects");
        }
        lines = destination.sink(
                false, commits, continued -> new RejectEncoder(source, queries.size() > 1), reject -> total);
        shares = new long[2 * queries.size()];
        for (String query : queries) {
            shares[2 * parts.size()] = hash(query);
            int place = 2 * parts.size() + 1;
            parts.add(
                    commits != null && lines instanceof ExactlyOnceSink<Reject> exact
                            ? new ExactPart(place, exact)
                            : new Part(place));
        }
        openParts = parts.size();
    }

    private static long hash(String query) {
        return UUID.nameUUIDFromBytes(query.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    }

    List<Sink<Reject>> sinks() {
        return List.copyOf(parts);
    }

    private void readNumbers(ExactlyOnceSink<Reject> exact) throws Exception {
        CommitFile last = Objects.requireNonNull(commits);
        total = exact.committed();
        long[] stored = last.shares.length == 0 ? new long[] {ONLY_QUERY, total} : last.shares;
        for (int at = 0; at < stored.length && total > 0; at += 2) {
            long query = stored[at];
            OptionalInt own = IntStream.range(0, parts.size())
                    .filter(part -> shares[2 * part] == query)
                    .findFirst();
            isStale |= own.isEmpty();
            if (own.isPresent()) {
                shares[2 * own.getAsInt() + 1] = stored[at + 1];
            }
        }
        last.shares = shares;
        isRead = true;
    }

    private class Part implements Sink<Reject> {
        /** The index of this query's number in {@link #shares}. */
        final int place;

        Part(int place) {
            this.place = place;
        }

        final void reach(long number) {
            total += number - shares[place];
            shares[place] = number;
        }

        @Override
        public void accept(Reject reject) throws Exception {
            synchronized (SharedRejects.this) {
                lines.accept(reject);
                reach(reject.number());
            }
        }

        @Override
        public void flush() throws Exception {
            synchronized (SharedRejects.this) {
                lines.flush();
                if (isStale && lines instanceof ExactlyOnceSink<Reject> exact) {
                    isStale = false;
                    exact.commit(++total);
                }
            }
        }

        @Override
        public void close() throws Exception {
            synchronized (SharedRejects.this) {
                if (--openParts == 0) {
                    lines.close();
                }
            }
        }
    }

    private final class ExactPart extends Part implements ExactlyOnceSink<Reject> {
        private final ExactlyOnceSink<Reject> exact;

        ExactPart(int place, ExactlyOnceSink<Reject> exact) {
            super(place);
            this.exact = exact;
        }

        @Override
        public long committed() throws Exception {
            synchronized (SharedRejects.this) {
                if (!isRead) {
                    readNumbers(exact);
                }
                return shares[place];
            }
        }

        /** Lines can be counted back only while they are all of one query. */
        @Override
        public boolean rollBack(long number) throws Exception {
            synchronized (SharedRejects.this) {
                boolean agreed = total == shares[place] && exact.rollBack(number);
                if (agreed) {
                    reach(number);
                }
                return agreed;
            }
        }

        /** This commits the other queries' lines too, which is safe: the journal has their events already. */
        @Override
        public void commit(long number) throws Exception {
            synchronized (SharedRejects.this) {
                // Flush before the numbers move, since the first flush opens the file, and that commits what it holds.
                lines.flush();
                reach(number);
                exact.commit(total);
            }
        }

        @Override
        public Duration commitInterval() {
            return exact.commitInterval();
        }
    }
}
