package dev.weir.delta;

import static dev.weir.Aggregates.count;
import static dev.weir.Query.Mode.APPEND;
import static dev.weir.Query.Mode.COMPLETE;
import static dev.weir.Query.Mode.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import dev.weir.parquet.Counts;
import io.delta.kernel.Operation;
import io.delta.kernel.Table;
import io.delta.kernel.utils.CloseableIterable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaOutputTest {
    private final Query counts = Counts.query(APPEND);
    private Path state;
    private Path out;

    @BeforeEach
    void placeDirectories(@TempDir Path temp) {
        state = temp.resolve("state");
        out = temp.resolve("a table%20#1?");
    }

    /** Nine runs make a checkpoint, and so a merged file. */
    @ParameterizedTest
    @ValueSource(ints = {1, 9})
    void eachTypeArrivesAsItself(int runs) throws Exception {
        Schema.Builder fields = Schema.builder();
        var price = fields.decimal("price");
        var size = fields.integer("size");
        var ratio = fields.real("ratio");
        var name = fields.text("data.name");
        var flag = fields.bool("flag");
        var time = fields.timestamp("t");
        Query query = Query.builder().select(price, price.toDecimal(9, 2).as("cents"), size, ratio, name, flag, time);
        if (runs > 1) {
            Scans.create(out, TableSchema.of(query.columns()).type(), Map.of("delta.checkpointInterval", "9"));
        }
        for (int run = 0; run < runs; run++) {
            try (Weir weir = Weir.builder(fields.build())
                    .source("feed")
                    .query(
                            "q",
                            query,
                            DeltaOutput.to(out).applicationId("run " + run).sink(query))
                    .start()) {
                weir.source("feed")
                        .event(0)
                        .set(price, -1_234_567, 3)
                        .set(size, 7)
                        .set(ratio, 0.1)
                        .set(name, "é")
                        .set(flag, true)
                        .set(time, 2_003)
                        .add();
                weir.source("feed").event(0).add();
                weir.end();
            }
        }

        assertThat(Scans.latest(out).getSchema().fields())
                .map(field -> field.getDataType().toString())
                .containsExactly(
                        "Decimal(38, 18)", "Decimal(9, 2)", "long", "double", "string", "boolean", "timestamp");
        assertThat(Scans.rows(out))
                .hasSize(2 * runs)
                .containsOnly("-1234.567000000000000000|-1234.57|7|0.1|é|true|2", "null|".repeat(6) + "null");
        assertThat(Scans.fileCount(Scans.latest(out))).isEqualTo(1);
    }

    @Test
    void resumesFromTheTransactionIdInACheckpoint() throws Exception {
        Scans.create(out, Map.of("delta.checkpointInterval", "10"));
        Counts.run(state, counts, DeltaOutput.to(out).rollAt(1).sink(counts), 21, false);
        assertThat(Scans.latest(out).getLatestTransactionVersion(Scans.ENGINE, "weir"))
                .contains(10L);
        for (int version = 0; version < 10; version++) {
            Files.delete(out.resolve("_delta_log/%020d.json".formatted(version)));
        }
        Counts.run(state, counts, DeltaOutput.to(out).sink(counts), 100, true);

        assertThat(Scans.rows(out)).containsExactlyInAnyOrderElementsOf(Counts.rows(50));
    }

    @Test
    void aRunWithoutRowsCreatesTheTable() throws Exception {
        Counts.run(state, counts, DeltaOutput.to(out).sink(counts), 0, true);

        assertThat(Scans.latest(out).getSchema().fieldNames()).containsExactly("n", "total");
        assertThat(Scans.rows(out)).isEmpty();
    }

    @Test
    void completeModeReplacesTheRowsAndKeepsTheTable() throws Exception {
        Query table = Counts.query(COMPLETE);
        Counts.run(state, table, DeltaOutput.to(out).sink(table), 10, false);
        String id = Scans.latest(out).getMetadata().getId();
        Counts.run(state, table, DeltaOutput.to(out).rollAt(1).sink(table), 40, true);

        assertThat(Scans.rows(out)).isEqualTo(Counts.rows(20));
        assertThat(Scans.latest(out).getMetadata().getId()).isEqualTo(id);
    }

    @Test
    void twoWritersCreateAndAppendToOneTableAtOnce() throws Exception {
        appendFromTwoWriters(15);
    }

    @Test
    @Tag("long")
    void twoWritersMergeTheFilesOfOneTableAtOnce() throws Exception {
        Scans.create(out, Map.of("delta.checkpointInterval", "5"));
        appendFromTwoWriters(50);
    }

    private void appendFromTwoWriters(int windows) throws Exception {
        Stream.of("east", "west")
                .map(id -> CompletableFuture.runAsync(
                        () -> Counts.run(
                                state.resolveSibling(id),
                                counts,
                                DeltaOutput.to(out).applicationId(id).rollAt(1).sink(counts),
                                2L * windows,
                                true),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(Scans.rows(out))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Counts.rows(windows).stream(), Counts.rows(windows).stream())
                                .toList());
    }

    @Test
    void refusesWhatDeltaCannotExpress() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DeltaOutput.to(out).sink(Counts.query(UPDATE)))
                .withMessageContaining("append or complete");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DeltaOutput.to(out)
                        .sink(Query.builder().tumbling(Duration.ofSeconds(1)).select(count())))
                .withMessageContaining("with AS");
        assertThat(out).doesNotExist();
    }

    @Test
    void refusesATableThatItWouldSpoil() throws Exception {
        Counts.run(state, counts, DeltaOutput.to(out).sink(counts), 21, false);
        try (Weir running = Counts.start(state, counts, DeltaOutput.to(out).sink(counts))) {
            assertRefused(counts, DeltaOutput.to(out), "another run is writing");
        }
        assertRefused(counts, DeltaOutput.to(out), "ahead of the journal");
        assertRefused(counts, DeltaOutput.to(out).requireNew(), "rows of an earlier run");
        assertRefused(Counts.query(COMPLETE), DeltaOutput.to(out).applicationId("other"), "did not create");
        assertRefused(
                Query.builder().tumbling(Duration.ofSeconds(1)).select(count().as("n")),
                DeltaOutput.to(out),
                "other columns");
        assertThat(Scans.rows(out)).containsExactlyInAnyOrderElementsOf(Counts.rows(10));

        Path partitioned = out.resolveSibling("partitioned");
        Table.forPath(Scans.ENGINE, partitioned.toString())
                .createTransactionBuilder(Scans.ENGINE, "test", Operation.CREATE_TABLE)
                .withSchema(Scans.ENGINE, Scans.latest(out).getSchema())
                .withPartitionColumns(Scans.ENGINE, List.of("n"))
                .build(Scans.ENGINE)
                .commit(Scans.ENGINE, CloseableIterable.emptyIterable());
        assertRefused(counts, DeltaOutput.to(partitioned), "partitions");

        Files.move(out.resolve("_delta_log"), out.resolveSibling("log"));
        assertRefused(counts, DeltaOutput.to(out), "no Delta table");
    }

    private void assertRefused(Query query, DeltaOutput output, String reason) {
        assertThatThrownBy(() -> Counts.run(
                        Files.createTempDirectory(out.getParent(), "state"), query, output.sink(query), 9, true))
                .hasMessageContaining(reason);
    }
}
