package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServerOutputTest extends CommandTest {
    private String url() {
        return "jdbc:sqlite:" + dir.resolve("out.db");
    }

    @Test
    void aStateResumesItsTableAndAnotherCommandAddsToIt() throws Exception {
        Path in = file("in.csv", "t,k", "1,a", "12,a");
        Object[] output = {"--output", url() + "?password=hunter2", "--table", "counts"};
        weir("run", "--state", dir.resolve("state"), "--available-now", output, COUNTS, in)
                .succeeds();
        Files.writeString(in, "13,\n", StandardOpenOption.APPEND);
        weir("run", "--state", dir.resolve("state"), output, COUNTS, in).succeeds();
        assertThat(select("SELECT coalesce(k, '-') || n FROM counts")).containsExactlyInAnyOrder("a1", "a1", "-1");

        weir("run", "--state", dir.resolve("fresh"), output, COUNTS, in).fails(1, "ahead of the journal");
        weir("run", "--state", dir.resolve("other"), output, COUNTS, file("other.csv", "t,k", "1,b"))
                .succeeds();
        weir("run", "--state", dir.resolve("named"), "--writer", "again", output, COUNTS, in)
                .succeeds();
        weir("replay", "--state", dir.resolve("state"), output).succeeds();
        assertThat(select("SELECT k FROM counts")).hasSize(10);

        try (var files = Files.walk(dir.resolve("state"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1).contains("hunter2"))
                        .as("%s", file)
                        .isFalse();
            }
        }
    }

    @Test
    void updatesAreKeyedByWhatTheQueryGroupsBy() throws Exception {
        Path in = file("in.jsonl", "{\"k\":1}", "{\"k\":\"1\"}", "{\"k\":1.0}", "{\"k\":true}", "{}");
        weir("run", "--trigger", "event", "-o", url(), "--table", "t", "SELECT k AS id, count(*) AS n GROUP BY k", in)
                .succeeds();
        assertThat(select("SELECT weir_key || n FROM t"))
                .containsExactlyInAnyOrder("{\"id\":1}2", "{\"id\":\"1\"}1", "{\"id\":true}1", "{\"id\":null}1");
    }

    @Test
    void wrongUsesAreRefusedWithoutShowingAPassword() throws Exception {
        Path in = file("in.csv", "t,k", "1,a");
        String secret = "jdbc:postgresql://127.0.0.1/db?user=me&password=hunter2";
        var results = List.of(
                weir("run", "-o", secret, COUNTS, in).fails(2, "--table NAME"),
                weir("run", "--ouput=" + secret, COUNTS, in).fails(2, "--output"),
                weir("run", COUNTS, secret).fails(2, "unknown kind of input"),
                weir("run", "-o", "jdbc:mysql://me:hunter2@127.0.0.1/db", "--table", "t", COUNTS, in)
                        .fails(2, "jdbc:sqlite:"),
                weir("run", COUNTS, "kafka://me:hunter2@127.0.0.1:1/t").fails(2, "kafka://HOST:PORT/TOPIC"));
        assertThat(results).noneMatch(result -> result.err().contains("hunter2"));

        weir("run", "--table", "t", COUNTS, in).fails(2, "--table needs");
        weir("run", "-o", "jdbc:sqlite:" + in, "--table", "t", COUNTS, in).fails(2, "also an input");
        weir("run", "-o", "kafka://127.0.0.1:1/t", "--mode", "complete", COUNTS, in)
                .fails(2, "update mode");
        weir("run", "--kafka-properties", dir.resolve("absent"), COUNTS, "kafka://127.0.0.1:1/t")
                .fails(1, "no such file");
    }

    private List<String> select(String sql) throws SQLException {
        var values = new ArrayList<String>();
        try (var connection = DriverManager.getConnection(url());
                var result = connection.createStatement().executeQuery(sql)) {
            while (result.next()) {
                values.add(result.getString(1));
            }
        }
        return values;
    }
}
