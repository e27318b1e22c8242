package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SavedStateTest {
    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger key = fields.integer("key");
    private final Expr.OfInteger id = fields.integer("id");
    private final List<String> rows = new ArrayList<>();

    private Weir.Builder engine(long gapNanos) {
        Query query = Query.groupBy(key).sessions(Duration.ofNanos(gapNanos)).select(key, Aggregates.countDistinct(id));
        return Weir.builder(fields.build())
                .waiting(Weir.Waiting.THREADLESS)
                .delay(Duration.ofNanos(20_000))
                .source("feed")
                .query("query", query, row -> rows.add(row.number() + " " + row.windowStart() + " " + row));
    }

    private static byte[] save(Weir weir) throws IOException {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        weir.save(state);
        return state.toByteArray();
    }

    private List<String> run(int restartEvery) throws IOException {
        rows.clear();
        Random random = new Random(1);
        Weir weir = engine(900).start();
        for (int i = 1; i <= 40_000; i++) {
            weir.source("feed")
                    .event(i - random.nextInt(50))
                    .set(key, random.nextInt(900))
                    .set(id, random.nextLong())
                    .add();
            if (i % restartEvery == 0) {
                byte[] state = save(weir);
                weir.close();
                weir = engine(900).startFrom(new ByteArrayInputStream(state));
            }
        }
        weir.end();
        weir.close();
        return List.copyOf(rows);
    }

    @Test
    void goesOnAsIfItHadNeverStopped() throws IOException {
        assertThat(run(7_001)).hasSizeGreaterThan(1_000).isEqualTo(run(Integer.MAX_VALUE));
    }

    @Test
    void refusesAnotherQueryAndAnyDamage() throws IOException {
        byte[] state;
        try (Weir weir = engine(5).start()) {
            weir.source("feed").event(1).set(key, 1).add();
            state = save(weir);
        }
        assertThatThrownBy(() -> engine(6).startFrom(new ByteArrayInputStream(state)))
                .isInstanceOf(WeirException.class)
                .hasMessageContainingAll("another query", "window");
        for (int at = 0; at < state.length; at++) {
            byte[] flipped = state.clone();
            flipped[at] ^= 4;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(state, at))) {
                assertThatThrownBy(() -> engine(5).startFrom(new ByteArrayInputStream(damaged)))
                        .isInstanceOf(WeirException.class)
                        .hasMessageContaining("saved");
            }
        }
        InputStream followed = new ByteArrayInputStream(Arrays.copyOf(state, state.length + 3));
        engine(5).startFrom(followed).close();
        assertThat(followed.readAllBytes()).hasSize(3);
    }

    @Test
    void anEngineWithThreadsCannotSave() {
        try (Weir weir = engine(5).waiting(Weir.Waiting.BLOCK).start()) {
            assertThatThrownBy(() -> weir.save(OutputStream.nullOutputStream())).hasMessageContaining("threadless");
        }
    }

    @Test
    void aStreamSplitsByWhatKeysAndIdentityShare() {
        Expr count = Aggregates.count();
        assertThat(Query.groupBy(key, id).select(count).partitionKeys()).containsExactly(key, id);
        assertThat(Query.groupBy(key, id).dedup(id).select(count).partitionKeys())
                .containsExactly(id);
        assertThat(Query.builder().dedup(id).select(key).partitionKeys()).containsExactly(id);
        assertThat(Query.groupBy(key).dedup(id).select(count).partitionKeys()).isEmpty();
        assertThat(Query.groupBy(key).mode(Query.Mode.COMPLETE).select(count).partitionKeys())
                .isEmpty();
    }
}
