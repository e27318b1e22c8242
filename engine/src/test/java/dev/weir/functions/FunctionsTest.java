package dev.weir.functions;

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
import static dev.weir.functions.Run.EVENTS;
import static dev.weir.functions.Run.N;
import static dev.weir.functions.Run.OTHER;
import static dev.weir.functions.Run.PRICE;
import static dev.weir.functions.Run.TEXT;
import static dev.weir.functions.Run.X;
import static dev.weir.functions.Run.Y;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Relation;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are DuckDB's, but for null outside a function's domain. */
class FunctionsTest {
    /** The function of each event, all in one batch. */
    private static List<Object> of(Expr function, Stream<Consumer<Event>> events) {
        try (Run run = new Run(Query.from(EVENTS).select(function))) {
            events.forEach(event -> run.stage(0, event));
            run.end();
            assertThat(run.rejects).isEmpty();
            return run.rows.stream().map(row -> row.get(0)).toList();
        }
    }

    private static List<Object> ofX(Expr function, double... values) {
        return of(function, DoubleStream.of(values).mapToObj(x -> event -> event.set(X, x)));
    }

    private static List<Object> ofText(Expr function, String... values) {
        return of(function, Stream.of(values).map(text -> event -> event.set(TEXT, text)));
    }

    private static List<Object> parts(String text, String separator, long... numbers) {
        return of(
                TEXT.splitPart(OTHER, N),
                LongStream.of(numbers)
                        .mapToObj(n -> event ->
                                event.set(TEXT, text).set(OTHER, separator).set(N, n)));
    }

    private static String rejectOf(Expr function, Consumer<Event> event) {
        try (Run run = new Run(Query.from(EVENTS).select(function))) {
            assertThat(run.stage(0, event).end()).isEmpty();
            assertThat(run.rejects).hasSize(1);
            return run.rejects.get(0);
        }
    }

    @Test
    void outsideItsDomainAFunctionIsNull() {
        assertThat(ofX(sqrt(X), 9, 0, -1e-300, NaN)).containsExactly(3.0, 0.0, null, NaN);
        assertThat(ofX(ln(X), 1, 0, -1, POSITIVE_INFINITY)).containsExactly(0.0, null, null, POSITIVE_INFINITY);
        assertThat(ofX(log10(X), 1000, -0.0, 0.01)).containsExactly(3.0, null, -2.0);
        assertThat(ofX(exp(X), 0, -1000, 1000)).containsExactly(1.0, 0.0, POSITIVE_INFINITY);
        assertThat(ofX(power(literal(0), X), 0, 2, -1)).containsExactly(1.0, 0.0, null);
        assertThat(ofX(power(literal(-8), X), 3, -1, 0.5, NaN)).containsExactly(-512.0, -0.125, null, NaN);
        assertThat(ofX(power(X, Y), 1)).containsExactly((Object) null);
    }

    @Test
    void theSignOfATinyDecimalIsNotZero() {
        assertThat(ofX(sign(X), -2.5, -0.0, NaN, 1e-320)).containsExactly(-1L, 0L, 0L, 1L);
        assertThat(of(sign(PRICE), Stream.of(event -> event.set(PRICE, -1, 900))))
                .containsExactly(-1L);
    }

    @Test
    void leastAndGreatestSkipNullsAndCompareAsMinAndMax() {
        assertThat(ofX(greatest(X, literal(1.0)), 0.5, 2, NaN)).containsExactly(1.0, 2.0, NaN);
        assertThat(ofX(least(literal(0.0), X), -0.0, NaN)).containsExactly(-0.0, 0.0);
        assertThat(ofX(least(Y, X), 4)).containsExactly(4.0);
        assertThat(ofText(greatest(TEXT, OTHER), "a", null)).containsExactly("a", null);
        assertThat(ofText(greatest(TEXT, literal("9")), "10", "é")).containsExactly("9", "é");
        assertThat(ofText(least(literal(1), TEXT.toDecimal()), "1.00", "1.5", "0.5"))
                .containsExactly(new BigDecimal("1.00"), BigDecimal.ONE, new BigDecimal("0.5"));
        assertThat(rejectOf(least(X, Y), event -> event.set(X, 1.0).bad(Y, "no number")))
                .contains("no number");
    }

    @Test
    void aBadValueCanBeMadeNullEvenAfterAJoin() {
        assertThat(ofText(orNull(TEXT.toInteger()), "12", "twelve", null)).containsExactly(12L, null, null);
        assertThat(orNull(PRICE.toDecimal(9, 2)).scale()).isEqualTo(2);

        Relation other = EVENTS.as("other");
        Query query = Query.from(EVENTS).join(Join.asOf(other)).select(orNull(other.column(N)));
        try (Run run = new Run(query)) {
            assertThat(run.stage(0, event -> event.bad(N, "no number")).end())
                    .containsExactly(Arrays.asList((Object) null));
        }
    }

    @Test
    void textIsCountedAndTrimmedByCharacters() {
        assertThat(ofText(TEXT.length(), "", "é😀", null)).containsExactly(0L, 2L, null);
        assertThat(ofText(TEXT.trim(), " a b ", " \ta\n ", "\u00A0é\u2003", "  ", ""))
                .containsExactly("a b", "\ta\n", "é", "", "");
        assertThat(ofText(TEXT.trim(literal("y😀é")), "😀yaéxy😀", "è😁")).containsExactly("aéx", "è😁");
        assertThat(ofText(TEXT.trim(literal("")), " a")).containsExactly(" a");
    }

    @Test
    void textIsFoundFromTheLeft() {
        assertThat(ofText(TEXT.replace(literal("aa"), literal("b")), "aaa", "aaaa", "", "xaay"))
                .containsExactly("ba", "bb", "", "xby");
        assertThat(ofText(TEXT.replace(literal(""), literal("x")), "abc")).containsExactly("abc");
        assertThat(ofText(TEXT.startsWith(literal("ab")), "a", "b", "ab", "abc", "cab"))
                .containsExactly(false, false, true, true, false);
        assertThat(ofText(TEXT.contains(literal("ab")), "a", "b", "aab", ""))
                .containsExactly(false, false, true, false);
        assertThat(ofText(TEXT.contains(literal("")).and(TEXT.startsWith(literal(""))), ""))
                .containsExactly(true);
    }

    @Test
    void partsCountFromEitherEnd() {
        assertThat(parts("a,b,", ",", 0, 1, 2, 3, 4, -1, -2, -3, -4, Long.MAX_VALUE, Long.MIN_VALUE))
                .containsExactly("", "a", "b", "", "", "", "b", "a", "", "", "");
        assertThat(parts("aéc", "", 2, -1, 4)).containsExactly("é", "c", "");
        assertThat(parts("aaa", "aa", 1, -1)).containsExactly("", "a");
        assertThat(parts("", "", 1, -1)).containsExactly("", "");
    }

    @Test
    void patternsMatchAnywhereAndGiveEmptyTextWhereTheyDoNot() {
        assertThat(ofText(TEXT.regexpMatches("a.b"), "xa😀by", "a\nb", null)).containsExactly(true, false, null);
        assertThat(ofText(TEXT.regexpExtract("(x)?b+", 1), "axb", "ab", "c")).containsExactly("x", "", "");
        assertThat(ofText(TEXT.regexpExtract("\\d+", 0), "é😀12 3")).containsExactly("12");
        assertThat(ofText(TEXT.regexpMatches("^(a+)+$"), "a".repeat(20_000) + "!"))
                .containsExactly(false);
    }

    @Test
    void replacementsAreThoseOfRe2() {
        assertThat(ofText(TEXT.regexpReplace("(a)", literal("<\\1\\0\\\\$1>")), "abab", "c"))
                .containsExactly("<aa\\$1>bab", "c");
        assertThat(ofText(TEXT.regexpReplaceAll("b*", literal("-")), "abc", "é😀", "", "bb"))
                .containsExactly("-a-c-", "-é-😀-", "-", "-");
        assertThat(ofText(TEXT.regexpReplaceAll("^a|\\bc", literal("-")), "aaa cc"))
                .containsExactly("-aa -c");
        assertThat(ofText(literal("abc").regexpReplace("b", TEXT), "\\0\\0", "\\2", "\\"))
                .containsExactly("abbc", "abc", "abc");
    }

    @Test
    void aTextThatWouldFillTheHeapIsRejected() {
        Consumer<Event> large = event -> event.set(TEXT, "a".repeat(60_000));
        assertThat(rejectOf(TEXT.replace(literal("a"), TEXT), large)).contains("grows too long");
        assertThat(rejectOf(TEXT.regexpReplaceAll("a", TEXT), large)).contains("grows too long");
    }

    @Test
    void aPatternThatCannotWorkIsRefusedAtOnce() {
        assertThatThrownBy(() -> TEXT.regexpMatches("(a")).hasMessageContaining("missing closing )");
        assertThatThrownBy(() -> TEXT.regexpMatches("a(?=b)")).hasMessageContaining("lookaround");
        assertThatThrownBy(() -> TEXT.regexpExtract("(a)", 2)).hasMessageContaining("has no group 2");
        assertThatThrownBy(() -> TEXT.regexpReplace("(a)", literal("\\2"))).hasMessageContaining("from 0 to 1");
        assertThatThrownBy(() -> TEXT.regexpMatches("((a{999}){999}){999}")).hasMessageContaining("too large");
        assertThatThrownBy(() -> TEXT.regexpMatches("(".repeat(50_000))).hasMessageContaining("nest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\x{1C80}", "\u1C88", "[\\x{80}-\\x{FFFF}]", "([^]a-\uFFFF])", "\\Q\u1C81\\E"})
    void aPatternThatRe2jWouldNeverCompileIsRefusedWithAFormThatWorks(String part) {
        assertThatThrownBy(() -> TEXT.regexpMatches("(?i)a" + part)).hasMessageContaining("(?-i:");
        assertThat(ofText(TEXT.regexpMatches("(?i)a(?-i:" + part + ")|b"), "B")).containsExactly(true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"(?i)[\\x00-\\x{10FFFF}]", "(?P<n>[[:alpha:](]{1,1000})", "\\p{L}\\x{2000}?|{", "(a?){1000}"})
    void unusualPatternsAreTaken(String pattern) {
        assertThat(ofText(TEXT.regexpMatches(pattern), "b")).containsExactly(true);
    }
}
