package dev.weir.panel;

import dev.weir.Metrics;
import dev.weir.Picture;
import dev.weir.Query;
import dev.weir.Watch;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The watches on one engine. All browsers share them, so the engine's cost does not grow with their number. */
final class Board implements Stage {
    private static final long FRESH_NANOS = 200_000_000;
    private static final long UNUSED_NANOS = 30_000_000_000L;
    private static final int MOST_CHOSEN_KEYS = 4;

    private record Choice(String query, List<@Nullable Object> key) {}

    final Weir weir;
    /** Tells a page that what it has gathered is of another engine. */
    final String id = Long.toHexString(ThreadLocalRandom.current().nextLong());

    private final Map<String, Sampler> byQuery = new LinkedHashMap<>();
    /** The least recently used comes first. */
    private final Map<Choice, Sampler> byChoice = new LinkedHashMap<>(16, 0.75f, true);

    Board(Weir weir) {
        this.weir = weir;
        for (Metrics.OfQuery query : weir.metrics().queries()) {
            byQuery.put(query.name(), new Sampler(weir.watch(query.name())));
        }
    }

    @Override
    public Board board() {
        return this;
    }

    List<String> queryNames() {
        return new ArrayList<>(byQuery.keySet());
    }

    Query query(String name) {
        return sampler(name).watch.query();
    }

    synchronized Picture picture(String query) {
        return sampler(query).picture();
    }

    /** A picture that follows this key, from when it was first asked for. */
    synchronized Picture picture(String query, List<@Nullable Object> key) {
        Picture usual = picture(query);
        if (usual.key().filter(key::equals).isPresent()) {
            return usual;
        }
        Sampler chosen = byChoice.computeIfAbsent(new Choice(query, key), this::follow);
        if (byChoice.size() > MOST_CHOSEN_KEYS) {
            drop(byChoice.keySet().iterator().next());
        }
        return chosen.picture();
    }

    private Sampler follow(Choice choice) {
        try {
            return new Sampler(weir.watch(choice.query(), choice.key()));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new Refusal(Refusal.BAD_REQUEST, "no key can be " + choice.key() + ": " + e.getMessage());
        }
    }

    void doChores() {
        dropUnusedKeys();
        // A sink's stall counts from when it is first seen.
        weir.metrics();
    }

    private synchronized void dropUnusedKeys() {
        byChoice.entrySet().stream()
                .filter(entry -> entry.getValue().ageNanos() > UNUSED_NANOS)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::drop);
    }

    private void drop(Choice choice) {
        Sampler sampler = byChoice.remove(choice);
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
        byQuery.values().forEach(Sampler::close);
        byChoice.values().forEach(Sampler::close);
    }

    /** A watch and its latest picture, which stays the answer once it is closed. */
    private static final class Sampler {
        private final Watch watch;
        private Picture latest;
        private long sampledAt = System.nanoTime() - FRESH_NANOS;
        private boolean closed;

        Sampler(Watch watch) {
            this.watch = watch;
            latest = watch.sample();
        }

        Picture picture() {
            if (!closed && ageNanos() >= FRESH_NANOS) {
                latest = watch.sample();
                sampledAt = System.nanoTime();
            }
            return latest;
        }

        long ageNanos() {
            return System.nanoTime() - sampledAt;
        }

        void close() {
            closed = true;
            watch.close();
        }
    }
}
