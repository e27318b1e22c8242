package dev.weir.functions;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.distinctSketch;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.mergeDistinct;
import static dev.weir.Aggregates.mergePercentile;
import static dev.weir.Aggregates.percentileSketch;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.exp;
import static dev.weir.Expressions.greatest;
import static dev.weir.Expressions.least;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.ln;
import static dev.weir.Expressions.log10;
import static dev.weir.Expressions.orNull;
import static dev.weir.Expressions.power;
import static dev.weir.Expressions.sign;
import static dev.weir.Expressions.sqrt;
import static dev.weir.Expressions.windowStart;
import static dev.weir.functions.Run.EVENTS;
import static dev.weir.functions.Run.N;
import static dev.weir.functions.Run.PRICE;
import static dev.weir.functions.Run.TEXT;
import static dev.weir.functions.Run.X;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.behaviour.GarbageMeter;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Only regular expressions allocate. */
class FunctionCostsTest {
    private static final int EVENTS_PER_ROUND = 30_000;
    private static final long STEP = 60_000_000_000L;
    private static final String[] TEXTS = {" /users/12/orders ", "é,b,c", "17", ""};
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private long sent;
    private long rows;

    private double bytesPerEvent(Query query, int mostRounds) {
        try (Weir weir = Weir.builder(List.of(EVENTS))
                .waiting(Weir.Waiting.THREADLESS)
                .source("in", EVENTS)
                .query("q", query, row -> rows++)
                .start()) {
            Source source = weir.source("in");
            double bytes = GarbageMeter.bytesPerEvent(
                    () -> round(weir, source), EVENTS_PER_ROUND, GarbageMeter.STRETCH, mostRounds);
            assertThat(rows).isPositive();
            return bytes;
        }
    }

    private void round(Weir weir, Source source) {
        for (int i = 0; i < EVENTS_PER_ROUND; i++, sent++) {
            source.event(sent * STEP)
                    .set(TEXT, TEXTS[i % TEXTS.length])
                    .set(N, i % 97 - 3)
                    .set(PRICE, i % 1000, 2)
                    .set(X, i % 50 * 0.37 - 1)
                    .add();
            if (i % 100 == 99) {
                source.commit();
                weir.poll();
            }
        }
    }

    private void assertNoGarbage(Query query) {
        assertThat(bytesPerEvent(query, GarbageMeter.MOST_ROUNDS)).isLessThan(GarbageMeter.BYTES_PER_EVENT);
    }

    @Test
    void functionsOfNumbersTextsAndTimes() {
        assertNoGarbage(Query.from(EVENTS)
                .zone(BERLIN)
                .select(
                        sqrt(X),
                        ln(X),
                        log10(PRICE),
                        exp(X),
                        power(PRICE, X),
                        power(X, N),
                        sign(PRICE),
                        least(PRICE, N),
                        greatest(TEXT, literal("b")),
                        orNull(TEXT.toInteger()),
                        TEXT.length(),
                        TEXT.trim(),
                        TEXT.replace(literal("/"), literal("::")),
                        TEXT.splitPart(literal("/"), N),
                        TEXT.startsWith(literal("é")),
                        TEXT.contains(literal("12")),
                        eventTime().truncatedTo(ChronoUnit.MINUTES),
                        eventTime().bucket(Period.ofMonths(2)),
                        eventTime().get(ChronoField.DAY_OF_MONTH),
                        eventTime().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)));
    }

    @Test
    void groupsOfADayWithAnOrderOfTheirOwn() {
        assertNoGarbage(Query.from(EVENTS)
                .zone(BERLIN)
                .groupBy(eventTime().truncatedTo(ChronoUnit.DAYS))
                .mode(Query.Mode.APPEND)
                .select(count(), first(TEXT, PRICE), last(X, TEXT)));
    }

    @Test
    void sketchesRolledUpIntoMonths() {
        Expr.OfText distinct = distinctSketch(N);
        Expr.OfText histogram = percentileSketch(PRICE);
        Relation hours = Query.from(EVENTS)
                .tumbling(ofHours(1))
                .select(windowStart(), distinct, histogram)
                .as("hours");
        assertNoGarbage(Query.from(hours)
                .zone(BERLIN)
                .tumbling(Period.ofMonths(1))
                .select(mergeDistinct(hours.column(distinct)), mergePercentile(hours.column(histogram), 0.5)));
    }

    @Test
    void theMeterSeesARegularExpression() {
        Query query = Query.from(EVENTS).select(TEXT.regexpMatches("\\d"));
        assertThat(bytesPerEvent(query, GarbageMeter.STRETCH)).isGreaterThan(1);
    }
}
