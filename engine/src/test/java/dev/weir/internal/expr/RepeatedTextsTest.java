package dev.weir.internal.expr;

import static dev.weir.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Weir;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The text functions give Java's results on many texts, of which some repeat, some are long and some are not ASCII. */
class RepeatedTextsTest {
    @Test
    void aRememberedValueIsTheFunctionsOwn() {
        Schema.Builder fields = Schema.builder();
        Expr.OfText text = fields.text("text");
        var id = text.regexpExtract("id=(\\d*)", 1);
        var isEven = text.regexpMatches("[02468]$");
        var length = text.length();
        var hasPair = text.contains(literal("11"));
        Query query = Query.builder().select(text, id, isEven, length, hasPair);
        Sink<Row> check = row -> {
            String own = (String) row.value(text);
            assertThat(List.of(row.value(id), row.get(isEven), row.get(length), row.get(hasPair)))
                    .isEqualTo(List.of(
                            own.replaceFirst(".*id=", ""),
                            own.charAt(own.length() - 1) % 2 == 0,
                            (long) own.length(),
                            own.contains("11")));
        };
        Random random = new Random(1);
        try (Weir weir = Weir.builder(fields.build())
                .source("s")
                .query("q", query, check)
                .start()) {
            for (int i = 0; i < 80_000; i++) {
                int key = random.nextInt(random.nextBoolean() ? 100 : 1_000_000);
                weir.source("s")
                        .event(0)
                        .set(
                                text,
                                "a".repeat(key % 1000 == 0 ? 2000 : key % 20) + (key % 3 == 0 ? "é" : "") + "id=" + key)
                        .add();
            }
            weir.end();
            assertThat(weir.metrics().queries().get(0).rows()).isEqualTo(80_000);
        }
    }
}
