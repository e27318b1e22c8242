package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each shell block of the manual that is followed by a block of output prints just that. A page's blocks share a directory. */
class ManualCommandsTest extends CommandTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sh\n((?:(?!```).)*)```\n```(?:csv|text)\n(.*?)```");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");
    private static final List<String> PROGRAMS = List.of("sqlite3", "curl");

    /** These need the archive, the checkout, a broker or Flink, so .ci/check-page runs them. */
    private static final List<String> NEED_MORE_THAN_THE_COMMAND =
            List.of("@lib/java-options", "mvn ", "bench/run", "kafka://", "tools/flink");

    @TestFactory
    Stream<DynamicTest> examples() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages()) {
            Path home = Files.createDirectory(dir.resolve(page.getFileName()));
            Files.createSymbolicLink(home.resolve("samples"), ROOT.resolve("samples"));
            for (MatchResult example :
                    EXAMPLE.matcher(Files.readString(page)).results().toList()) {
                String script = example.group(1).replace("./weir ", "weir ");
                if (NEED_MORE_THAN_THE_COMMAND.stream().anyMatch(script::contains)) {
                    continue;
                }
                tests.add(dynamicTest(
                        page.getFileName() + ": " + script.lines().findFirst().orElseThrow(),
                        () -> assertThat(run(script, home))
                                .as("%s: %s", page, script)
                                .isEqualTo(example.group(2))));
            }
        }
        assertThat(tests).hasSizeGreaterThan(pages().size());
        return tests.stream();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private String run(String script, Path home) throws Exception {
        String outsideQuotes = script.replaceAll("\"[^\"]*\"", "").strip();
        boolean needsNoShell = script.startsWith("weir run ")
                && !outsideQuotes.matches("(?s).*([\n|>&$'<]|--state|--output|--rejects).*");
        return needsNoShell ? runHere(script) : runInShell(script, home);
    }

    /** A JVM for each of these would take a minute. */
    private static String runHere(String command) {
        Result result = weir(WORD.matcher(command)
                        .results()
                        .skip(1)
                        .map(word -> word.group(1) != null
                                ? word.group(1)
                                : word.group().replace("samples/", ROOT + "/samples/"))
                        .toArray())
                .succeeds();
        assertThat(result.err()).doesNotContain("warning");
        return result.out();
    }

    private String runInShell(String script, Path home) throws Exception {
        PROGRAMS.stream().filter(script::contains).forEach(Service::find);
        String local = script;
        for (String port : List.of("8080", "8086", "9600")) {
            local = local.replaceAll("\\b" + port + "\\b", Integer.toString(Service.freePort()));
        }
        Files.writeString(home.resolve("example.sh"), "set -e\n" + local);
        String launcher = "mkdir -p .bin; printf '#!/bin/sh\\nexec %s \"$@\"\\n' \"$*\" >.bin/weir; chmod +x .bin/weir";
        try (Child shell = Child.inShell(
                home, launcher + "; PATH=$PWD/.bin:$PATH LC_ALL=C.UTF-8 exec bash example.sh >.printed")) {
            try {
                assertThat(shell.status()).as(shell.err()).isZero();
            } finally {
                shell.process.descendants().forEach(ProcessHandle::destroyForcibly);
            }
        }
        return Files.readString(home.resolve(".printed"));
    }
}
