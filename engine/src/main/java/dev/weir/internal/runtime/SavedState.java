package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.CheckedBlocks;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.checkpoint.format1.Format1;
import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;

/**
 * The whole state of an engine without a journal, for a host that does the storing.
 *
 * <pre>
 * | "WEIR" | format | in checked blocks: | catalog | position | then each query's snapshot, in the catalog's order |
 * </pre>
 *
 * In format 1 the snapshots lay inside those blocks.
 */
final class SavedState {
    private static final byte[] MAGIC = {'W', 'E', 'I', 'R'};

    private SavedState() {}

    /** Writes the state. All queries must be at the same record. */
    static void write(Settings settings, List<RunningQuery> queries, OutputStream stream) throws IOException {
        stream.write(MAGIC);
        stream.write(QuerySnapshot.FORMAT);
        try {
            OutputStream blocks = new CheckedBlocks.Writer(new DataOutputStream(stream));
            StateWriter out = new StateWriter().open(blocks);
            new StoredCatalog(settings.catalog(), 0).write(out);
            out.writeLong(queries.get(0).position());
            out.flush();
            blocks.close();
            for (RunningQuery query : queries) {
                QuerySnapshot.write(query.graph(), stream, out);
            }
        } catch (UncheckedIOException e) {
            throw new IOException("cannot save the state: " + e.getMessage(), e);
        }
    }

    static void read(Settings settings, List<RunningQuery> queries, InputStream stream) {
        int format = readFormat(stream);
        StateReader in = new StateReader(new CheckedBlocks.Reader(new DataInputStream(stream)));
        Catalog catalog = settings.agreedWith(
                StoredCatalog.read(in, "saved state").catalog(), "saved state", "start without it.");
        long position = in.readLong();
        for (Catalog.Query stored : catalog.queries()) {
            boolean last = stored.id() == queries.size() - 1;
            named(stored.name(), queries).load(graph -> {
                if (format == Format1.NUMBER) {
                    Format1.readQuery(in, graph);
                } else {
                    QuerySnapshot.readSections(stream, graph);
                }
                if (last) {
                    in.checkEnd();
                }
            });
        }
        queries.forEach(query -> resume(query, position));
    }

    private static int readFormat(InputStream stream) {
        try {
            int format = Arrays.equals(MAGIC, stream.readNBytes(MAGIC.length)) ? stream.read() : 0;
            if (format < Format1.NUMBER || format > QuerySnapshot.FORMAT) {
                throw new Refusal("this is not a state that this version of Weir can have saved");
            }
            return format;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RunningQuery named(String name, List<RunningQuery> queries) {
        return queries.stream()
                .filter(query -> query.setup.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void resume(RunningQuery query, long position) {
        Counters counters = query.graph().counters();
        resume(query, query.setup.rows(), counters.lastRowNumber());
        resume(query, query.setup.rejects(), counters.lastRejectNumber());
        query.resumeAt(position);
    }

    private static void resume(RunningQuery query, Delivery sink, long lastNumber) {
        sink.assumeDelivered(lastNumber);
        if (!sink.canResumeAfter(lastNumber)) {
            throw new Refusal("a sink of query '" + query.setup.name() + "' has " + sink.committed() + " of the "
                    + lastNumber + " items that came before the saved state; restore the sink, or an earlier state");
        }
    }
}
