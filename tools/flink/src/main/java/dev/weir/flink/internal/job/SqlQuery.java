package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.run.Plan;
import dev.weir.flink.HostedQuery;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Writers;
import java.io.ByteArrayOutputStream;
import org.apache.flink.util.Collector;

/** The job's query: events in, and for each row its line of text out. */
final class SqlQuery implements HostedQuery<InputEvent, byte[]> {
    private final Plan plan;
    private final long maxMemory;
    private final EventBatch scratch;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final Sink<Row> writer;
    private final byte[] header;

    SqlQuery(JobSpec spec) {
        plan = spec.plan();
        maxMemory = spec.maxMemory();
        scratch = EventBatch.of(schema());
        writer = Writers.rows(spec.format(), query(), plan.queries().get(0).columns(), Destination.stream(text));
        try {
            header = written();
        } catch (Exception e) {
            throw new IllegalStateException("cannot write a header to memory", e);
        }
    }

    /** What each output begins with. Empty for JSON Lines. */
    byte[] header() {
        return header;
    }

    @Override
    public Schema schema() {
        return JobSpec.schema(plan);
    }

    @Override
    public Query query() {
        return plan.queries().get(0).query();
    }

    @Override
    public void configure(Weir.Builder engine) {
        plan.options().configure(engine);
        if (maxMemory != JobSpec.NO_LIMIT) {
            engine.maxMemory(maxMemory);
        }
    }

    @Override
    public void write(InputEvent input, Event event) {
        input.fill(event, scratch);
    }

    @Override
    public void emit(Row row, Collector<byte[]> out) throws Exception {
        writer.accept(row);
        out.collect(written());
    }

    @Override
    public void beginTable(Collector<byte[]> out) throws Exception {
        writer.beginTable();
        byte[] separator = written();
        if (separator.length > 0) {
            out.collect(separator);
        }
    }

    private byte[] written() throws Exception {
        writer.flush();
        byte[] bytes = text.toByteArray();
        text.reset();
        return bytes;
    }
}
