package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.EventStream;
import dev.weir.LookupTable;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.flink.internal.HostedDataflow;
import dev.weir.flink.internal.InputEvent;
import dev.weir.formats.read.LookupFile;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.JsonRows;
import dev.weir.formats.write.Writers;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** One query of the job: events in, and for each row its line of text out. */
final class SqlQuery implements HostedDataflow<InputEvent, byte[]> {
    /** For a topic, each row is a line with its key and then one with its value. Either can be empty, for null. */
    record Choice(String name, Format format, boolean withKeys) implements Serializable {}

    private final JobSpec spec;
    private final PlannedQuery planned;
    private final @Nullable JsonRows keys;
    private final Plan plan;
    private final Map<String, EventBatch> scratch = new HashMap<>();
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final Sink<Row> writer;
    private final byte[] header;

    SqlQuery(JobSpec spec, Choice choice) {
        this.spec = spec;
        plan = spec.plan();
        planned = plan.only(choice.name).queries().get(0);
        streams().forEach(stream -> scratch.put(stream.name(), EventBatch.of(stream.schema())));
        keys = choice.withKeys ? JsonRows.keys(query(), planned.keys()) : null;
        writer = Writers.rows(choice.format, query(), planned.columns(), Destination.stream(text));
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
    public List<EventStream> streams() {
        return plan.inputs().stream()
                .map(input -> plan.options().configure(input.stream()))
                .toList();
    }

    @Override
    public Query query() {
        return planned.query();
    }

    @Override
    public void configure(Weir.Builder engine) {
        plan.options().configure(engine);
        if (spec.maxMemory() != JobSpec.NO_LIMIT) {
            engine.maxMemory(spec.maxMemory());
        }
    }

    @Override
    public void fill(String name, LookupTable table) {
        try (LookupFile file =
                LookupFile.open(spec.lookupFile(name), spec.reading(name).build())) {
            file.load(table, plan.binding(name));
        }
    }

    @Override
    public void write(String stream, InputEvent input, Event event) {
        input.fill(event, Objects.requireNonNull(scratch.get(stream)));
    }

    @Override
    public void emit(Row row, Collector<byte[]> out) throws Exception {
        if (keys != null) {
            text.writeBytes(((query().isAggregated() ? keys.format(row) : "") + "\n").getBytes(StandardCharsets.UTF_8));
        }
        if (keys != null && row.change() == Row.Change.DELETED) {
            text.write('\n');
        } else {
            writer.accept(row);
        }
        out.collect(written());
    }

    @Override
    public void beginTable(Collector<byte[]> out) throws Exception {
        writer.beginTable();
        byte[] separator = written();
        if (separator.length > 0 && keys == null) {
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
