package dev.weir.cli.internal.reconcile;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Spills rows to temporary files, partitioned by a hash of their identity. The rows that must be compared are then in
 * the same part, and one part at a time fits in memory.
 */
final class SpilledRows implements Closeable {
    static final int PARTS = 256;

    /** Which run gave a row. */
    enum Side {
        LIVE,
        BATCH,
        /** The live result as it would be if the input ended now. */
        LIVE_AT_END
    }

    /**
     * A row, with all that is needed to compare and to print it.
     *
     * @param exact its values but for the doubles
     * @param line as CSV; empty if the row is withdrawn
     */
    record Entry(Side side, String identity, long windowEnd, String exact, List<Double> doubles, String line) {}

    private final Path directory = Files.createTempDirectory("weir-reconcile");
    private final @Nullable DataOutputStream[] parts = new DataOutputStream[PARTS];
    private final long[] counts = new long[PARTS];

    SpilledRows() throws IOException {}

    void add(Entry row) throws IOException {
        int part = Math.floorMod(row.identity.hashCode(), PARTS);
        DataOutputStream out = parts[part];
        if (out == null) {
            out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file(part))));
            parts[part] = out;
        }
        counts[part]++;
        write(row.side.name(), out);
        write(row.identity, out);
        out.writeLong(row.windowEnd);
        write(row.exact, out);
        out.writeInt(row.doubles.size());
        for (double value : row.doubles) {
            out.writeDouble(value);
        }
        write(row.line, out);
    }

    /** In the order in which they were added. */
    void read(int part, Consumer<Entry> reader) throws IOException {
        DataOutputStream out = parts[part];
        if (out == null) {
            return;
        }
        out.flush();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file(part))))) {
            for (long i = 0; i < counts[part]; i++) {
                reader.accept(
                        new Entry(Side.valueOf(text(in)), text(in), in.readLong(), text(in), doubles(in), text(in)));
            }
        }
    }

    private static void write(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    private static List<Double> doubles(DataInputStream in) throws IOException {
        List<Double> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(in.readDouble());
        }
        return values;
    }

    private Path file(int part) {
        return directory.resolve(Integer.toString(part));
    }

    @Override
    public void close() throws IOException {
        for (int part = 0; part < PARTS; part++) {
            try (DataOutputStream out = parts[part]) {
                Files.deleteIfExists(file(part));
            }
        }
        Files.delete(directory);
    }
}
