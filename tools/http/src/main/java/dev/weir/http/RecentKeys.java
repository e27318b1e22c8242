package dev.weir.http;

import dev.weir.Source;
import dev.weir.WeirException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the values of {@code Idempotency-Key} that a source has had in the last ten minutes, so that a repeated
 * request is not journaled twice.
 *
 * <p>A key's <i>mark</i> is 16 bytes of its digest and the time, packed into a {@link Source.Position}. The mark is
 * journaled as the position of its request, and then appended to a file. A crash between the two steps leaves the file
 * without its last mark, which is then recovered from the source's position.
 */
final class RecentKeys {
    static final long KEEP_MILLIS = TimeUnit.MINUTES.toMillis(10);

    private static final long MOST_KEYS =
            Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 1024);
    private static final int MARK_BYTES = 3 * Long.BYTES;
    private static final int SPARE_MARKS = 1024;

    private final Map<UUID, Source.Position> marks = new LinkedHashMap<>();
    private final @Nullable Path file;
    private final boolean forces;
    private final LongSupplier clock;
    private long marksInFile;
    private boolean isFileBehind = true;

    private RecentKeys(@Nullable Path file, boolean forces, LongSupplier clock) {
        this.file = file;
        this.forces = forces;
        this.clock = clock;
    }

    static RecentKeys of(Source source, @Nullable Path directory, boolean forces, LongSupplier clockMillis) {
        String name = HexFormat.of().formatHex(Gate.sha256(source.name()), 0, Long.BYTES) + ".keys";
        RecentKeys keys = new RecentKeys(directory == null ? null : directory.resolve(name), forces, clockMillis);
        keys.load();
        source.position().ifPresent(mark -> keys.marks.put(digestOf(mark), mark));
        return keys;
    }

    private void load() {
        try {
            ByteBuffer bytes =
                    ByteBuffer.wrap(file != null && Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
            while (bytes.remaining() >= MARK_BYTES) {
                Source.Position mark = new Source.Position(bytes.getLong(), bytes.getLong(), bytes.getLong());
                marks.remove(digestOf(mark));
                marks.put(digestOf(mark), mark);
            }
        } catch (IOException e) {
            throw new WeirException("cannot read " + file + ": " + e, e);
        }
    }

    Source.Position markOf(String key) {
        ByteBuffer digest = ByteBuffer.wrap(Gate.sha256(key));
        return new Source.Position(digest.getLong(), digest.getLong(), clock.getAsLong());
    }

    boolean has(Source.Position mark) {
        boolean isKnown = marks.containsKey(digestOf(mark));
        if (!isKnown && marks.size() >= MOST_KEYS) {
            throw Refusal.retryLater("the last ten minutes have had too many values of Idempotency-Key");
        }
        return isKnown;
    }

    /** Forgets expired keys, and rewrites the file if it is behind or mostly stale. Call it before each request. */
    void settle() {
        long oldest = clock.getAsLong() - KEEP_MILLIS;
        for (Iterator<Source.Position> each = marks.values().iterator();
                each.hasNext() && each.next().mark() < oldest; ) {
            each.remove();
        }
        if (file != null && (isFileBehind || marksInFile > 2L * marks.size() + SPARE_MARKS)) {
            Path draft = file.resolveSibling(file.getFileName() + ".tmp");
            try {
                Files.write(draft, encode(marks.values()));
                Drafts.publish(draft, file, forces);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            marksInFile = marks.size();
            isFileBehind = false;
        }
    }

    void add(Source.Position mark) {
        marks.put(digestOf(mark), mark);
        if (file != null) {
            try {
                Files.write(
                        file,
                        encode(List.of(mark)),
                        StandardOpenOption.APPEND,
                        forces ? StandardOpenOption.DSYNC : StandardOpenOption.WRITE);
                marksInFile++;
            } catch (IOException e) {
                isFileBehind = true;
                throw new UncheckedIOException(e);
            }
        }
    }

    private static byte[] encode(Collection<Source.Position> some) {
        ByteBuffer bytes = ByteBuffer.allocate(some.size() * MARK_BYTES);
        some.forEach(mark -> bytes.putLong(mark.offset()).putLong(mark.line()).putLong(mark.mark()));
        return bytes.array();
    }

    private static UUID digestOf(Source.Position mark) {
        return new UUID(mark.offset(), mark.line());
    }
}
