package dev.weir.internal.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Type;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LikeTest {
    private static final int[] ALPHABET = "aaaéè😀%%%_!".codePoints().toArray();

    @ParameterizedTest
    @ValueSource(strings = {"", "!", "é", "%", "_"})
    void agreesWithARegularExpression(String escape) {
        Random random = new Random(92);
        int matches = 0;
        for (int i = 0; i < 10_000; i++) {
            String text = word(random);
            String pattern = word(random);
            boolean expected = text.matches(regex(pattern, escape));
            assertEquals(expected, like(text, pattern, escape), () -> text + " LIKE " + pattern);
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isGreaterThan(200);
    }

    @Test
    void finishesOnAPatternThatDefeatsBacktracking() {
        assertThat(like("a".repeat(2_000), "%a".repeat(200) + "b", "")).isEqualTo(false);
    }

    @Test
    void agreesWithARegularExpressionOnLongPatternsThatChangeFromBatchToBatch() {
        Random random = new Random(7);
        Batch batch = new Batch();
        Node.Field texts = batch.field(Type.TEXT);
        Node.Field patterns = batch.field(Type.TEXT);
        Node like = Calls.of(Op.LIKE, Type.BOOLEAN, texts, patterns, new Node.Literal(Type.TEXT, ""));
        int matches = 0;
        for (int i = 0; i < 1_000; i++) {
            String text =
                    random.ints(400, 0, 8).mapToObj(n -> n == 0 ? "é" : "a").collect(Collectors.joining());
            String pattern = "%" + blurredPiece(text, 0, random) + "%" + blurredPiece(text, 150, random) + "%";
            boolean expected = text.matches(regex(pattern, ""));
            batch.fill(texts, text);
            batch.fill(patterns, pattern);
            assertEquals(expected, batch.run(like, 1).get(0), () -> text + " LIKE " + pattern);
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isBetween(200, 800);
    }

    /** A piece of the text with many characters turned into underscores, and now and then one that is wrong. */
    private static String blurredPiece(String text, int from, Random random) {
        int start = from + random.nextInt(50);
        return text.substring(start, start + random.nextInt(200))
                .chars()
                .mapToObj(c -> random.nextInt(300) == 0 ? "é" : random.nextBoolean() ? "_" : Character.toString(c))
                .collect(Collectors.joining());
    }

    private static Object like(String text, String pattern, String escape) {
        return Batch.call(Op.LIKE, Type.BOOLEAN, text, pattern, escape);
    }

    private static String word(Random random) {
        int[] characters = random.ints(random.nextInt(6), 0, ALPHABET.length)
                .map(i -> ALPHABET[i])
                .toArray();
        return new String(characters, 0, characters.length);
    }

    private static String regex(String pattern, String escape) {
        StringBuilder regex = new StringBuilder();
        var characters = pattern.codePoints().mapToObj(Character::toString).iterator();
        while (characters.hasNext()) {
            String next = characters.next();
            if (next.equals(escape) && characters.hasNext()) {
                regex.append(Pattern.quote(characters.next()));
            } else if (next.equals(escape)) {
                regex.append(Pattern.quote(next));
            } else {
                regex.append(next.equals("%") ? ".*" : next.equals("_") ? "." : Pattern.quote(next));
            }
        }
        return regex.toString();
    }
}
