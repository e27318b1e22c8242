package dev.weir.formats.write;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.last;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.windowStart;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WritersTest {
    private static final long SECOND = 1_000_000_000;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText name = fields.text("name");
    private final Expr.OfDecimal price = fields.decimal("price");
    private final Expr.OfDouble ratio = fields.real("ratio");
    private final Expr.OfInteger size = fields.integer("size");
    private final Expr.OfBoolean open = fields.bool("open");
    private final Schema schema = fields.build();
    private final Query everything =
            Query.builder().zone(ZoneId.of("Asia/Kolkata")).select(eventTime().as("t"), name, price, ratio, size, open);

    @TempDir
    Path directory;

    @Test
    void csv() {
        assertThat(written(Format.CSV, everything, this::samples)).isEqualTo("""
                t,name,price,ratio,size,open
                1970-01-01T05:30:01.500+05:30,"a,""b""
                é",0.00000035,0.0001,-7,true
                1970-01-01T05:30:02+05:30,"",12000,-Infinity,,
                1970-01-01T05:30:03.000000001+05:30,,,20000000000.0,,
                """);
    }

    @Test
    void jsonLines() {
        assertThat(written(Format.JSONL, everything, this::samples)).isEqualTo("""
                {"t":"1970-01-01T05:30:01.500+05:30","name":"a,\\"b\\"\\né","price":0.00000035,"ratio":0.0001,"size":-7,"open":true}
                {"t":"1970-01-01T05:30:02+05:30","name":"","price":12000,"ratio":"-Infinity","size":null,"open":null}
                {"t":"1970-01-01T05:30:03.000000001+05:30","name":null,"price":null,"ratio":20000000000.0,"size":null,"open":null}
                """);
    }

    @Test
    void aCompanionStandsInForItsText() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<Column> columns = List.of(new Column("v", name, price, open), new Column("v", size, null, null));
        run(everything, Writers.rows(Format.JSONL, everything, columns, Destination.stream(out)), source -> {
            source.event(0).set(name, "7").add();
            source.event(0).set(name, "7").set(price, 7, 0).add();
            source.event(0).set(name, "true").set(open, true).add();
        });
        assertThat(out.toString(UTF_8).lines())
                .containsExactly("{\"v\":\"7\",\"v_2\":null}", "{\"v\":7,\"v_2\":null}", "{\"v\":true,\"v_2\":null}");
    }

    @Test
    void aSpreadsheetRunsNoTextAndLosesNoDigits() {
        Query query = Query.builder().select(name.as("=head"));
        List<String> marked =
                List.of("=1+1", "+1", "-1+1", "@A1", " =A1", "\t=A1", "＝A1", "007", "12E3", "1234567890123456");
        List<String> plain = List.of("-5", "0.25", "a=b", "10.0.0.1");
        List<String> expected = new ArrayList<>(List.of("\uFEFF\"'=head\""));
        marked.forEach(text -> expected.add("\"'" + text + "\""));
        expected.addAll(plain);

        String written = written(Format.SPREADSHEET, query, source -> {
            marked.forEach(text -> source.event(0).set(name, text).add());
            plain.forEach(text -> source.event(0).set(name, text).add());
        });

        assertThat(written.lines()).containsExactlyElementsOf(expected);
    }

    @Test
    void aTableAlignsWideTextAndEscapesControls() {
        String written = written(Format.TABLE, Query.builder().select(name, size), source -> {
            source.event(0).set(name, "東京証券取引所").set(size, 1).add();
            source.event(0).set(name, "\033[2J\n").set(size, 22).add();
            source.event(0).set(name, "e\u0301").set(size, 333).add();
            source.event(0).set(name, "x").add();
        });
        assertThat(written.lines())
                .containsExactly(
                        "name               size",
                        "--------------  -------",
                        "東京証券取引所        1",
                        "\\u001b[2J\\n          22",
                        "e\u0301                   333",
                        "x");
    }

    @Test
    void eachTableOfCompleteModeHasItsOwnHeaderAndWidths() {
        Query query = Query.builder()
                .mode(Query.Mode.COMPLETE)
                .triggerEveryEvent()
                .select(last(name).as("name"));
        Consumer<Source> events = source -> {
            source.event(0).set(name, "a long name").add();
            source.event(1).set(name, "b").add();
        };
        assertThat(written(Format.CSV, query, events)).startsWith("name\na long name\nname\nb\n");
        assertThat(written(Format.TABLE, query, events))
                .startsWith("name\n-----------\na long name\n\nname\n-------\nb\n");
    }

    @Test
    void updateModeStartsWithTheChange() {
        Query query = Query.builder()
                .tumbling(Duration.ofSeconds(1))
                .allowedLateness(Duration.ofSeconds(5))
                .select(count().as("n"));
        assertThat(written(Format.CSV, query, source -> {
                    source.event(0).add();
                    source.event(SECOND).add();
                    source.event(0).add();
                }))
                .isEqualTo("change,n\nclosed,1\nrevised,2\nclosed,1\n");
    }

    @Test
    void noRowsStillGiveAHeader() {
        Query query = Query.builder().select(name, size);
        assertThat(written(Format.CSV, query, source -> {})).isEqualTo("name,size\n");
        assertThat(written(Format.TABLE, query, source -> {}))
                .startsWith("name")
                .hasLineCount(2);
    }

    @Test
    void rejectsAreJsonLines() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] raw = "1,\"x".getBytes(UTF_8);
        try (Weir weir = Weir.builder(schema)
                .source("in")
                .query(
                        "q",
                        everything,
                        row -> {},
                        Writers.rejects(Destination.stream(out), reject -> reject.source() + ".csv"))
                .start()) {
            weir.source("in")
                    .event()
                    .malformed("an open quote")
                    .raw(raw, 0, raw.length, 3)
                    .add();
            weir.end();
        }
        assertThat(out.toString(UTF_8)).isEqualTo("""
                {"reason":"malformed","source":"in.csv","line":3,"detail":"an open quote","record":"1,\\"x"}
                """);
    }

    @ParameterizedTest
    @EnumSource(Format.class)
    void restartsGiveTheBytesOfAnUnbrokenRun(Format format) throws Exception {
        for (Query.Mode mode : Query.Mode.values()) {
            Query query = Query.groupBy(name)
                    .tumbling(Duration.ofSeconds(3))
                    .mode(mode)
                    .select(windowStart(), name, count());
            byte[] unbroken = Files.readAllBytes(runInParts(format, query, mode + "-whole", 0, 20));
            assertThat(runInParts(format, query, mode + "-parts", 0, 1, 8, 8, 20))
                    .hasBinaryContent(unbroken);
            assertThat(new String(unbroken, UTF_8)).contains("n".repeat(20));
        }
    }

    @ParameterizedTest
    @EnumSource(Format.class)
    void writingARowAllocatesNothing(Format format) throws Exception {
        List<Row> rows = new ArrayList<>();
        run(everything, row -> rows.add(row.copy()), this::samples);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Sink<Row> sink = Writers.rows(format, everything, Destination.stream(OutputStream.nullOutputStream()));
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 30_000; i++) {
                sink.accept(rows.get(i % rows.size()));
            }
            sink.flush();
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(30_000);
    }

    /** Each part is an engine of its own, which adds the events between two of the bounds. */
    private Path runInParts(Format format, Query query, String run, int... bounds) {
        Path file = directory.resolve(run + ".out");
        for (int part = 1; part < bounds.length; part++) {
            Sink<Row> sink = Writers.rows(
                    format, query, Destination.exactlyOnce(file, directory.resolve(run + ".commit"), false));
            try (Weir weir = Weir.builder(schema)
                    .journal(directory.resolve(run))
                    .clock(() -> 0)
                    .source("in")
                    .query("q", query, sink)
                    .start()) {
                for (int i = bounds[part - 1]; i < bounds[part]; i++) {
                    weir.source("in")
                            .event(i * SECOND)
                            .set(name, "n".repeat(i + 1))
                            .add();
                }
                if (part == bounds.length - 1) {
                    weir.end();
                }
            }
        }
        return file;
    }

    private void samples(Source source) {
        source.event(3 * SECOND / 2)
                .set(name, "a,\"b\"\né")
                .set(price, 35, 8)
                .set(ratio, 1e-4)
                .set(size, -7)
                .set(open, true)
                .add();
        source.event(2 * SECOND)
                .set(name, "")
                .set(price, 12, -3)
                .set(ratio, Double.NEGATIVE_INFINITY)
                .add();
        source.event(3 * SECOND + 1).set(ratio, 2e10).add();
    }

    private String written(Format format, Query query, Consumer<Source> events) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        run(query, Writers.rows(format, query, Destination.stream(out)), events);
        return out.toString(UTF_8);
    }

    private void run(Query query, Sink<Row> sink, Consumer<Source> events) {
        try (Weir weir =
                Weir.builder(schema).source("in").query("q", query, sink).start()) {
            events.accept(weir.source("in"));
            weir.end();
        }
    }
}
