package dev.weir.internal.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Type;
import java.util.Random;
import java.util.regex.Pattern;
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
