package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each recipe of the manual prints what the manual shows. */
class RecipesTest extends CommandTest {
    private static final String ROOT = "../../";
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sh\n\\./weir (.*?)```\n```csv\n(.*?)```");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

    @TestFactory
    Stream<DynamicTest> recipes() throws IOException {
        String[] sections = Files.readString(Path.of(ROOT, "docs/recipes.md")).split("\n### ", -1);
        assertThat(sections).hasSizeGreaterThan(1);
        return Arrays.stream(sections)
                .skip(1)
                .map(recipe -> dynamicTest(recipe.substring(0, recipe.indexOf('\n')), () -> check(recipe)));
    }

    private static void check(String recipe) {
        Matcher example = EXAMPLE.matcher(recipe);
        assertThat(example.find()).as("a command and its output").isTrue();
        Object[] words = WORD.matcher(example.group(1))
                .results()
                .map(word ->
                        word.group(1) != null ? word.group(1) : word.group().replace("samples/", ROOT + "samples/"))
                .toArray();

        Result result = weir(words).succeeds();

        assertThat(result.out()).isEqualTo(example.group(2));
        assertThat(result.rows()).isNotEmpty();
        assertThat(result.err()).contains("0 late, 0 rejected").doesNotContain("warning");
    }
}
