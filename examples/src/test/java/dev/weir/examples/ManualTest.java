package dev.weir.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    private static final Path ROOT = Path.of("..");

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/trading.md", "docs/embedding.md", "docs/joins.md", "docs/latency.md"})
    void itsCodeIsTakenFromExamplesThatCompile(String page) throws IOException {
        StringBuilder sources = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/weir/examples"))) {
            for (Path file : files.toList()) {
                sources.append(withoutSpace(Files.readString(file)));
            }
        }
        List<String> blocks = matches("(?s)```java\n(.*?)```", ROOT.resolve(page));
        assertThat(blocks).isNotEmpty().allMatch(block -> sources.indexOf(withoutSpace(block)) >= 0);
    }

    @Test
    void theReadmeShowsWhatItsExamplePrints(@TempDir Path temporary) throws Exception {
        String printed = Programs.run(Candles.class, temporary).strip();

        assertThat(printed).startsWith("symbol=AAPL");
        assertThat(Files.readString(ROOT.resolve("README.md"))).contains(printed);
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                assertThat(matches("\\]\\((?!https?:)([^)#]+)", page))
                        .as("links in %s", page)
                        .allMatch(link -> Files.exists(page.resolveSibling(link)));
            }
        }
    }

    private static List<String> matches(String regex, Path page) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(page))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s+", "");
    }
}
