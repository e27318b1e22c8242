package dev.weir.functions;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.distinctSketch;
import static dev.weir.Aggregates.mergeDistinct;
import static dev.weir.Aggregates.mergePercentile;
import static dev.weir.Aggregates.percentileSketch;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowStart;
import static dev.weir.functions.Run.EVENTS;
import static dev.weir.functions.Run.N;
import static dev.weir.functions.Run.TEXT;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DistinctSketch;
import dev.weir.Expr;
import dev.weir.PercentileSketch;
import dev.weir.Query;
import dev.weir.Relation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SketchRollUpTest {
    private static List<List<Object>> rows(Query query, Path state) {
        Random random = new Random(1);
        try (Run run = new Run(query, EVENTS, state)) {
            for (int i = 0; i < 6000; i++) {
                run.stage(i, event -> event.set(N, random.nextInt(5000) - 1000));
                if (state != null && i % 2500 == 1234) {
                    run.restart();
                }
            }
            return run.end();
        }
    }

    private static Query.Builder sliding(Relation rows) {
        return Query.from(rows).sliding(ofNanos(3000), ofNanos(300));
    }

    private static Relation sketches(Expr.OfText sketch, long nanos) {
        return Query.from(EVENTS)
                .tumbling(ofNanos(nanos))
                .select(windowStart(), sketch)
                .as("sketches");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 12, 16})
    void mergedSketchesGiveJustWhatTheValuesWould(int precision, @TempDir Path state) {
        Expr.OfText distinct = distinctSketch(N, precision);
        Expr.OfText histogram = percentileSketch(N);
        Relation small = Query.from(EVENTS)
                .tumbling(ofNanos(100))
                .select(windowStart(), distinct, histogram)
                .as("small");
        Query rolled = sliding(small)
                .select(mergeDistinct(small.column(distinct)), mergePercentile(small.column(histogram), 0.99));
        Query direct = sliding(EVENTS).select(approxCountDistinct(N, precision), approxPercentile(N, 0.99));
        assertThat(rows(rolled, state)).hasSize(29).isEqualTo(rows(direct, null));
    }

    @Test
    void sketchesOfSeveralPrecisionsMergeAtTheLeast(@TempDir Path state) {
        List<String> coarse = texts(distinctSketch(N, 9));
        List<String> fine = texts(distinctSketch(N, 14));
        List<List<Object>> atNine = rows(sliding(EVENTS).select(approxCountDistinct(N, 9)), null);
        try (Run run = new Run(sliding(EVENTS).select(mergeDistinct(TEXT)), EVENTS, state)) {
            for (int i = 0; i < fine.size(); i++) {
                // Every window has a coarse one, and most slices have none.
                String sketch = (i == 0 || i % 20 == 19 ? coarse : fine).get(i);
                run.stage(100L * i, event -> event.set(TEXT, sketch));
                if (i == 35) {
                    run.restart();
                }
            }
            assertThat(run.end()).isEqualTo(atNine);
        }
    }

    private static List<String> texts(Expr.OfText sketch) {
        Relation sketches = sketches(sketch, 100);
        return rows(Query.from(sketches).select(sketches.column(sketch)), null).stream()
                .map(row -> (String) row.get(0))
                .toList();
    }

    @Test
    void aSketchOfTheOtherKindIsRejectedAndNoneAtAllCountsNothing() {
        String histogram = texts(percentileSketch(N)).get(0);
        try (Run run = new Run(Query.from(EVENTS).select(mergeDistinct(TEXT), mergePercentile(Run.OTHER, 0.5)))) {
            run.stage(0, event -> event.set(TEXT, histogram)).stage(0, event -> {});
            assertThat(run.end()).containsExactly(Arrays.asList(0L, null));
            assertThat(run.rejects)
                    .singleElement()
                    .asString()
                    .contains("text is damaged, or is not what distinct_sketch");
        }
    }

    @Test
    void aDamagedSketchIsRejectedJustIfItDoesNotParse() {
        damage(texts(distinctSketch(N, 6)).get(0), mergeDistinct(TEXT), DistinctSketch::parse);
        damage(texts(percentileSketch(N)).get(0), mergePercentile(TEXT, 1), PercentileSketch::parse);
    }

    private static void damage(String sketch, Expr merged, Consumer<String> parser) {
        Random random = new Random(1);
        int unsound = 0;
        try (Run run = new Run(Query.from(EVENTS).select(merged))) {
            for (int i = 0; i < 3000; i++) {
                StringBuilder text = new StringBuilder(sketch);
                text.setCharAt(random.nextInt(text.length()), "AB/+=z9é ".charAt(random.nextInt(9)));
                text.setLength(random.nextInt(4) == 0 ? random.nextInt(text.length()) : text.length());
                run.stage(0, event -> event.set(TEXT, text));
                try {
                    parser.accept(text.toString());
                } catch (IllegalArgumentException e) {
                    unsound++;
                }
            }
            assertThat(run.end()).hasSize(1);
            assertThat(run.rejects).hasSize(unsound).hasSizeBetween(500, 2900);
        }
    }

    @Test
    void countsThatNoStreamCouldReachDoNotWrap() {
        byte[] huge = {'P', 1, -1, -1, -1, -1, -1, -1, -1, -1, 127, 0, 0};
        Expr.OfText sketch = literal(Base64.getEncoder().encodeToString(huge));
        try (Run run = new Run(sliding(EVENTS).select(mergePercentile(sketch, 1)))) {
            IntStream.range(0, 10).forEach(i -> run.stage(100L * i, event -> {}));
            assertThat(run.end()).containsOnly(List.of(Double.NEGATIVE_INFINITY));
        }
    }
}
