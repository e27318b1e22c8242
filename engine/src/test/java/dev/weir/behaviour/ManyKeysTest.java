package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More keys than the model's streams have, so that they outgrow the cache and go both one by one and all at once. */
class ManyKeysTest {
    private static final int SLIDE = 20_000;
    private static final int DISORDER = 5_000;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyKeyKeepsItsCountWhileOthersComeAndGo(int overlap) {
        Schema.Builder fields = Schema.builder();
        Expr.OfText name = fields.text("name");
        Expr.OfInteger events = count();
        Query query = Query.groupBy(name)
                .sliding(ofNanos((long) overlap * SLIDE), ofNanos(SLIDE))
                .select(events);
        Map<String, Long> expected = new HashMap<>();
        List<String> rows = new ArrayList<>();
        Random random = new Random(overlap);

        try (Weir weir = Weir.builder(fields.build())
                .waiting(Weir.Waiting.THREADLESS)
                .delay(ofNanos(DISORDER))
                .source("feed")
                .query("q", query, row -> rows.add(row.value(name) + " " + row.windowEnd() + "=" + row.get(events)))
                .start()) {
            Source source = weir.source("feed");
            for (int i = 0; i < 6 * SLIDE; i++) {
                long time = (long) DISORDER + i - random.nextInt(DISORDER);
                int key = random.nextInt(i / SLIDE % 3 == 1 ? 300 : 50_000);
                String text = key % 97 == 0 ? null : (key % 2 == 0 ? "" : "a name too long for a code ") + key;
                source.event(time).set(name, text).add();
                for (int window = 1; window <= overlap; window++) {
                    expected.merge(text + " " + (time / SLIDE + window) * SLIDE, 1L, Long::sum);
                }
                if (i % 700 == 0) {
                    source.commit();
                    weir.poll();
                }
            }
            weir.end();

            assertThat(weir.metrics().queries().get(0).keys()).isZero();
        }

        assertThat(rows.stream().sorted().toList())
                .isEqualTo(expected.entrySet().stream()
                        .map(Object::toString)
                        .sorted()
                        .toList());
    }
}
