package dev.weir.internal.runtime;

import dev.weir.internal.core.Counters;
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
 * | magic | in checked blocks: | definition, with the format | position | each query's snapshot |
 * </pre>
 */
final class SavedState {
    private static final byte[] MAGIC = {'W', 'E', 'I', 'R', 1};

    private SavedState() {}

    /** All queries are at the same record. */
    static void write(Settings settings, List<RunningQuery> queries, OutputStream stream) throws IOException {
        stream.write(MAGIC);
        OutputStream blocks = new CheckedBlocks.Writer(new DataOutputStream(stream));
        try {
            StateWriter out = new StateWriter().open(blocks);
            Definition.of(settings).write(out);
            out.writeLong(queries.get(0).position());
            queries.forEach(query -> query.machine.write(out));
            out.flush();
        } catch (UncheckedIOException e) {
            throw new IOException("cannot save the state: " + e.getMessage(), e);
        }
        blocks.close();
    }

    static void read(Settings settings, List<RunningQuery> queries, InputStream stream) {
        try {
            if (!Arrays.equals(MAGIC, stream.readNBytes(MAGIC.length))) {
                throw new Refusal("this is not a state that this version of Weir can have saved");
            }
            InputStream blocks = new CheckedBlocks.Reader(new DataInputStream(stream));
            StateReader in = new StateReader(blocks);
            List<String> differences = Definition.of(settings).differencesFrom(Definition.read(in, "saved state"));
            if (!differences.isEmpty()) {
                throw new Refusal("the saved state was made for another query or other options:\n"
                        + String.join("\n", differences)
                        + "\nUse what it was made for, or start without it.");
            }
            long position = in.readLong();
            for (int i = 0; i < queries.size(); i++) {
                queries.get(i).load(in, i == queries.size() - 1);
            }
            queries.forEach(query -> resume(query, position));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void resume(RunningQuery query, long position) {
        Counters counters = query.machine.counters();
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
