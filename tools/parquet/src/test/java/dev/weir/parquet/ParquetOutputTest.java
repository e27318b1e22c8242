package dev.weir.parquet;

import static dev.weir.Query.Mode.APPEND;
import static dev.weir.Query.Mode.COMPLETE;
import static dev.weir.Query.Mode.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import dev.weir.parquet.internal.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetOutputTest {
    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfDecimal price = fields.decimal("price");
    private final Query counts = Counts.query(APPEND);
    private Path state;
    private Path out;

    @BeforeEach
    void placeDirectories(@TempDir Path temp) {
        state = temp.resolve("state");
        out = temp.resolve("out");
    }

    @Test
    void eachTypeArrivesAsItself() throws Exception {
        var size = fields.integer("size");
        var ratio = fields.real("ratio");
        var name = fields.text("count(*) é");
        var flag = fields.bool("flag");
        var time = fields.timestamp("t");
        Query query = Query.builder()
                .select(
                        price,
                        price.toDecimal(9, 2).as("small"),
                        price.toDecimal(18, 4).as("medium"),
                        price.toDecimal(19, 0).as("wide"),
                        size,
                        ratio,
                        name,
                        flag);
        write(
                query,
                ParquetOutput.to(out),
                List.of(
                        event -> event.set(price, -1_234_567, 3)
                                .set(size, Long.MIN_VALUE)
                                .set(ratio, 0.1)
                                .set(name, "a,\"😀")
                                .set(flag, true)
                                .set(time, 1),
                        event -> {}));

        assertThat(Duck.run("SELECT column_name, column_type FROM (DESCRIBE FROM '" + out + "/*.parquet')"))
                .containsExactly(
                        "price|DECIMAL(38,18)",
                        "small|DECIMAL(9,2)",
                        "medium|DECIMAL(18,4)",
                        "wide|DECIMAL(19,0)",
                        "size|BIGINT",
                        "ratio|DOUBLE",
                        "count(*) é|VARCHAR",
                        "flag|BOOLEAN");
        assertThat(Duck.select("*", out))
                .containsExactly(
                        "-1234.567000000000000000|-1234.57|-1234.5670|-1235|-9223372036854775808|0.1|a,\"😀|true",
                        "null|".repeat(7) + "null");
    }

    @Test
    void timesKeepTheirNanosecondsUnlessAskedNotTo() throws Exception {
        var time = fields.timestamp("t");
        Query query = Query.builder().select(time);
        List<Consumer<Event>> events = List.of(event -> event.set(time, -1_001), event -> event.set(time, 2_003));
        Path micros = out.resolveSibling("micros");
        write(query, ParquetOutput.to(out), events);
        write(query, ParquetOutput.to(micros).microseconds(), events);

        assertThat(Duck.select("typeof(t), epoch_us(t)", micros))
                .containsExactly("TIMESTAMP WITH TIME ZONE|-2", "TIMESTAMP WITH TIME ZONE|2");
        assertThat(Duck.select("typeof(t), epoch_us(t)", out)).last().isEqualTo("TIMESTAMP WITH TIME ZONE|2");
        // DuckDB reads no nanoseconds of a time with a zone.
        assertThat(ParquetInputTest.lines(Disk.list(out, "*.parquet").get(0)))
                .containsExactly(
                        "{\"t\":\"1969-12-31T23:59:59.999998999Z\"}", "{\"t\":\"1970-01-01T00:00:00.000002003Z\"}");
    }

    @Test
    void aDecimalIsRoundedToItsColumnButNeverCutShort() throws Exception {
        Query query = Query.builder().select(price);
        write(
                query,
                ParquetOutput.to(out),
                List.of(event -> event.set(price, -15, 19), event -> event.set(price, -99, -18)));
        assertThat(Duck.select("price::VARCHAR", out))
                .containsExactly("-0.000000000000000002", "-99000000000000000000.000000000000000000");

        assertThatThrownBy(() -> write(
                        query,
                        ParquetOutput.to(out.resolveSibling("large")),
                        List.of(event -> event.set(price, 1, -20))))
                .hasStackTraceContaining(
                        "column 'price' of row 1 is 100000000000000000000, which is too large for decimal(38, 18)");
    }

    @Test
    void filesRollBySizeAndTheirNamesSortAsTheirRows() throws Exception {
        Counts.run(state, counts, ParquetOutput.to(out).rollAt(1000).sink(counts), 2000, true);

        assertThat(Duck.select("*", out)).isEqualTo(Counts.rows(1000));
        assertThat(Duck.run("SELECT max(num_rows) < 100 FROM parquet_file_metadata('" + out + "/*.parquet')"))
                .containsExactly("true");
    }

    @Test
    void aFileAppearsWhenItsTimeIsUpAndNotBefore() throws Exception {
        Query query = Query.builder().select(price);
        long[] now = {0};
        try (Weir weir = Weir.builder(fields.build())
                .waiting(Weir.Waiting.THREADLESS)
                .clock(() -> now[0])
                .source("feed")
                .query(
                        "q",
                        query,
                        ParquetOutput.to(out).rollEvery(Duration.ofSeconds(5)).sink(query))
                .start()) {
            weir.source("feed").event(0).set(price, 1, 0).add();
            weir.source("feed").commit();
            now[0] = 4_000_000_000L;
            weir.poll();
            assertThat(Disk.list(out, "*.parquet")).isEmpty();

            now[0] = 5_000_000_000L;
            weir.poll();
            assertThat(Duck.select("price::INT", out)).containsExactly("1");
        }
    }

    @Test
    void filesThatAConsumerTookAreNotWrittenAgain() throws Exception {
        run(counts, 21);
        Disk.deleteAll(out, "*.parquet");
        run(counts, 41);

        assertThat(Duck.select("*", out)).isEqualTo(Counts.rows(20).subList(10, 20));
    }

    @Test
    void recoveryShowsTheFileThatWasCommittedAndDropsTheOneThatWasNot() throws Exception {
        run(counts, 21);
        Files.move(out.resolve("part-0000000000000000010.parquet"), out.resolve(".weir-10.tmp"));
        Files.copy(out.resolve(".weir-10.tmp"), out.resolve(".weir-15.tmp"));
        run(counts, 41);

        assertThat(Duck.select("*", out)).isEqualTo(Counts.rows(20));
        assertThat(Disk.list(out, ".*")).isEmpty();
    }

    @Test
    void aRunWithoutRowsLeavesAReadableDirectory() throws Exception {
        run(counts, 1);
        assertThat(Duck.select("count(total)", out)).containsExactly("0");

        run(counts, 5);
        assertThat(Duck.select("*", out)).isEqualTo(Counts.rows(2));
    }

    @Test
    void completeModeKeepsOnlyTheLatestTable() throws Exception {
        Query table = Counts.query(COMPLETE);
        run(table, 10);
        Counts.run(state, table, ParquetOutput.to(out).rollAt(100).sink(table), 2000, true);

        assertThat(Disk.list(out, "*.parquet")).containsExactly(out.resolve("table.parquet"));
        assertThat(Duck.select("*", out)).isEqualTo(Counts.rows(1000));
    }

    @Test
    void refusesUpdateModeAndNamesThatClash() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ParquetOutput.to(out).sink(Counts.query(UPDATE)))
                .withMessageContaining("append or complete");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ParquetOutput.to(out).sink(Query.builder().select(price, price.as("PRICE"))))
                .withMessageContaining("'PRICE'");
        assertThat(out).doesNotExist();
    }

    @Test
    void refusesADirectoryThatIsNotItsOwn() throws Exception {
        run(counts, 21);
        try (Weir running = Counts.start(state, counts, ParquetOutput.to(out).sink(counts))) {
            assertRefused(counts, ParquetOutput.to(out), "another run is writing");
        }
        assertRefused(counts, ParquetOutput.to(out), "ahead of the journal");
        assertRefused(counts, ParquetOutput.to(out).requireNew(), "rows of an earlier run");
        assertRefused(Counts.query(COMPLETE), ParquetOutput.to(out), "another query");
        Files.writeString(out.resolve("_weir.commit"), "format 2\n");
        assertRefused(counts, ParquetOutput.to(out), "damaged");
        Files.delete(out.resolve("_weir.commit"));
        assertRefused(counts, ParquetOutput.to(out), "other data");
        assertRefused(counts, ParquetOutput.to(out.resolve("_weir.lock")), "is a file");

        assertThat(Duck.select("*", out)).isEqualTo(Counts.rows(10));
    }

    private void assertRefused(Query query, ParquetOutput output, String reason) {
        assertThatThrownBy(() -> Counts.run(
                        Files.createTempDirectory(out.getParent(), "state"), query, output.sink(query), 9, true))
                .hasMessageContaining(reason);
    }

    private void run(Query query, long events) {
        Counts.run(state, query, ParquetOutput.to(out).sink(query), events, false);
    }

    private void write(Query query, ParquetOutput output, List<Consumer<Event>> events) {
        try (Weir weir = Weir.builder(fields.build())
                .source("feed")
                .query("q", query, output.sink(query))
                .start()) {
            for (Consumer<Event> values : events) {
                Event event = weir.source("feed").event(0);
                values.accept(event);
                event.add();
            }
            weir.end();
        }
    }
}
