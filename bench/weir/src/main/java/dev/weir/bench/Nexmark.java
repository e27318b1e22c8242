package dev.weir.bench;

import dev.weir.Event;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.LookupTable;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.bench.common.NexmarkEvent;
import dev.weir.bench.common.NexmarkRun;
import dev.weir.sql.ScriptPlan;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlInput;
import dev.weir.sql.SqlOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A query of Nexmark on Weir. The arguments are QUERY and EVENTS. The engine has the streams and the fields that the query names, as
 * Flink's planner leaves out the others; with {@code -Dwhole=true} it journals every event whole.
 */
public final class Nexmark {
    private static final boolean WHOLE = Boolean.getBoolean("whole");
    private static final int EVENTS_PER_COMMIT = 4096;

    private final Map<NexmarkEvent.Kind, EventStream> streams = new EnumMap<>(NexmarkEvent.Kind.class);
    private final Schema.Builder sideFields = Schema.builder();
    private final Expr.OfInteger sideId = sideFields.integer("id");
    private final Expr.OfText sideLabel = sideFields.text("label");
    private final EventStream sideInput = EventStream.lookupTable("side_input", sideFields.build());
    private final ScriptPlan plan;
    private final boolean isByTheClock;

    final Query query;

    Nexmark(String name) {
        Sql sql = Sql.parse(Objects.requireNonNull(NexmarkRun.queries("weir").get(name), "there is no such query"));
        Set<String> named = sql.columnNames().stream()
                .map(column -> column.substring(column.indexOf('.') + 1))
                .collect(Collectors.toSet());
        for (NexmarkEvent.Kind kind : NexmarkEvent.Kind.values()) {
            streams.put(kind, EventStream.named(kind.table(), schema(kind, named)));
        }
        ScriptPlan overAll = plan(sql);
        streams.keySet().removeIf(kind -> !WHOLE && !overAll.input(kind.table()).isRead());
        plan = plan(sql);
        isByTheClock = name.equals("q12");
        query = plan.queries().get(0).query();
    }

    private ScriptPlan plan(Sql sql) {
        List<SqlInput> inputs = new ArrayList<>(List.of(SqlInput.of(sideInput)));
        streams.values().forEach(stream -> inputs.add(SqlInput.of(stream).timeColumn("ts")));
        return sql.plan(inputs, new SqlOptions());
    }

    public static void main(String[] args) throws Exception {
        NexmarkRun.measure(args, (name, events) -> new Nexmark(name).measure(events));
    }

    private void measure(long events) throws IOException {
        Expr.OfInteger first = (Expr.OfInteger) query.columns().get(0);
        long[] rowsAndSum = new long[2];
        Sink<Row> sink = row -> {
            rowsAndSum[0]++;
            rowsAndSum[1] += row.get(first);
        };
        try (Scratch directory = new Scratch();
                Weir weir = engine(sink).journal(directory.path).start()) {
            NexmarkRun.onSourceStart();
            feed(weir, events, NexmarkRun.EVENTS_PER_SECOND);
            NexmarkRun.onSinkEnd(rowsAndSum[0], rowsAndSum[1]);
        }
    }

    Weir.Builder engine(Sink<Row> sink) {
        Weir.Builder engine = Weir.builder(plan.streams()).query("q", query, sink);
        streams.values().forEach(stream -> engine.source(stream.name(), stream));
        return isByTheClock ? engine.processingTime() : engine.delay(Duration.ofMillis(NexmarkEvent.DELAY_MS));
    }

    /** Returns after the last row. */
    @SuppressWarnings("EnumOrdinal")
    void feed(Weir weir, long events, int eventsPerSecond) {
        LookupTable table = weir.lookupTable(sideInput);
        for (int id = 0; id < NexmarkEvent.SIDE_INPUT_ROWS; id++) {
            table.put().set(sideId, id).set(sideLabel, String.valueOf(id)).add();
        }
        table.commit();
        Feed[] feeds = new Feed[NexmarkEvent.Kind.values().length];
        streams.forEach((kind, stream) -> feeds[kind.ordinal()] = new Feed(kind, stream, weir.source(stream.name())));
        NexmarkEvent next = new NexmarkEvent(eventsPerSecond);
        for (long number = 0; number < events; number++) {
            next.become(number);
            Feed feed = feeds[next.kind.ordinal()];
            if (feed != null) {
                feed.add(next);
            }
            for (int kind = 0; number % EVENTS_PER_COMMIT == 0 && kind < feeds.length; kind++) {
                if (feeds[kind] != null) {
                    feeds[kind].source.commit();
                }
            }
        }
        weir.end();
    }

    private static final class Feed {
        final Source source;
        private final Expr[] fields;
        private final int[] columns;

        Feed(NexmarkEvent.Kind kind, EventStream stream, Source source) {
            this.source = source;
            fields = stream.schema().fields().toArray(Expr[]::new);
            columns = Stream.of(fields)
                    .mapToInt(field -> kind.columns.indexOf(field.name()))
                    .toArray();
        }

        void add(NexmarkEvent from) {
            Event event = source.event(from.timeMs * 1_000_000);
            for (int i = 0; i < fields.length; i++) {
                long value = from.numbers[columns[i]];
                if (fields[i] instanceof Expr.OfInteger integer) {
                    event.set(integer, value);
                } else if (fields[i] instanceof Expr.OfText text) {
                    event.set(text, NexmarkEvent.TEXT, (int) value, from.lengths[columns[i]]);
                } else {
                    event.set((Expr.OfTimestamp) fields[i], value * 1_000_000);
                }
            }
            event.add();
        }
    }

    private static Schema schema(NexmarkEvent.Kind kind, Set<String> named) {
        Schema.Builder fields = Schema.builder();
        for (int i = 0; i < kind.columns.size(); i++) {
            if (!WHOLE && !named.contains(kind.columns.get(i))) {
                continue;
            }
            switch (kind.types.charAt(i)) {
                case 'I' -> fields.integer(kind.columns.get(i));
                case 'T' -> fields.text(kind.columns.get(i));
                default -> fields.timestamp(kind.columns.get(i));
            }
        }
        return fields.build();
    }
}
