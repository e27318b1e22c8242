package dev.weir.panel;

import dev.weir.Expr;
import dev.weir.Metrics;
import dev.weir.Picture;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Watch;
import dev.weir.Weir;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The watches on one engine. All browsers share them, so the engine's cost does not grow with their number. */
final class Board implements Stage {
    private static final long FRESH_NANOS = 200_000_000;
    private static final int MOST_CHOSEN_KEYS = 4;

    /** A watch keeps this many, so from then on the rows from before it would leave a gap. */
    private static final int MOST_ROWS_OF_A_KEY = 128;

    private record Choice(String query, List<@Nullable Object> key) {}

    /** A picture that follows a key, and the rows of that key that are known, oldest first. */
    record Followed(Picture picture, List<Row> rows) {
        static Followed in(Picture picture) {
            return new Followed(picture, picture.keyRows());
        }
    }

    final Weir weir;
    /** Tells a page that what it has gathered is of another engine. */
    final String id = Long.toHexString(ThreadLocalRandom.current().nextLong());

    private final Map<String, Sampler> byQuery = new LinkedHashMap<>();
    /** The least recently used comes first. */
    private final Map<Choice, Sampler> byChoice = new LinkedHashMap<>(16, 0.75f, true);

    private boolean closed;

    Board(Weir weir) {
        this.weir = weir;
        watchAllQueries();
    }

    /** Queries can be added and dropped while the engine runs. */
    private synchronized void watchAllQueries() {
        List<String> names =
                weir.metrics().queries().stream().map(Metrics.OfQuery::name).toList();
        names.forEach(name -> byQuery.computeIfAbsent(name, absent -> new Sampler(weir.watch(name), List.of())));
        List.copyOf(byQuery.keySet()).stream()
                .filter(name -> !names.contains(name))
                .forEach(name -> drop(byQuery, name));
        List.copyOf(byChoice.keySet()).stream()
                .filter(choice -> !names.contains(choice.query()))
                .forEach(choice -> drop(byChoice, choice));
    }

    @Override
    public Board board() {
        return this;
    }

    synchronized List<String> queryNames() {
        return new ArrayList<>(byQuery.keySet());
    }

    synchronized Query query(String name) {
        return sampler(name).watch.query();
    }

    synchronized Picture picture(String query) {
        return sampler(query).picture();
    }

    /** Follows a key from when it is first asked for, beginning with those of its rows that are among the latest. */
    synchronized Followed follow(String query, List<@Nullable Object> key) {
        Picture usual = picture(query);
        if (usual.key().filter(key::equals).isPresent()) {
            return Followed.in(usual);
        }
        Sampler chosen = byChoice.computeIfAbsent(new Choice(query, key), choice -> watch(choice, usual));
        if (byChoice.size() > MOST_CHOSEN_KEYS) {
            drop(byChoice, byChoice.keySet().iterator().next());
        }
        return chosen.followed();
    }

    private Sampler watch(Choice choice, Picture usual) {
        List<Expr> keys = query(choice.query()).keys();
        List<Row> earlier = usual.rows().stream()
                .filter(row -> IntStream.range(0, keys.size())
                        .allMatch(
                                i -> isSame(row.value(keys.get(i)), choice.key().get(i))))
                .toList();
        try {
            return new Sampler(weir.watch(choice.query(), choice.key()), earlier);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new Refusal(Refusal.BAD_REQUEST, "no key can be " + choice.key() + ": " + e.getMessage());
        }
    }

    private static boolean isSame(@Nullable Object one, @Nullable Object other) {
        if (one instanceof BigDecimal left && other instanceof BigDecimal right) {
            return left.compareTo(right) == 0;
        }
        return Objects.equals(one, other);
    }

    /** This reads the metrics too, and a sink's stall counts from when they first show it. */
    synchronized void doChores() {
        if (weir.isRunning() && !closed) {
            watchAllQueries();
        }
    }

    private static <K> void drop(Map<K, Sampler> samplers, K key) {
        Sampler sampler = samplers.remove(key);
        if (sampler != null) {
            sampler.close();
        }
    }

    private Sampler sampler(String query) {
        Sampler sampler = byQuery.get(query);
        if (sampler == null) {
            throw new Refusal(Refusal.NOT_FOUND, "there is no query '" + query + "', only " + byQuery.keySet());
        }
        return sampler;
    }

    @Override
    public synchronized void close() {
        closed = true;
        byQuery.values().forEach(Sampler::close);
        byChoice.values().forEach(Sampler::close);
    }

    /** A watch and its latest picture, which stays the answer once it is closed. */
    private static final class Sampler {
        private final Watch watch;
        private final List<Row> earlier;
        private Picture latest;
        private long sampledAt = System.nanoTime() - FRESH_NANOS;
        private boolean closed;

        Sampler(Watch watch, List<Row> earlier) {
            this.earlier = earlier;
            this.watch = watch;
            latest = watch.sample();
        }

        Picture picture() {
            if (!closed && System.nanoTime() - sampledAt >= FRESH_NANOS) {
                latest = watch.sample();
                sampledAt = System.nanoTime();
            }
            return latest;
        }

        /** A later row of a window replaces an earlier one. */
        Followed followed() {
            Picture picture = picture();
            Map<Long, Row> rows = new TreeMap<>();
            Stream.concat(
                            earlier.stream().filter(row -> picture.keyRows().size() < MOST_ROWS_OF_A_KEY),
                            picture.keyRows().stream())
                    .forEach(row -> rows.put(watch.query().isWindowed() ? row.windowStart() : row.number(), row));
            rows.values().removeIf(row -> row.change() == Row.Change.DELETED);
            return new Followed(picture, List.copyOf(rows.values()));
        }

        void close() {
            closed = true;
            watch.close();
        }
    }
}
