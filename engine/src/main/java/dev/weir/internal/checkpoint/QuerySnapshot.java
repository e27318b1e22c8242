package dev.weir.internal.checkpoint;

import dev.weir.internal.checkpoint.format1.Format1;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.graph.SectionIds;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.time.Watermarks;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query's state as sections, each of which says what it is. So bytes are read as they were written, or not at all.
 *
 * <pre>
 * snapshot:  | 2 * format - 1 | section ... | a section with an empty id |
 * section:   in checked blocks, which give its length: | id | layout | version | content |
 * </pre>
 *
 * A snapshot of format 1 has no header, but its first byte is always even.
 */
public final class QuerySnapshot {
    /** The format version of record payloads, catalogs and snapshots. */
    public static final int FORMAT = 2;

    /** The series of the index from time to the journal. */
    public static final String TIME_SERIES = "time";

    /** What a snapshot says that can be read without its query. The sources are by the name of their stream. */
    public record Summary(Counters counters, Map<String, List<SourceState>> sources) {}

    private QuerySnapshot() {}

    /** The series of snapshots of the query with this id. */
    public static String series(int queryId) {
        return "query-" + queryId;
    }

    /** The series that holds the first state of a query that did not begin with the journal. */
    public static String firstSeries(int queryId) {
        return "first-" + queryId;
    }

    static void checkFormat(int format, String holder) {
        if (format > FORMAT) {
            throw new Refusal("the " + holder + " has format " + format + ", and this version of Weir reads up to "
                    + FORMAT + "; use a newer version");
        }
    }

    /** Returns about how many bytes it wrote. */
    public static long write(QueryGraph graph, OutputStream stream, StateWriter out) throws IOException {
        stream.write(2 * FORMAT - 1);
        long bytes = 0;
        for (Map.Entry<String, Section> section : graph.sections().entrySet()) {
            if (section.getValue().isBlank()) {
                continue;
            }
            OutputStream blocks = begin(section.getKey(), stream, out);
            out.writeString(section.getValue().layout());
            out.writeLong(section.getValue().version());
            section.getValue().write(out);
            bytes += end(blocks, out);
        }
        return bytes + end(begin("", stream, out), out);
    }

    private static OutputStream begin(String id, OutputStream stream, StateWriter out) {
        OutputStream blocks = new CheckedBlocks.Writer(new DataOutputStream(stream));
        out.open(blocks).writeString(id);
        return blocks;
    }

    private static long end(OutputStream blocks, StateWriter out) throws IOException {
        out.flush();
        blocks.close();
        return out.flushedBytes();
    }

    /** Restores a graph that has had no record. It reads nothing past a snapshot of sections. */
    public static void read(InputStream stream, QueryGraph graph) throws IOException {
        StateReader old = openIfFormat1(stream);
        if (old != null) {
            Format1.readQuery(old, graph);
            old.checkEnd();
        } else {
            readEachSection(stream, graph);
        }
    }

    /** The same, where the snapshot cannot be of format 1, so that a damaged first byte is not taken for that. */
    public static void readSections(InputStream stream, QueryGraph graph) throws IOException {
        int first = stream.read();
        if (first != 2 * FORMAT - 1) {
            throw new Refusal(first < 0 ? CheckedBlocks.ENDS_TOO_SOON : CheckedBlocks.DAMAGED);
        }
        readEachSection(stream, graph);
    }

    private static void readEachSection(InputStream stream, QueryGraph graph) throws IOException {
        // A stream that came later has no section, and a replay need not read every stream.
        Set<String> unread = readSome(
                stream,
                graph,
                id -> SectionIds.streamOf(id) == null || graph.sections().containsKey(id));
        unread.removeIf(id -> SectionIds.streamOf(id) != null);
        if (!unread.isEmpty()) {
            throw new IllegalStateException("the snapshot lacks the sections " + unread);
        }
        graph.finishReading();
    }

    /**
     * Reads the chosen sections, of a snapshot that may be of another query, and leaves the graph unfinished. Returns the ids that it
     * still lacks. A snapshot of format 1 has no sections to choose from.
     */
    public static Set<String> readChosen(InputStream stream, QueryGraph graph, Predicate<String> chosen)
            throws IOException {
        if (openIfFormat1(stream) != null) {
            throw new IllegalStateException("the snapshot is of format 1");
        }
        return readSome(stream, graph, chosen);
    }

    private static Set<String> readSome(InputStream stream, QueryGraph graph, Predicate<String> chosen)
            throws IOException {
        Set<String> unread = new LinkedHashSet<>(graph.sections().keySet());
        graph.sections().forEach((id, section) -> {
            if (section.isBlank()) {
                unread.remove(id);
            }
        });
        while (true) {
            InputStream blocks = new CheckedBlocks.Reader(new DataInputStream(stream));
            StateReader in = new StateReader(blocks);
            String id = in.readString();
            if (id.isEmpty()) {
                in.checkEnd();
                return unread;
            }
            if (chosen.test(id)) {
                graph.section(id, in.readString(), in.readInt()).read(in);
                in.checkEnd();
                unread.remove(id);
            } else {
                blocks.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    public static Summary summarize(InputStream stream) throws IOException {
        Map<String, List<SourceState>> sources = new LinkedHashMap<>();
        return new Summary(
                readHead(stream, (name, in) -> sources.put(name, List.of(Watermarks.readSources(in)))), sources);
    }

    /** Restores only the time of each stream, which is the same in every query's snapshot of one record. Returns the counters. */
    public static Counters readTimes(InputStream stream, Scans scans) throws IOException {
        Counters counters = readHead(
                stream,
                (name, in) -> scans.all().stream()
                        .filter(scan -> scan.stream.name().equals(name))
                        .forEach(scan -> scan.watermarks.read(in)));
        scans.shareClock();
        return counters;
    }

    /** The counters and the time of each stream come first in every snapshot. */
    private static Counters readHead(InputStream stream, BiConsumer<String, StateReader> times) throws IOException {
        StateReader old = openIfFormat1(stream);
        Counters counters = new Counters();
        if (old != null) {
            counters.read(old);
            times.accept("", old);
            return counters;
        }
        while (true) {
            InputStream blocks = new CheckedBlocks.Reader(new DataInputStream(stream));
            StateReader in = new StateReader(blocks);
            String id = in.readString();
            String streamName = SectionIds.streamOf(id);
            if (streamName == null && !id.equals(SectionIds.COUNTERS)) {
                return counters;
            }
            in.readString();
            in.readInt();
            if (streamName == null) {
                counters.read(in);
            } else {
                times.accept(streamName, in);
            }
            blocks.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static @Nullable StateReader openIfFormat1(InputStream stream) throws IOException {
        int first = new DataInputStream(stream).readUnsignedByte();
        if (first % 2 == 0) {
            PushbackInputStream whole = new PushbackInputStream(stream);
            whole.unread(first);
            return new StateReader(whole);
        }
        checkFormat((first + 1) / 2, "snapshot");
        return null;
    }
}
